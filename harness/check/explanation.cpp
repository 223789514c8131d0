#include "harness/check/explanation.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "generators/conform.hpp"
#include "generators/edit.hpp"
#include "generators/generate.hpp"

namespace isadiff {
namespace {

// A model that predicts this many distinct wrong values does not fit by chance.
constexpr size_t required_prediction_count = 4;

using Predictions = std::set<std::pair<double, double>>;

void add_predictions(const Judgement& judgement, Predictions& predictions) {
  const Comparison& comparison = *judgement.comparison;
  for (const Sample& sample : comparison.samples) predictions.emplace(sample.expected, sample.got);
  predictions.emplace(comparison.worst.expected, comparison.worst.got);
}

// Keeps the magnitudes, and so the behaviour, but changes the low bits of the integer factors.
void perturb_factors(Case& c, Draw& draw) {
  for (const char* name : {"src", "weights"}) {
    Tensor* tensor = c.find(name);
    if (!tensor || !is_integer(tensor->dtype)) continue;
    std::vector<double> values = numbers_of(*tensor);
    for (double& value : values) value += draw.between(-3, 3);
    tensor->data = make_values(tensor->dtype, values);
  }
}

// Later controls are further from `c`, for a case whose scales or post-ops hide the behaviour.
std::optional<Case> make_control(const Case& c, int attempt, const Contract& contract, Draw& draw) {
  std::optional<Case> control = edited(c, [&](Case& changed) {
    while (attempt >= 16 && !changed.post_ops.empty()) remove_post_op(changed, 0);
  });
  if (!control) return control;
  if (attempt >= 4 && attempt % 2 == 0) {
    refill(*control, attempt % 4 == 0 ? DataStyle::realistic : DataStyle::extreme, contract, draw);
    // A library may take another path when a zero point is 0.
    for (Tensor& tensor : control->tensors) {
      if (tensor.name.ends_with("_zero_points")) tensor.data = c.tensor(tensor.name).data;
    }
  } else {
    perturb_factors(*control, draw);
    conform_data(*control, contract);
  }
  return contract.objection(*control) ? std::nullopt : control;
}

// Where all results are tiny, flushing explains any zeros. So the problem must not have a defect
// on ordinary data.
bool fails_without_denormals(Case c, const Contract& contract, const ControlRunner& run_control) {
  Draw draw{rc::Random()};
  // One fill may have zeros just where the fault is.
  for (const DataStyle style : {DataStyle::exact, DataStyle::exact, DataStyle::realistic}) {
    refill(c, style, contract, draw);
    if (contract.objection(c)) continue;
    Trial trial(c);
    if (run_control(trial).verdict == Verdict::mismatch) return true;
  }
  return false;
}

}  // namespace

bool is_explanation_refuted(const Case& c, const Judgement& judgement, const Contract& contract,
                            const Tolerance& tolerance, const ControlRunner& run_control) {
  if (judgement.verdict == Verdict::flushed)
    return fails_without_denormals(c, contract, run_control);
  Predictions predictions;
  add_predictions(judgement, predictions);
  const int attempt_count = static_cast<int>(std::clamp(0x1p22 / c.work(), 1.0, 32.0));
  constexpr int max_run_count = 6;
  int run_count = 0;
  int mismatch_count = 0;
  int agreement_count = 0;
  Draw draw{rc::Random()};
  for (int attempt = 0; attempt < attempt_count && run_count < max_run_count; ++attempt) {
    if (predictions.size() >= required_prediction_count) break;
    const std::optional<Case> control = make_control(c, attempt, contract, draw);
    if (!control) continue;
    Trial trial(*control);
    if (!trial.is_distinguishable(*judgement.model, tolerance)) continue;
    const Judgement result = run_control(trial);
    ++run_count;
    if (result.implementation != judgement.implementation) continue;
    if (is_pass(result.verdict)) return true;
    mismatch_count += result.verdict == Verdict::mismatch;
    if (result.verdict != judgement.verdict) continue;
    ++agreement_count;
    add_predictions(result, predictions);
  }
  // One mismatch may come from an unrelated bug that the control's data exposes.
  return mismatch_count >= 2 && mismatch_count > agreement_count;
}

}  // namespace isadiff
