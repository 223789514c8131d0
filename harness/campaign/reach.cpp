#include "harness/campaign/reach.hpp"

#include <fmt/core.h>

#include <utility>

#include "cases/ops.hpp"
#include "cases/shape_classes.hpp"

namespace isadiff {
namespace {

// Tells apart cases that share a number, as when a target's contracts have changed.
uint64_t problem_hash(const Case& c) {
  std::vector<double> facts;
  for (const auto& values : c.params) facts.append_range(values);
  for (const PostOp& post_op : c.post_ops) facts.push_back(static_cast<int>(post_op.function));
  for (const Tensor& tensor : c.tensors) {
    facts.push_back(static_cast<int>(tensor.dtype));
    facts.append_range(tensor.dims);
    if (const Fill* fill = std::get_if<Fill>(&tensor.data)) {
      facts.insert(facts.end(), {fill->low, fill->high, static_cast<double>(fill->seed)});
    } else if (tensor.has_data()) {
      facts.push_back(static_cast<uint32_t>(checksum(*values_of(tensor))));
    }
  }
  return checksum(std::as_bytes(std::span(facts)));
}

}  // namespace

void Reach::add(const Row& row) {
  const Case& c = row.trial.subject();
  const uint64_t problem = problem_hash(c);
  const std::vector<std::string> classes = shape_classes_of(c);
  for (const auto& [lane, reason] : row.skipped_checks) {
    const Seat& seat = roster_.seats()[lane];
    ++skipped_block_cases_[{seat.target, c.op}][fmt::format("{} ({})", seat.lane.name(), reason)];
  }
  const Target* counted = nullptr;
  for (const Outcome& outcome : row.outcomes) {
    if (!is_checked(outcome.judgement.verdict)) continue;
    SiteRecord& record = sites_[outcome.site];
    ++record.checks;
    record.digest.add(row.index, problem, outcome.judgement.digest);
    const Target* target = roster_.seats()[outcome.lane].target;
    if (std::exchange(counted, target) == target) continue;
    Counts& counts = shape_classes_[{target, c.op}];
    for (const std::string& name : classes) ++counts[name];
  }
}

std::vector<Coverage> Reach::coverage() const {
  std::map<const Target*, size_t> order;
  std::map<std::pair<size_t, size_t>, Coverage> by_target_and_op;
  for (const Seat& seat : roster_.seats()) {
    if (!seat.obstacle.empty()) continue;
    const size_t target = order.try_emplace(seat.target, order.size()).first->second;
    for (const Site& site : seat.sites) {
      const Op& op = site.contract->op();
      const auto reached = shape_classes_.find({seat.target, &op});
      const auto [entry, is_new] = by_target_and_op.try_emplace(
          {target, index_of(op)}, Coverage{seat.lane.target, std::string(op.name), {}, {}});
      Coverage& coverage = entry->second;
      if (is_new && reached != shape_classes_.end()) coverage.shape_classes = reached->second;
      const auto skipped = skipped_block_cases_.find({seat.target, &op});
      if (is_new && skipped != skipped_block_cases_.end())
        coverage.skipped_block_cases = skipped->second;
      std::vector<std::string>& within = classes_within_[site.contract];
      if (within.empty()) within = shape_classes_within(*site.contract);
      for (const std::string& name : within) coverage.shape_classes.try_emplace(name);
      coverage.kernels[site.kernel->name] += sites_.contains(&site) ? sites_.at(&site).checks : 0;
    }
  }
  std::vector<Coverage> all;
  for (auto& [key, coverage] : by_target_and_op) all.push_back(std::move(coverage));
  return all;
}

std::vector<KernelDigest> Reach::digests() const {
  std::vector<KernelDigest> digests;
  for (const Seat& seat : roster_.seats()) {
    for (const Site& site : seat.sites) {
      if (!sites_.contains(&site)) continue;
      digests.push_back({seat.lane, site.kernel->op, site.kernel->name, sites_.at(&site).digest});
    }
  }
  return digests;
}

}  // namespace isadiff
