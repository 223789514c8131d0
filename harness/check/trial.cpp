#include "harness/check/trial.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "cases/image.hpp"
#include "harness/compare/comparator.hpp"

namespace isadiff {
namespace {

using Outputs = Trial::Outputs;

// Gives up, with a mismatch, soon after the first one unless `whole`.
Comparator compare(const Tensor& tensor, std::span<const std::byte> values,
                   const Expected& expected, const Tolerance& tolerance, bool whole) {
  const ExpectedTensor& wanted = *std::ranges::find(expected, tensor.name, &ExpectedTensor::name);
  const int64_t count = tensor.count();
  const int64_t run = whole ? count : 2048;
  Comparator comparator(tensor.dtype, tensor.dims, tolerance);
  for (int64_t done = 0; done < count && comparator.verdict() != Verdict::mismatch; done += run) {
    const size_t at = done * size_of(tensor.dtype);
    const auto from = [=](const Bytes& bound) { return bound.empty() ? nullptr : &bound[at]; };
    comparator.add(std::min(run, count - done), &values[at], &wanted.value[at], from(wanted.low),
                   from(wanted.high));
  }
  return comparator;
}

// The worst verdict among the outputs, with its comparison.
Judgement compare(const Outputs& outputs, const Expected& expected, const Tolerance& tolerance) {
  Judgement worst{.verdict = Verdict::exact};
  for (const auto& [tensor, values] : outputs) {
    const Comparator comparator = compare(*tensor, values, expected, tolerance, true);
    if (comparator.verdict() <= worst.verdict) continue;
    auto comparison = std::make_shared<Comparison>(comparator.comparison());
    comparison->tensor = tensor->name;
    worst = {.verdict = comparator.verdict(), .comparison = std::move(comparison)};
  }
  return worst;
}

// An explanation has to account for every output, so it gets no outliers.
bool reproduces(const Expected& expected, const Outputs& outputs, Tolerance tolerance) {
  tolerance.mismatch_rate.reset();
  return std::ranges::all_of(outputs, [&](const auto& output) {
    return is_pass(compare(*output.first, output.second, expected, tolerance, false).verdict());
  });
}

std::string mismatch_cause(const Comparison& comparison) {
  if (comparison.unwritten == comparison.mismatches) {
    return fmt::format(
        "{} of the elements of {} were never written, or copied from poisoned memory",
        comparison.unwritten, comparison.tensor);
  }
  if (std::isnan(comparison.worst.got)) {
    return "a NaN reached an output that depends on none; gaps, scratch memory, unread outputs, "
           "and "
           "the registers and stack of a checked call hold NaN";
  }
  return "no known behaviour reproduces these values";
}

std::optional<Fault> find_write_to_gap(const Outputs& outputs, const Reply& reply) {
  for (size_t index = 0; index < outputs.size(); ++index) {
    const Tensor& tensor = *outputs[index].first;
    const std::optional<int64_t> offset = find_damaged_gap(tensor, reply.outputs[index].data());
    if (!offset) continue;
    const bool blocked = !tensor.layout.blocks.empty();
    return Fault{Verdict::memory,
                 fmt::format("write to {} of {}", blocked ? "block padding" : "a gap", tensor.name),
                 fmt::format("wrote to byte {} of {}, which {}", *offset, tensor.name,
                             blocked ? "pads a block and must stay zero" : "lies between its rows"),
                 ""};
  }
  return std::nullopt;
}

uint64_t digest_of(const Outputs& outputs) {
  uint64_t digest = 0;
  for (const auto& [tensor, values] : outputs) digest = digest * 31 + checksum(values);
  return digest | 1;
}

// Instruction sets differ in which NaN they hand on, and that means nothing.
uint64_t digest_with_plain_nans(Outputs outputs) {
  std::vector<Values> copies;
  for (auto& [tensor, values] : outputs) {
    std::vector<double> numbers(tensor->count());
    load(tensor->dtype, values.data(), numbers);
    std::ranges::replace_if(numbers, [](double x) { return std::isnan(x); }, std::nan(""));
    values = *copies.emplace_back(make_values(tensor->dtype, numbers));
  }
  return digest_of(outputs);
}

// Many faults give these values too. A sample is enough to tell.
bool is_nearly_all_trivial(const Tensor& tensor, std::span<const std::byte> values) {
  const int64_t samples = std::min<int64_t>(tensor.count(), 31);
  const DTypeInfo& type = info(tensor.dtype);
  int64_t trivial = 0;
  for (int64_t sample = 0; sample < samples; ++sample) {
    const double value = load(tensor.dtype, values.data(), sample * tensor.count() / samples);
    trivial += value == 0 || !(value > type.lowest && value < type.highest);
  }
  return 10 * trivial >= 9 * samples;
}

}  // namespace

Trial::Trial(Case c, bool traced)
    : subject_(std::move(c)),
      explicit_(materialized(subject_)),
      problem_(explicit_),
      reference_trace_(traced ? std::make_unique<Trace>() : nullptr) {}

const Expected& Trial::expected_under(const Model& model) {
  for (const auto& [known, expected] : references_) {
    if (known == model) return expected;
  }
  const Tracing tracing(reference_trace_.get(), reinterpret_cast<const void*>(&compute_reference));
  return references_.emplace_back(model, compute_reference(explicit_, model, &sums_)).second;
}

void Trial::exclude_model(const Model& model) {
  excluded_models_.push_back(model);
  judged_.clear();
}

void Trial::clear_excluded_models() {
  if (!excluded_models_.empty()) judged_.clear();
  excluded_models_.clear();
}

bool Trial::is_distinguishable(const Model& model, const Tolerance& tolerance) {
  const Expected& modelled = expected_under(model);
  const Expected& correct = expected(model.accuracy);
  const auto accepts = [&](const Expected& bounds, const Expected& source,
                           Bytes ExpectedTensor::* values) {
    Outputs outputs;
    for (const ExpectedTensor& tensor : source) {
      outputs.emplace_back(&explicit_.tensor(tensor.name),
                           (tensor.*values).empty() ? tensor.value : tensor.*values);
    }
    return reproduces(bounds, outputs, tolerance);
  };
  return std::ranges::none_of(
      std::array{&ExpectedTensor::value, &ExpectedTensor::low, &ExpectedTensor::high},
      [&](Bytes ExpectedTensor::* values) {
        return accepts(correct, modelled, values) || accepts(modelled, correct, values);
      });
}

Judgement Trial::judge_values(const Outputs& outputs, const Accuracy& accuracy,
                              const Tolerance& tolerance, std::span<const Verdict> allowed) {
  Judgement judgement = compare(outputs, expected(accuracy), tolerance);
  if (judgement.verdict != Verdict::mismatch) return judgement;
  // On few outputs two behaviours can agree by chance. Then the one that is allowed is taken.
  std::vector<Behaviour> behaviours = behaviours_for(explicit_, accuracy);
  std::ranges::stable_partition(behaviours, [&](const Behaviour& behaviour) {
    return std::ranges::contains(allowed, behaviour.verdict);
  });
  for (const Behaviour& behaviour : behaviours) {
    if (std::ranges::contains(excluded_models_, behaviour.model)) continue;
    if (!reproduces(expected_under(behaviour.model), outputs, tolerance)) continue;
    judgement.model = std::make_shared<const Model>(behaviour.model);
    judgement.verdict = behaviour.verdict;
    Explanation explanation = explain(behaviour, explicit_, *judgement.comparison);
    judgement.symptom = std::move(explanation.symptom);
    judgement.cause = std::move(explanation.cause);
    judgement.advice = "avoid it with " + explanation.remedy;
    return judgement;
  }
  judgement.symptom = wrong_values;
  judgement.cause =
      excluded_models_.empty()
          ? mismatch_cause(*judgement.comparison)
          : "a known behaviour fits these values, but not the kernel's results on other data";
  return judgement;
}

Judgement Trial::judge(const Reply& reply, const Accuracy& accuracy, const Tolerance& tolerance,
                       std::span<const Verdict> allowed) {
  Judgement judgement;
  std::optional<Fault> fault = reply.fault;
  if (!reply.outputs.empty()) {
    std::vector<Bytes> buffers(reply.outputs.size());
    Outputs outputs;
    for (const Tensor& tensor : explicit_.tensors) {
      if (!is_output(tensor.name)) continue;
      const size_t index = outputs.size();
      outputs.emplace_back(&tensor,
                           read_image(tensor, reply.outputs[index].data(), buffers[index]));
    }
    if (!fault) fault = find_write_to_gap(outputs, reply);
    const uint64_t digest = digest_of(outputs);
    auto judged = std::ranges::find_if(judged_, [&](const Judged& earlier) {
      return earlier.digest == digest && earlier.accuracy == accuracy &&
             earlier.tolerance == tolerance;
    });
    if (judged == judged_.end()) {
      judged = judged_.insert(judged, {digest, accuracy, tolerance,
                                       judge_values(outputs, accuracy, tolerance, allowed)});
      const bool nans = std::ranges::any_of(outputs, [](const auto& output) {
        return holds_nan(output.first->dtype, output.second);
      });
      judged->judgement.digest = nans ? digest_with_plain_nans(outputs) : digest;
      judged->judgement.proves_little = is_nearly_all_trivial(*outputs[0].first, outputs[0].second);
    }
    judgement = judged->judgement;
  }
  judgement.implementation = reply.implementation;
  if (!fault) return judgement;

  const bool values_wrong = judgement.verdict == Verdict::mismatch;
  Judgement faulty{.verdict = fault->verdict,
                   .symptom = fault->symptom,
                   .cause = fault->detail,
                   .place = fault->place,
                   .implementation = reply.implementation};
  if (values_wrong) faulty.comparison = judgement.comparison;
  if (is_pass(judgement.verdict)) faulty.cause += "; the values are right";
  return faulty;
}

std::vector<Tensor> Trial::outputs_of(const Reply& reply) const {
  std::vector<Tensor> outputs;
  for (Tensor tensor : explicit_.tensors) {
    if (!is_output(tensor.name) || reply.outputs.empty()) continue;
    Bytes buffer;
    const std::span values = read_image(tensor, reply.outputs[outputs.size()].data(), buffer);
    tensor.data = share({values.begin(), values.end()});
    outputs.push_back(std::move(tensor));
  }
  return outputs;
}

}  // namespace isadiff
