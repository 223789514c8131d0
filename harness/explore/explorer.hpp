// A source of cases that learns from what earlier ones reached.
#pragma once

#include <mutex>
#include <set>
#include <tuple>

#include "generators/generate.hpp"
#include "harness/explore/corpus.hpp"

namespace isadiff {

// Thread-safe.
class Explorer {
 public:
  Explorer(const Roster& roster, const CaseGenerator& generator, uint64_t seed, bool shapes_count);

  // A case that a comparison has suggested, a mutant of one in the corpus, or a new one.
  Entry next(int64_t number);
  void observe(const Row& row);

  // Once no job is running.
  const Corpus& corpus() const { return corpus_; }

 private:
  std::optional<Case> from_corpus(int64_t number, Draw& draw);
  void follow_comparisons(const Case& c, const Trace& trace, bool again);
  const Contract* contract_taking(const Case& c, Draw& draw) const;

  const Roster& roster_;
  const CaseGenerator& generator_;
  uint64_t seed_;
  bool shapes_count_;
  std::mutex mutex_;
  Corpus corpus_;
  std::deque<Case> suggested_;
  // Suggestions can be large, so they get only as much work as the other cases have had.
  double work_for_suggestions_ = 0;
  std::set<int64_t> running_suggestions_;  // By case number.
  std::set<std::tuple<const ParamSpec*, size_t, uint64_t>> tried_sizes_;
};

}  // namespace isadiff
