// A case on its way through the lanes. Its data, images and reference are each made once.
#pragma once

#include <list>
#include <optional>

#include "harness/check/judgement.hpp"
#include "harness/compare/tolerance.hpp"
#include "harness/launch/worker.hpp"
#include "reference/behaviours.hpp"

namespace isadiff {

class Trial {
 public:
  // Each output, and its values in row-major order.
  using Outputs = std::vector<std::pair<const Tensor*, std::span<const std::byte>>>;

  // Every input of `c` has data.
  explicit Trial(Case c, bool traced = false);

  // As it was given, fills and all.
  const Case& subject() const { return subject_; }
  const Problem& problem() const { return problem_; }
  double cost() const { return cost_; }

  // Null unless it is traced.
  const Trace* reference_trace() const { return reference_trace_.get(); }

  // `allowed` is the same on every call.
  Judgement judge(const Reply& reply, const Accuracy& accuracy, const Tolerance& tolerance,
                  std::span<const Verdict> allowed = {});

  // Makes later verdicts ignore a behaviour that a kernel was shown not to have, until it is
  // cleared.
  void exclude_model(const Model& model);
  void clear_excluded_models();

  // Do the bounds of `model` and of the reference exclude each other's values?
  bool is_distinguishable(const Model& model, const Tolerance& tolerance);

  // What a correct kernel of this accuracy gives.
  const Expected& expected(const Accuracy& accuracy) {
    return expected_under({.accuracy = accuracy});
  }

  // The outputs of `reply`, as tensors with explicit values.
  std::vector<Tensor> outputs_of(const Reply& reply) const;

 private:
  const Expected& expected_under(const Model& model);
  Judgement judge_values(const Outputs& outputs, const Accuracy& accuracy,
                         const Tolerance& tolerance, std::span<const Verdict> allowed);

  struct Judged {
    uint64_t digest;
    Accuracy accuracy;
    Tolerance tolerance;
    Judgement judgement;
  };

  Case subject_;
  Case explicit_;
  Problem problem_;
  double cost_ = subject_.work();
  std::unique_ptr<Trace> reference_trace_;
  SumsCache sums_;
  std::list<std::pair<Model, Expected>> references_;
  std::vector<Model> excluded_models_;
  std::vector<Judged> judged_;  // Tiers often give the same bits, which need judging only once.
};

}  // namespace isadiff
