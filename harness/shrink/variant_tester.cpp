#include "harness/shrink/variant_tester.hpp"

#include <algorithm>
#include <ranges>

#include "generators/conform.hpp"
#include "generators/generate.hpp"

namespace isadiff {
namespace {

// Makes src and dst of `variant` channels-last, where that is one reading of their layouts in
// `shrunk`.
Case use_channels_last(Case variant, const Case& shrunk) {
  constexpr int channel_dim = 1;
  for (const char* name : {"src", "dst"}) {
    const Tensor& model = shrunk.tensor(name);
    Tensor& tensor = variant.tensor(name);
    const Dims& dims = model.dims;
    if (dims.size() < 3 || tensor.dims.size() < 3 || model.layout != Layout{} ||
        tensor.layout != Layout{})
      continue;
    if (dims[channel_dim] == 1 || element_count({dims.begin() + channel_dim + 1, dims.end()}) == 1)
      tensor.layout = parse_layout("axb", tensor.dims.size());
  }
  return variant;
}

// Repeating the same values along a dim would make a rounding tie recur with some period. So this
// shuffles them, and mixes in small integers.
void resample_values(Case& c, Draw& draw) {
  for (Tensor& tensor : c.tensors) {
    if (!tensor.has_data()) continue;
    const std::vector<double> source = numbers_of(tensor);
    std::vector<double> values(source.size());
    for (double& value : values)
      value = values.size() > 1 && draw.percent(30) ? draw.between(1, 4) : draw.pick(source);
    tensor.data = make_values(tensor.dtype, values);
  }
}

}  // namespace

VariantTester::VariantTester(const Shrinker& shrunk, const Contract& contract, Probe& probe,
                             std::span<const Trigger* const> other_triggers)
    : case_(shrunk.get_best()),
      plain_data_(shrunk.get_plain_data()),
      value_classes_(shrunk.get_features().get_value_classes()),
      contract_(contract),
      probe_(probe),
      other_triggers_(list_unmet_triggers(other_triggers, shrunk.get_features())),
      is_sporadic_(depends_on_values() || !fails_on_all_plain_seeds(case_, contract, probe)) {}

ProbeResult VariantTester::run(const Case& variant) {
  ProbeResult result = probe_(variant);
  // The implementation may take only channels-last operands, which the shrunk case had by accident.
  if (result >= ProbeResult::passes_elsewhere) result = probe_(use_channels_last(variant, case_));
  if (result == ProbeResult::passes_elsewhere) return ProbeResult::unknown;
  if (result != ProbeResult::fails) return result;
  if (meets_any_trigger(other_triggers_, CaseFeatures(variant, !depends_on_values())))
    return ProbeResult::unknown;
  const bool fails_on_plain_data =
      depends_on_values() &&
      probe_(PlainData{.all_inputs = true}.apply(variant, contract_)) == ProbeResult::fails;
  return fails_on_plain_data ? ProbeResult::unknown : result;
}

ProbeResult VariantTester::test(const std::optional<Case>& variant) {
  return variant ? run(apply_data(*variant)) : ProbeResult::unknown;
}

ProbeResult VariantTester::test_fresh(std::optional<Case> variant, ValueClasses excluded_classes) {
  if (!variant || probe_.is_exhausted()) return ProbeResult::unknown;
  if (variant->threads > 1) variant->threads = draw_.between(2, 5);
  if (draw_.percent(40)) {
    const int offset = draw_.between(0, 15);
    for (Tensor& tensor : variant->tensors) tensor.placement.offset = offset;
  }
  PlainData plain_data = plain_data_;
  plain_data.seed = draw_.seed();
  if (depends_on_values()) {
    // A generated fill seldom has the values of the shrunk case, so those are also drawn from.
    if (draw_.percent(50)) {
      refill(*variant, static_cast<DataStyle>(draw_.between(0, 3)), contract_, draw_);
    } else {
      resample_values(*variant, draw_);
    }
    variant = remove_value_classes(std::move(*variant), ~value_classes_ | excluded_classes);
  }
  return run(plain_data.apply(std::move(*variant), contract_));
}

ProbeResult VariantTester::test_generated(std::optional<Case> variant) {
  if (!variant || probe_.is_exhausted()) return ProbeResult::unknown;
  refill(*variant, DataStyle::exact, contract_, draw_);
  return run(*variant);
}

double VariantTester::get_failure_rate() {
  constexpr int sample_count = 40;
  if (!failure_rate_) {
    int failure_count = 0;
    int known_count = 0;
    for (int sample = 0; sample < sample_count; ++sample) {
      const ProbeResult result = test_fresh(grow_sizes(case_));
      failure_count += result == ProbeResult::fails;
      known_count += result != ProbeResult::unknown;
    }
    failure_rate_ = failure_count / std::max<double>(known_count, 1);
  }
  return *failure_rate_;
}

int VariantTester::get_sample_count() {
  constexpr double min_failure_rate = 0.1;
  constexpr double expected_failure_count = 10;
  if (!is_sporadic_) return 16;
  const double rate = get_failure_rate();
  return rate < min_failure_rate ? 0
                                 : static_cast<int>(std::max(expected_failure_count / rate, 24.0));
}

std::optional<Case> VariantTester::grow_sizes(const Case& c) {
  const Case base = draw_.percent(40) ? use_channels_last(c, case_) : c;
  return edit_within_budget(contract_.objection(base) ? c : base, [&](Case& changed) {
    for (auto [spec, sizes] : std::views::zip(c.op->params, changed.params)) {
      if (spec.kind == ParamKind::real && !spec.optional && spec.minimum <= 0 && draw_.percent(50))
        sizes[0] = draw_.pick({-2.0, 0.5, 1.0, 2.0, 6.0});
      if (spec.kind != ParamKind::size) continue;
      for (double& size : sizes) {
        // Growing an optional size from its simplest value would add an option.
        if ((spec.optional && size == spec.simplest) || size < spec.simplest) continue;
        if (draw_.percent(50)) continue;
        const int64_t max_growth = draw_.pick({2, 6, 20});
        size = nearest_allowed(contract_, spec, size + draw_.between(1, max_growth)).value_or(size);
      }
    }
  });
}

}  // namespace isadiff
