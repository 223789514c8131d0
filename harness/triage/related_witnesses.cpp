#include "harness/triage/related_witnesses.hpp"

#include <algorithm>

namespace isadiff {
namespace {

using OptionSet = std::set<std::string>;

const ParamSpec* find_param_spec(const Witness& witness, const std::string& name) {
  const std::vector<ParamSpec>& specs = witness.c.op->params;
  const auto found = std::ranges::find(specs, name, &ParamSpec::name);
  return found == specs.end() ? nullptr : &*found;
}

// In an op without weights, src and dst have the same roles: "src_scales" and "dst_scales" both
// become "_scales".
std::string merge_src_and_dst(const std::string& option, const Witness& witness) {
  const bool has_prefix = option.starts_with("src") || option.starts_with("dst");
  return has_prefix && !witness.c.find("weights") ? option.substr(3) : option;
}

// The options that a trigger names. All layout traits of an operand count as one, and an axis
// counts as part of the shape.
OptionSet list_needed_options(const Witness& witness) {
  OptionSet options = witness.trigger.list_layout_operands();
  const CaseFeatures features = witness.get_features();
  for (const Need& need : witness.trigger.needs) {
    if (const ParamSpec* spec = find_param_spec(witness, need.subject)) {
      // "stride.any>=2" stands for the option "stride".
      if (spec->kind != ParamKind::axis &&
          std::ranges::contains(features.get_traits(), need.subject))
        options.insert(need.subject);
    } else if (need.kind == Need::Kind::varying_count) {
      options.insert(need.subject + ".varying");
    } else if (need.is_option()) {
      options.insert(need.subject);
    }
  }
  OptionSet merged;
  for (const std::string& option : options) merged.insert(merge_src_and_dst(option, witness));
  return merged;
}

// Does `other` meet the conditions of `witness` on types and parameters, apart from small sizes?
bool has_near_params(const Witness& witness, const Witness& other) {
  constexpr int max_usual_rank = 4;
  const CaseFeatures features = other.get_features();
  return std::ranges::all_of(witness.trigger.needs, [&](const Need& need) {
    if (!need.condition || need.is_trait() || need.holds(features)) return true;
    if (need.condition->aspect == "rank") return need.condition->numbers[0] <= max_usual_rank;
    const ParamSpec* spec = find_param_spec(other, need.subject);
    if (!spec || spec->kind != ParamKind::size) return false;
    const size_t param = spec - other.c.op->params.data();
    const auto [small, large] =
        std::minmax({get_largest_size(witness.c, param), get_largest_size(other.c, param)});
    return need.condition->modulus == 0 && large <= add_size_slack(small);
  });
}

bool is_nonempty_subset(const OptionSet& subset, const OptionSet& superset) {
  return !subset.empty() && std::ranges::includes(superset, subset);
}

}  // namespace

bool are_related(const Witness& a, const Witness& b) {
  if (a.signature.target != b.signature.target || a.c.op != b.c.op || a.kernel != b.kernel ||
      a.signature.names_cause() || b.signature.names_cause())
    return false;
  const OptionSet options = list_needed_options(a);
  const OptionSet other_options = list_needed_options(b);
  if (a.signature == b.signature && a.signature.has_specific_symptom()) {
    const bool has_same_location =
        !a.fault_location.empty() && a.fault_location == b.fault_location;
    if (has_same_location || is_nonempty_subset(options, other_options) ||
        is_nonempty_subset(other_options, options))
      return true;
  }
  if (options != other_options) return false;
  if (a.trigger.holds(b.get_features()) && b.trigger.holds(a.get_features())) return true;

  // Triggers that differ must at least share an implementation, and an option or a value class.
  const ValueClasses shared_classes = a.trigger.get_value_classes() & b.trigger.get_value_classes();
  const bool have_same_values =
      a.trigger.depends_on_values() ? shared_classes != 0 : !b.trigger.depends_on_values();
  return a.signature.code == b.signature.code && have_same_values &&
         (!options.empty() || shared_classes != 0) && has_near_params(a, b) &&
         has_near_params(b, a);
}

}  // namespace isadiff
