#include "harness/triage/witness.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <set>

#include "cases/case_file.hpp"
#include "cases/describe.hpp"
#include "cases/input_error.hpp"

namespace isadiff {
namespace {

using TraitSet = std::set<std::string>;

TraitSet list_earlier_traits(const Case& c) {
  TraitSet traits;
  for (const Case& call : c.earlier) traits.insert_range(CaseFeatures(call, false).get_traits());
  return traits;
}

bool have_similar_earlier_calls(const Case& a, const Case& b) {
  const TraitSet traits = list_earlier_traits(a);
  const TraitSet other_traits = list_earlier_traits(b);
  return traits == other_traits || std::ranges::find_first_of(traits, other_traits) != traits.end();
}

// Where the trigger names the layout of an operand, further traits of that layout add nothing: the
// same addresses can be written as padded, strided or permuted.
bool has_no_more_traits(const CaseFeatures& reduced, const Witness& witness) {
  const CaseFeatures features = witness.get_features();
  const TraitSet layout_operands = witness.trigger.list_layout_operands();
  const auto is_needed_by_witness = [&](const std::string& trait) {
    return std::ranges::contains(features.get_traits(), trait) ||
           layout_operands.contains(get_layout_operand(trait));
  };
  return std::ranges::all_of(reduced.get_traits(), is_needed_by_witness) &&
         have_similar_earlier_calls(reduced.get_case(), witness.c);
}

// A bug in the handling of a layout has many minimal cases, which differ in rank and in which dims
// exceed 1 or one block.
bool allows_extra_dims(const Witness& witness, SizeSlack slack) {
  return slack == SizeSlack::some && !witness.trigger.list_layout_operands().empty();
}

bool has_similar_sizes(const Case& reduced, const Witness& witness, SizeSlack slack) {
  constexpr double two_blocks = 33;
  const bool has_any_dims = allows_extra_dims(witness, slack);
  // Values that expose a bug can be lost in cropping, so such a case stops shrinking early.
  const bool has_any_count =
      has_any_dims || (slack == SizeSlack::some && witness.trigger.depends_on_values());
  const double largest_dim = std::ranges::max(witness.c.tensor("dst").dims);
  int64_t varying_count = 0;
  int64_t witness_varying_count = 0;
  for (size_t param = 0; param < reduced.params.size(); ++param) {
    const ParamSpec& spec = reduced.op->params[param];
    if (spec.kind != ParamKind::size) continue;
    const double size = get_largest_size(reduced, param);
    const double witness_size = get_largest_size(witness.c, param);
    // Where any dim may vary, it may be as large as the largest dim of the witness.
    const double similar_size = has_any_count ? std::max(witness_size, largest_dim) : witness_size;
    const double limit = slack == SizeSlack::some ? add_size_slack(similar_size) : witness_size;
    if (size > (has_any_dims ? std::max(limit, two_blocks) : limit)) return false;
    // The trigger may bound a size only weakly, as when a product of sizes matters.
    if (witness.trigger.has_subject(spec.name) && add_size_slack(size) < witness_size) return false;
    varying_count += count_varying(reduced, spec.name);
    witness_varying_count += count_varying(witness.c, spec.name);
  }
  // The trigger names the sizes that must vary. Others may vary only to reach an implementation.
  return (has_any_count || varying_count <= witness_varying_count) &&
         (has_any_dims || reduced.list_length() <= witness.c.list_length());
}

// Shrinking tries every earlier type and choice. A later one is acceptable only where the trigger
// has measured which of them fail.
bool has_no_later_choices(const Case& reduced, const Witness& witness) {
  const Op& op = *reduced.op;
  if (!witness.trigger.has_subject("types") &&
      std::ranges::find(op.types, reduced.types()) > std::ranges::find(op.types, witness.c.types()))
    return false;
  for (const auto& [spec, value, limit] :
       std::views::zip(op.params, reduced.params, witness.c.params)) {
    if (spec.kind == ParamKind::choice && value > limit && !witness.trigger.has_subject(spec.name))
      return false;
  }
  return true;
}

bool has_no_more_post_ops(const Case& reduced, const Witness& witness) {
  const auto is_needed_by_witness = [&](const PostOp& post_op) {
    const Function function = post_op.function;
    const auto accepts_function = [&](const Need& need) {
      return need.subject == "post_ops" && need.condition->accepts(name_of(function));
    };
    return function == Function::relu || function == Function::add ||
           std::ranges::contains(witness.c.post_ops, function, &PostOp::function) ||
           std::ranges::any_of(witness.trigger.needs, accepts_function);
  };
  return reduced.post_ops.size() <= witness.c.post_ops.size() &&
         std::ranges::all_of(reduced.post_ops, is_needed_by_witness);
}

bool has_no_richer_side_operands(const Case& reduced, const Case& witness, bool has_any_dims) {
  return std::ranges::all_of(reduced.operand_specs(), [&](const OperandSpec& spec) {
    const Tensor* tensor = reduced.find(spec.name);
    if (!tensor || spec.role != Role::side) return true;
    const std::string name = get_trait_operand_name(spec.name);
    const auto has_same_type = [&](const Tensor& other) {
      return get_trait_operand_name(other.name) == name && other.dtype == tensor->dtype;
    };
    return (has_any_dims || !spec.broadcast_dims ||
            count_varying(reduced, name) <= count_varying(witness, name)) &&
           (spec.dtypes.empty() || tensor->dtype == spec.dtypes[0] ||
            std::ranges::any_of(witness.tensors, has_same_type));
  });
}

bool has_no_more_value_classes(const CaseFeatures& reduced, const Witness& witness) {
  if (reduced.has_plain_data()) return true;
  if (!witness.trigger.depends_on_values()) return false;
  // Beside a class that the trigger names, other ordinary classes are accidents of the data.
  const ValueClasses needed = witness.trigger.get_value_classes();
  const ValueClasses allowed =
      needed | classify_values(witness.c) | (needed ? ~special_value_classes : 0);
  return (reduced.get_value_classes() & ~allowed) == 0;
}

}  // namespace

double get_largest_size(const Case& c, size_t param) {
  return std::ranges::fold_left(c.params[param], c.op->params[param].simplest, std::ranges::max);
}

double add_size_slack(double size) { return 2 * size + 8; }

bool WrongOutput::has_same_values(const WrongOutput& other) const {
  constexpr double max_relative_difference = 1e-3;
  const bool is_close =
      actual == other.actual || (std::isnan(actual) && std::isnan(other.actual)) ||
      std::abs(actual - other.actual) < max_relative_difference * std::abs(actual);
  return mismatch_count == other.mismatch_count && index == other.index && is_close;
}

CaseFeatures Witness::get_features() const {
  return {c, !trigger.depends_on_values(), trigger.get_value_classes()};
}

bool reduces_to(const CaseFeatures& reduced, const Witness& witness, SizeSlack slack) {
  const Case& c = reduced.get_case();
  return has_similar_sizes(c, witness, slack) && has_no_later_choices(c, witness) &&
         has_no_more_post_ops(c, witness) &&
         has_no_richer_side_operands(c, witness.c, allows_extra_dims(witness, slack)) &&
         has_no_more_traits(reduced, witness) && has_no_more_value_classes(reduced, witness) &&
         witness.trigger.holds(reduced);
}

bool covers_witness(const Witness& witness, const Witness& other) {
  return witness.signature == other.signature && (witness.wrong_values || !other.wrong_values) &&
         (witness.signature.names_cause() ||
          reduces_to(other.get_features(), witness, SizeSlack::some));
}

WitnessSummary summarize_witness(const Witness& witness) {
  return {.verdict = witness.signature.verdict,
          .symptom = witness.signature.symptom,
          .code = witness.signature.code,
          .wrong_values = witness.wrong_values,
          .needs = witness.trigger.to_strings(),
          .summary = describe(witness.c),
          .problem = format_case_line(strip_data(witness.c))};
}

Witness parse_witness(const WitnessSummary& summary, const Finding& finding) {
  Case c = case_from_json(summary.problem);
  if (c.op->name != finding.op)
    refuse("a witness of a {} finding has op {}", finding.op, c.op->name);
  Trigger trigger(summary.needs, *c.op);
  return {.signature = {finding.target, finding.op, summary.verdict, summary.symptom, summary.code},
          .c = std::move(c),
          .trigger = std::move(trigger),
          .wrong_values = summary.wrong_values,
          .kernel = finding.kernel,
          .fault_location = finding.place};
}

}  // namespace isadiff
