#include "reports/content/coverage.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "cases/text.hpp"
#include "reports/content/phrases.hpp"

namespace isadiff {
namespace {

using Words = std::vector<std::string>;

struct Reached {
  Words reached;
  Words missed;

  void add(const Counts& counts, const std::string& prefix = "") {
    for (const auto& [name, count] : counts)
      (count > 0 ? reached : missed).push_back(prefix + name);
  }
  std::string share(std::string_view noun) const {
    return fmt::format("{} of {} {}", reached.size(), reached.size() + missed.size(), noun);
  }
};

// Of some ops of one target.
struct Totals {
  Totals(const std::vector<Coverage>& ops, const Result& result) {
    for (const Coverage& coverage : ops) {
      const std::string prefix = ops.size() > 1 ? coverage.op + " " : "";
      classes.add(coverage.shape_classes, prefix);
      kernels.add(coverage.kernels, prefix + "kernel ");
      for (const auto& [lane, count] : coverage.skipped_block_cases)
        skipped_block_cases[lane] += count;
      Counts ran;
      for (const Cell& cell : result.cells) {
        if (cell.lane.target != coverage.target || cell.op != coverage.op) continue;
        ran.insert(cell.implementations.begin(), cell.implementations.end());
      }
      implementations.add(ran);
    }
    missed = kernels.missed;
    missed.append_range(classes.missed);
  }

  std::string text() const {
    Words parts{classes.share("shape classes"), kernels.share("kernels")};
    const int64_t named = std::ssize(implementations.reached);
    if (named > 0) parts.push_back(counted(named, "implementation"));
    return join(parts, ", ");
  }

  void add_skipped_block_cases(Article& entry) const {
    if (skipped_block_cases.empty()) return;
    Words counts;
    for (const auto& [lane, count] : skipped_block_cases)
      counts.push_back(fmt::format("{} on {}", count, lane));
    entry.say(
        "cache-block cases scaled down to a quarter; full-size checks not run without --size "
        "large: " +
            join(counts, ", "),
        Tone::unchecked);
  }

  Counts skipped_block_cases;
  Reached classes;
  Reached kernels;
  Reached implementations;
  Words missed;
};

bool ran_only_fallbacks(const Cell& cell) {
  return cell.lane.tier != Tier::scalar && count_of(cell, is_pass) > 0 &&
         !cell.implementations.empty() &&
         std::ranges::all_of(std::views::keys(cell.implementations), is_fallback_implementation);
}

bool has_many_weak_passes(const Cell& cell) {
  return 3 * cell.weak_passes > count_of(cell, is_pass);
}

// Grouped by target and op.
std::vector<std::vector<const Cell*>> cells_that(bool (*holds)(const Cell&), const Result& result) {
  std::vector<const Cell*> cells;
  for (const Cell& cell : result.cells) {
    if (holds(cell)) cells.push_back(&cell);
  }
  return grouped(cells, [](const Cell* cell) { return cell->lane.target + " " + cell->op; });
}

std::string place_of(const std::vector<const Cell*>& cells) {
  std::vector<Lane> lanes;
  for (const Cell* cell : cells) lanes.push_back(cell->lane);
  const std::string& target = lanes[0].target;
  return fmt::format("{} {} on {}", target, cells[0]->op, lanes_text(lanes, target));
}

}  // namespace

bool is_fallback_implementation(const std::string& name) {
  return std::ranges::any_of(split(name, ":_+"), [](const std::string& word) {
    return word == "ref" || word == "reference" || word == "fallback" || word == "simple";
  });
}

Section coverage_section(const Result& result) {
  Section section{"Reached"};
  for (const Coverage& coverage : result.coverage) {
    const Totals totals({coverage}, result);
    Article entry{.heading = {{coverage.target + " " + coverage.op + ":"}, {totals.text()}}};
    const auto list = [&](const char* label, const Words& words, Tone tone) {
      if (!words.empty()) entry.say(label + join(words, ", "), tone);
    };
    list("not reached: ", totals.missed, Tone::flagged);
    totals.add_skipped_block_cases(entry);
    list("implementations: ", totals.implementations.reached, Tone::unchecked);
    list("shape classes: ", totals.classes.reached, Tone::unchecked);
    section.entries.push_back(entry);
  }
  return section;
}

Section brief_coverage_section(const Result& result) {
  constexpr size_t most_named = 8;
  Section section{"Reached"};
  for (const auto& ops : grouped(result.coverage, [](const Coverage& one) { return one.target; })) {
    const Totals totals(ops, result);
    Article entry{.heading = {{ops[0].target + ":"}, {totals.text()}}};
    // A few saved cases are not meant to reach much.
    const bool replay = !result.replayed.empty() && !result.seed;
    if (!totals.missed.empty() && !replay) {
      entry.say("not reached: " + listed(totals.missed, most_named), Tone::unchecked);
    }
    totals.add_skipped_block_cases(entry);
    section.entries.push_back(entry);
  }
  return section;
}

Words weak_pass_warnings(const Result& result) {
  Words warnings;
  for (const auto& cells : cells_that(has_many_weak_passes, result)) {
    int64_t weak = 0;
    int64_t passes = 0;
    for (const Cell* cell : cells) {
      weak += cell->weak_passes;
      passes += count_of(*cell, is_pass);
    }
    warnings.push_back(fmt::format(
        "{}: {} of {} passes prove little, as nearly all their outputs are zero, saturated or not "
        "finite",
        place_of(cells), weak, passes));
  }
  for (const auto& cells : cells_that(ran_only_fallbacks, result)) {
    warnings.push_back(fmt::format("{}: only fallback code ran ({}), which says little of the tier",
                                   place_of(cells), cells[0]->implementations.begin()->first));
  }
  return warnings;
}

}  // namespace isadiff
