#include "harness/merge/add_up.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "cases/ops.hpp"
#include "reports/content/phrases.hpp"

namespace isadiff {
namespace {

template <class Key>
void add(std::map<Key, int64_t>& sum, const std::map<Key, int64_t>& more) {
  for (const auto& [key, count] : more) sum[key] += count;
}

void add(Cell& sum, const Cell& more) {
  add(sum.counts, more.counts);
  add(sum.reasons, more.reasons);
  add(sum.implementations, more.implementations);
  add(sum.checked_types, more.checked_types);
  add(sum.unsupported_types, more.unsupported_types);
  sum.weak_passes += more.weak_passes;
  std::ranges::transform(sum.histogram, more.histogram, sum.histogram.begin(), std::plus());
  const auto error = [](const Cell& cell) {
    return cell.worst_tolerated ? cell.worst_tolerated->max_rel_error : -1;
  };
  if (error(more) > error(sum)) sum.worst_tolerated = more.worst_tolerated;
}

void add(Coverage& sum, const Coverage& more) {
  add(sum.shape_classes, more.shape_classes);
  add(sum.kernels, more.kernels);
  add(sum.skipped_block_cases, more.skipped_block_cases);
}

void add(SupportGap& sum, const SupportGap& more) { sum.cases += more.cases; }

void add(ToleranceUsage& sum, const ToleranceUsage& more) {
  sum.check_count += more.check_count;
  sum.dependent_pass_count += more.dependent_pass_count;
}

// Machines that give the same outcome for a case share its row.
void add(ReplayRow&, const ReplayRow&) {}

std::string place_of(const Cell& cell) { return cell.lane.target + cell.lane.name() + cell.op; }

std::string key_of(const Cell& cell) { return place_of(cell) + cell.lane.via + cell.lane.library; }
std::string key_of(const Coverage& coverage) { return coverage.target + " " + coverage.op; }
std::string key_of(const ToleranceUsage& usage) { return usage.settings + " " + usage.source; }
std::string key_of(const SupportGap& gap) {
  return fmt::format("{} {} {} {} {}", gap.target, gap.op, gap.types, gap.missing_on,
                     gap.supported_on);
}
std::string key_of(const ReplayRow& row) {
  return fmt::format("{} {} {} {} {}", row.origin, lanes_text({&row.lane, 1}), name_of(row.verdict),
                     row.implementation, row.detail);
}

template <class Item>
std::vector<Item> summed(std::span<const Result* const> reports,
                         std::vector<Item> Result::* items) {
  std::vector<Item> sums;
  std::map<std::string, size_t> positions;
  for (const Result* report : reports) {
    for (const Item& item : report->*items) {
      const auto [position, is_new] = positions.try_emplace(key_of(item), sums.size());
      if (is_new) {
        sums.push_back(item);
      } else {
        add(sums[position->second], item);
      }
    }
  }
  return sums;
}

// A tier that one machine lacks and another ran was run.
void drop_idle_twins(std::vector<Cell>& cells) {
  std::set<std::string> ran;
  const auto is_idle = [](const Cell& cell) {
    return cell.counts.size() == 1 && cell.counts.contains(Verdict::not_run);
  };
  for (const Cell& cell : cells) {
    if (!is_idle(cell)) ran.insert(place_of(cell));
  }
  std::erase_if(cells,
                [&](const Cell& cell) { return is_idle(cell) && ran.contains(place_of(cell)); });
}

// As in one run: targets and families as they first appear, tiers and ops in their own order.
void sort_cells(std::vector<Cell>& cells) {
  std::map<std::string, size_t> first_seen;
  for (const Cell& cell : cells) {
    first_seen.try_emplace(cell.lane.target, first_seen.size());
    first_seen.try_emplace(lanes_text({&cell.lane, 1}), first_seen.size());
  }
  std::ranges::stable_sort(cells, {}, [&](const Cell& cell) {
    return std::tuple(first_seen[cell.lane.target], cell.lane.tier,
                      first_seen[lanes_text({&cell.lane, 1})],
                      std::ranges::find(all_ops(), cell.op, &Op::name));
  });
}

}  // namespace

void add_up(std::span<const Result* const> reports, Result& merged) {
  merged.cells = summed(reports, &Result::cells);
  drop_idle_twins(merged.cells);
  sort_cells(merged.cells);
  merged.coverage = summed(reports, &Result::coverage);
  merged.support_gaps = summed(reports, &Result::support_gaps);
  merged.tolerances = summed(reports, &Result::tolerances);
  merged.replayed = summed(reports, &Result::replayed);
}

}  // namespace isadiff
