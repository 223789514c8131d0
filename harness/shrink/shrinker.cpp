#include "harness/shrink/shrinker.hpp"

#include "generators/generate.hpp"
#include "generators/simplify.hpp"

namespace isadiff {
namespace {

// With one seed, a wrong result can equal the correct one by chance.
constexpr uint32_t plain_seed_count = 3;

// A failure that needs an earlier call often needs the two to stay alike, so an edit is first
// tried on all calls at once.
std::optional<Case> on_all_calls(const Case& c, const Edit& edit) {
  std::optional<Case> result = edit(c);
  for (size_t call = 0; result && call < c.earlier.size(); ++call) {
    if (std::optional<Case> earlier = edit(c.earlier[call]))
      result->earlier[call] = std::move(*earlier);
  }
  return result;
}

std::optional<Case> on_earlier_call(const Case& c, size_t call, const Edit& edit) {
  std::optional<Case> earlier = edit(c.earlier[call]);
  if (!earlier) return earlier;
  Case result = c;
  result.earlier[call] = std::move(*earlier);
  return result;
}

// An overflow needs large values and little else, and those of `source` are known to do.
Case with_largest_values(Case c, const Case& source) {
  for (const char* name : {"src", "weights"}) {
    if (!c.find(name)) continue;
    const ValueRange range = range_of(source.tensor(name));
    c.tensor(name).data = constant_fill(range.high >= -range.low ? range.high : range.low);
  }
  return materialized(std::move(c));
}

}  // namespace

Shrinker::Shrinker(Case failing, const Contract& contract, Probe& probe)
    : best_(std::move(failing)), contract_(&contract), probe_(&probe) {}

void Shrinker::set_goal(Predicate goal) {
  goal_ = std::move(goal);
  has_reached_goal_ = goal_ && goal_(get_features());
}

bool Shrinker::try_candidate(std::optional<Case> candidate, const PlainData& plain_data) {
  if (!candidate || is_finished()) return false;
  Case c = plain_data.apply(std::move(*candidate), *contract_);
  if (filter_ && !filter_(CaseFeatures(c, plain_data.all_inputs))) return false;
  if ((*probe_)(c) != ProbeResult::fails) return false;
  best_ = std::move(c);
  plain_data_ = plain_data;
  ++step_count_;
  has_reached_goal_ = goal_ && goal_(get_features());
  return true;
}

bool Shrinker::try_candidate(std::optional<Case> candidate) {
  return try_candidate(std::move(candidate), plain_data_);
}

bool Shrinker::try_plain_data() {
  for (uint32_t seed = 0; seed < plain_seed_count && !plain_data_.all_inputs; ++seed) {
    if (try_candidate(best_, {.all_inputs = true, .seed = seed})) return true;
  }
  return false;
}

bool Shrinker::drop_earlier_calls() {
  const size_t before = best_.earlier.size();
  for (size_t run = before; run > 0; run /= 2) {
    for (size_t first = 0; first < best_.earlier.size();) {
      Case candidate = best_;
      const auto begin = candidate.earlier.begin() + first;
      candidate.earlier.erase(begin, begin + std::min(run, best_.earlier.size() - first));
      if (!try_candidate(std::move(candidate))) first += run;
    }
  }
  return best_.earlier.size() < before;
}

// Data comes before the shape: a failure that keeps needless extreme values can shrink into
// another bug that depends on them.
bool Shrinker::simplify_data() {
  if (plain_data_.all_inputs || is_finished()) return false;
  if (try_plain_data()) return true;
  const int before = step_count_;
  for (size_t index = 0; index < best_.tensors.size(); ++index) {
    PlainData plain_data = plain_data_;
    const Tensor& tensor = best_.tensors[index];
    if (tensor.has_data() && plain_data.operands.insert(tensor.name).second)
      try_candidate(best_, plain_data);
  }
  ValueClasses classes = classify_values(best_);
  for (size_t index = 0; index < get_value_class_count(); ++index) {
    if (!(classes >> index & 1)) continue;
    const Case candidate = plain_data_.apply(remove_value_classes(best_, 1U << index), *contract_);
    // A contract's limits can put the class back.
    const ValueClasses remaining = classify_values(candidate);
    if (!(remaining >> index & 1) && try_candidate(candidate)) classes = remaining;
  }
  return step_count_ > before;
}

// After a success the list is made anew, and the walk continues at the same index.
bool Shrinker::run_pass(Pass pass) {
  if (is_finished()) return false;
  const int before = step_count_;
  // Edits of values stay in the list once made, so their walk always advances.
  const size_t advance = pass == value_edits ? 1 : 0;
  std::vector<Edit> edits = pass(best_, *contract_);
  for (size_t index = 0; index < edits.size() && !is_finished();) {
    const bool accepted =
        (advance == 0 && try_candidate(on_all_calls(best_, edits[index]))) ||
        ((advance == 1 || !best_.earlier.empty()) && try_candidate(edits[index](best_)));
    if (accepted) edits = pass(best_, *contract_);
    index += accepted ? advance : 1;
  }
  for (size_t call = 0; call < best_.earlier.size(); ++call) {
    edits = pass(best_.earlier[call], *contract_);
    for (size_t index = 0; index < edits.size() && !is_finished();) {
      const bool accepted = try_candidate(on_earlier_call(best_, call, edits[index]));
      if (accepted) edits = pass(best_.earlier[call], *contract_);
      index += accepted ? advance : 1;
    }
  }
  return step_count_ > before;
}

// An edit can lose the few values that expose the failure. Other data of the same value classes may
// expose it on the smaller problem.
bool Shrinker::shrink_with_other_data() {
  if (is_finished()) return false;
  const std::vector<Edit> edits = problem_edits(best_, *contract_);
  constexpr size_t max_edit_count = 120;
  if (edits.size() > max_edit_count || !best_.earlier.empty()) return false;
  const ValueClasses absent_classes = ~get_features().get_value_classes();
  // Other seeds cannot help a failure that occurs with every seed.
  if (plain_data_.all_inputs && fails_on_all_plain_seeds(best_, *contract_, *probe_)) return false;
  const uint32_t seed_count = plain_data_.all_inputs ? 16 : 1;
  Draw draw{rc::Random(step_count_)};
  for (const Edit& edit : edits) {
    std::optional<Case> candidate = edit(best_);
    if (!candidate || contract_->objection(*candidate)) continue;
    for (uint32_t seed = 0; seed < seed_count; ++seed) {
      if (try_candidate(candidate, {.all_inputs = true, .seed = seed})) return true;
    }
    if (plain_data_.all_inputs) continue;
    if (try_candidate(with_largest_values(*candidate, best_))) return true;
    for (const DataStyle style : {DataStyle::exact, DataStyle::realistic, DataStyle::extreme}) {
      refill(*candidate, style, *contract_, draw);
      if (try_candidate(remove_value_classes(materialized(*candidate), absent_classes)))
        return true;
    }
  }
  return false;
}

void Shrinker::shrink_problem() {
  // Above this cost, trying each option on the full shape takes too long.
  constexpr double max_cheap_work = 1 << 18;
  drop_earlier_calls();
  try_plain_data();
  // Fills keep the saved case short if it stays large; explicit values survive cropping.
  const Case as_given = best_;
  const int steps_before = step_count_;
  if (!plain_data_.all_inputs) best_ = materialized(best_);
  for (bool progress = true; progress && !is_finished();) {
    progress = simplify_data();
    if (best_.work() > max_cheap_work) progress |= run_pass(size_edits);
    progress |= run_pass(option_edits);
    progress |= run_pass(layout_edits);
    progress |= run_pass(size_edits);
    progress = progress || drop_earlier_calls() || run_pass(list_canonical_edits) ||
               shrink_with_other_data();
  }
  if (step_count_ == steps_before) best_ = as_given;
}

bool fails_on_all_plain_seeds(const Case& c, const Contract& contract, Probe& probe) {
  for (uint32_t seed = 0; seed < 8; ++seed) {
    if (probe(PlainData{.all_inputs = true, .seed = seed}.apply(c, contract)) ==
        ProbeResult::passes)
      return false;
  }
  return true;
}

void Shrinker::shrink_values() {
  plain_data_ = {};
  run_pass(value_edits);
}

}  // namespace isadiff
