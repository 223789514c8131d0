#include "harness/explore/explorer.hpp"

#include <fmt/core.h>

#include <utility>

#include "generators/mutate.hpp"

namespace isadiff {
namespace {

constexpr size_t most_suggested = 4096;

}  // namespace

Explorer::Explorer(const Roster& roster, const CaseGenerator& generator, uint64_t seed,
                   bool shapes_count)
    : roster_(roster), generator_(generator), seed_(seed), shapes_count_(shapes_count) {}

const Contract* Explorer::contract_taking(const Case& c, Draw& draw) const {
  std::vector<const Contract*> takers;
  for (const Contract* contract : roster_.contracts()) {
    if (&contract->op() == c.op && !contract->objection(c)) takers.push_back(contract);
  }
  return takers.empty() ? nullptr : draw.pick(takers);
}

std::optional<Case> Explorer::from_corpus(int64_t number, Draw& draw) {
  std::unique_lock lock(mutex_);
  if (!suggested_.empty() && work_for_suggestions_ > 0 && draw.percent(60)) {
    // The newest come from the case that got furthest.
    Case c = std::move(suggested_.back());
    suggested_.pop_back();
    running_suggestions_.insert(number);
    work_for_suggestions_ -= c.work();
    return c;
  }
  if (corpus_.size() == 0 || draw.percent(40)) return std::nullopt;
  const Case& one = corpus_[draw.between(0, corpus_.size() - 1)];
  const Case& other = corpus_[draw.between(0, corpus_.size() - 1)];
  const Case parent = one.work() < other.work() ? one : other;
  lock.unlock();
  const Contract* contract = contract_taking(parent, draw);
  return contract ? mutant_of(parent, *contract, draw) : std::nullopt;
}

Entry Explorer::next(int64_t number) {
  Draw draw{rc::Random(rc::Random::Key{seed_, static_cast<uint64_t>(number), 1, 0})};
  std::optional<Case> c = from_corpus(number, draw);
  if (!c || !generator_.makes(*c)) c = generator_.at(seed_, number);
  return {std::move(*c), fmt::format("case {} of an exploration", number), number, true};
}

// Where code has compared one of the case's sizes with another number, that number is worth a try,
// and so is the next. Each is tried once, unless `again`.
void Explorer::follow_comparisons(const Case& c, const Trace& trace, bool again) {
  Draw draw{rc::Random(corpus_.size())};
  const Contract* contract = contract_taking(c, draw);
  std::set<std::pair<uint64_t, uint64_t>> swaps;
  for (const auto& [a, b] : trace.operands) {
    if (a != b) swaps.insert({{a, b}, {b, a}});
  }
  for (size_t param = 0; contract && param < c.params.size(); ++param) {
    for (size_t entry = 0; entry < c.params[param].size(); ++entry) {
      const auto size = static_cast<int64_t>(c.params[param][entry]);
      if (c.op->params[param].kind != ParamKind::size) continue;
      for (auto swap = swaps.lower_bound({size, 0});
           swap != swaps.end() && std::cmp_equal(swap->first, size); ++swap) {
        // The generator tries small sizes by itself.
        if (swap->second < 16 || swap->second > 1 << 20) continue;
        const bool is_new = tried_sizes_.emplace(&c.op->params[param], entry, swap->second).second;
        if (!is_new && !again) continue;
        for (const uint64_t wanted : {swap->second + 1, swap->second}) {
          if (auto resized = with_size(c, param, entry, wanted, *contract, draw))
            suggested_.push_back(std::move(*resized));
        }
      }
    }
  }
  while (suggested_.size() > most_suggested) suggested_.pop_front();
}

void Explorer::observe(const Row& row) {
  std::vector<uint64_t> features = features_of(row, roster_, shapes_count_);
  const std::lock_guard lock(mutex_);
  const Case& c = row.trial.subject();
  // A suggestion that led somewhere may be half of a condition, whose other half was tried alone.
  const bool again = running_suggestions_.erase(row.index) > 0;
  work_for_suggestions_ += again ? 0 : c.work();
  if (!corpus_.offer(c, std::move(features))) return;
  if (const Trace* trace = row.trial.reference_trace()) follow_comparisons(c, *trace, again);
  for (const Outcome& outcome : row.outcomes) {
    if (outcome.judgement.trace) follow_comparisons(c, *outcome.judgement.trace, again);
  }
}

}  // namespace isadiff
