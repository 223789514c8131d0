#include <fmt/core.h>

#include "cases/case_file.hpp"
#include "harness/cli/campaign_options.hpp"
#include "harness/cli/commands.hpp"
#include "harness/cli/generation_options.hpp"
#include "harness/explore/explorer.hpp"

namespace isadiff {
namespace {

struct ExploreCommand {
  GenerationOptions generation;
  CampaignOptions campaign;
  bool no_shapes = false;

  int operator()() {
    Roster roster = campaign.roster();
    const CaseGenerator generator = generation.generator(roster);
    Result heading;
    heading.command = "explore";
    heading.seed = generation.seed();
    Explorer explorer(roster, generator, *heading.seed, !no_shapes);
    const Source source{.entry = [&](int64_t number) { return explorer.next(number); },
                        .count = generator.empty() ? 0 : generation.cases(),
                        .seconds = generation.seconds(),
                        .observe = [&](const Row& row) { explorer.observe(row); }};
    const int status = campaign.run(heading, roster, source, Shrinking::full);

    const std::vector<Case> kept = explorer.corpus().minimized();
    const std::filesystem::path folder = campaign.folder() / "corpus";
    for (const Case& c : kept) save_case(c, folder);
    fmt::print("{} cases reach all {} features that were found; saved in {}\n", kept.size(),
               explorer.corpus().feature_count(), folder.string());
    return status;
  }
};

}  // namespace

Action declare_explore(Options& options) {
  const auto command = std::make_shared<ExploreCommand>();
  command->generation.declare(options, command->campaign.selection);
  options.flag("--fail-fast", command->campaign.fail_fast, "Stop at the first finding");
  options.flag("--no-shapes", command->no_shapes, "Keep no case just for its shape class");
  command->campaign.declare(options);
  return [command] { return (*command)(); };
}

}  // namespace isadiff
