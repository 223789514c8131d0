#include "harness/cli/generation_options.hpp"

#include <unistd.h>

#include <algorithm>
#include <set>

#include "cases/text.hpp"
#include "harness/cli/campaign_options.hpp"

namespace isadiff {
namespace {

std::string checked_types(const std::string& name) {
  std::string pattern = lowercase(name);
  std::set<std::string_view> names;
  for (const Op* op : all_ops()) {
    for (const std::string_view types : op->types) {
      if (types_match({&pattern, 1}, types, *op)) return pattern;
      names.insert(types);
    }
  }
  index_of_name("combination of types", name, std::vector(names.begin(), names.end()));
  return pattern;
}

}  // namespace

void GenerationOptions::declare(Options& options, Selection& selection) {
  constexpr int64_t largest_json_integer = int64_t{1} << 53;
  options.set("--op", "OP", selection.ops, "Ops to check (default: all that the target has)");
  options.set("--dtype", "TYPES", selection.types,
              "Types of src, weights and dst: f32, u8s8s32, 'u8s8*'");
  options.integer("--seed", seed_, 0, largest_json_integer,
                  "Decides the cases (default: random, and printed)");
  options.integer("--cases", cases_, 0, largest_json_integer, "How many cases (default 10000)");
  options.custom(
      "--time", "TIME", [this](const std::string& text) { seconds_ = parse_duration(text); },
      "How long to run instead: 60s, 5m, 2h");
  options.custom(
      "--size", "SIZE",
      [this](const std::string& text) {
        scale_ = static_cast<Scale>(index_of_name("size", text, scale_names));
      },
      "small, mixed (default), large, or huge: strides past 2 GiB");
}

CaseGenerator GenerationOptions::generator(const Roster& roster) const {
  std::vector<std::string> types;
  std::ranges::transform(roster.selection().types, std::back_inserter(types), checked_types);
  return {roster.contracts(), types, scale_};
}

std::string GenerationOptions::as_arguments(const Selection& selection) const {
  std::string arguments =
      selection.types.empty() ? "" : " --dtype " + shell_word(join(selection.types, ","));
  if (scale_ == Scale::mixed) return arguments;
  return arguments.append(" --size ").append(scale_names[static_cast<size_t>(scale_)]);
}

uint64_t GenerationOptions::seed() const {
  uint32_t random = 0;
  return seed_ || getentropy(&random, sizeof random) != 0 ? seed_.value_or(0) : random;
}

double GenerationOptions::seconds() const { return seconds_.value_or(HUGE_VAL); }

}  // namespace isadiff
