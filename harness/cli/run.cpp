#include "cases/input_error.hpp"
#include "cases/text.hpp"
#include "generators/block_schedule.hpp"
#include "harness/cli/campaign_options.hpp"
#include "harness/cli/commands.hpp"
#include "harness/cli/generation_options.hpp"

namespace isadiff {
namespace {

struct RunCommand {
  GenerationOptions generation;
  CampaignOptions campaign;
  int shard = 1;
  int shard_count = 1;

  void parse_shard(const std::string& text) {
    const std::vector<std::string> parts = split(text, "/");
    const auto part = [&](size_t index) {
      return parts.size() == 2 ? parse_number(parts[index]).value_or(0) : 0;
    };
    if (!(part(0) >= 1 && part(0) <= part(1) && part(1) <= 1e6) || text.contains('.')) {
      refuse("'{}' is not I/N with I from 1 to N", text);
    }
    shard = part(0);
    shard_count = part(1);
  }

  int operator()() {
    Roster roster = campaign.roster();
    const CaseGenerator generator = generation.generator(roster);
    const BlockSchedule block_schedule(generator);
    Result heading;
    heading.command = "run";
    heading.seed = generation.seed();
    heading.shard = shard;
    heading.shard_count = shard_count;

    // Shard I has cases I - 1, I - 1 + N and so on, of the cases that all shards make together.
    const auto entry = [&, seed = *heading.seed](int64_t number) {
      const int64_t index = number * shard_count + shard - 1;
      std::optional<BlockCase> block_case = block_schedule.make_case(seed, index);
      return Entry{.c = block_case ? std::move(block_case->c) : generator.at(seed, index),
                   .origin = fmt::format("case {} of seed {}", index, seed),
                   .index = index,
                   .needs_fast_kernel = block_case && block_case->is_full_size &&
                                        generator.get_scale() != Scale::large};
    };
    const int64_t share =
        generation.cases() < shard ? 0 : (generation.cases() - shard) / shard_count + 1;
    const Source source{.entry = entry,
                        .count = generator.empty() ? 0 : share,
                        .seconds = generation.seconds(),
                        .arguments = generation.as_arguments(campaign.selection)};
    if (generator.empty())
      heading.warnings.emplace_back("no chosen kernel takes these ops and types");
    return campaign.run(heading, roster, source, Shrinking::full);
  }
};

}  // namespace

Action declare_run(Options& options) {
  const auto command = std::make_shared<RunCommand>();
  command->generation.declare(options, command->campaign.selection);
  options.custom(
      "--shard", "I/N", [command](const std::string& text) { command->parse_shard(text); },
      "Take the Ith of N parts of the cases");
  options.flag("--fail-fast", command->campaign.fail_fast, "Stop at the first finding");
  command->campaign.declare(options);
  return [command] {
    if (command->shard_count > 1 && !command->generation.has_seed())
      refuse("--shard needs --seed, so that all shards make the same cases");
    return (*command)();
  };
}

}  // namespace isadiff
