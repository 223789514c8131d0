// A trigger is the conditions without which a failure does not occur: "n%8==5 weights.permuted".
#pragma once

#include <optional>
#include <set>

#include "cases/condition.hpp"
#include "generators/simplify.hpp"
#include "generators/value_classes.hpp"

namespace isadiff {

// What triggers test of one case, computed on first use. It refers to the case.
class CaseFeatures {
 public:
  CaseFeatures(const Case& c, bool has_plain_data) : case_(c), has_plain_data_(has_plain_data) {
    if (has_plain_data) value_classes_ = 0;
  }
  // For a case whose data is summarized by `classes`.
  CaseFeatures(const Case& c, bool has_plain_data, ValueClasses classes)
      : case_(c), has_plain_data_(has_plain_data), value_classes_(classes) {}

  const Case& get_case() const { return case_; }
  bool has_plain_data() const { return has_plain_data_; }
  // Options and layouts. Values and the choice of implementation are left out.
  const std::vector<std::string>& get_traits() const;
  ValueClasses get_value_classes() const;

 private:
  const Case& case_;
  bool has_plain_data_;
  mutable std::optional<std::vector<std::string>> traits_;
  mutable std::optional<ValueClasses> value_classes_;
};

// For "dst.padded", "dst". Empty for a trait that names no explicit layout.
std::string get_layout_operand(const std::string& trait);

// One condition of a trigger.
struct Need {
  enum class Kind : uint8_t {
    condition,        // In the grammar of contracts, or a trait.
    value_class,      // "values.abs>=128"
    specific_values,  // The failure does not occur on plain data.
    varying_count,    // "dims.varying>=2"; see count_varying.
  };
  static constexpr std::string_view specific_values_text = "values.specific";

  // Throws InputError if `text` has no meaning for `op`.
  Need(std::string_view text, const Op& op);
  bool holds(const CaseFeatures& features) const;
  bool is_trait() const { return condition && condition->relation == Relation::has_trait; }
  // A trait that is not about a layout.
  bool is_option() const {
    return is_trait() && get_layout_operand(subject).empty() && !subject.ends_with(".any");
  }
  bool is_about_values() const {
    return kind == Kind::value_class || kind == Kind::specific_values;
  }

  std::string text;
  Kind kind = Kind::condition;
  std::string subject;
  std::optional<Condition> condition;
  size_t value_class = 0;
  int64_t min_count = 0;
};

struct Trigger {
  Trigger() = default;
  Trigger(std::span<const std::string> texts, const Op& op);

  bool holds(const CaseFeatures& features) const;
  bool depends_on_values() const;
  ValueClasses get_value_classes() const;
  bool has_subject(std::string_view subject) const;
  // The operands whose layouts it names.
  std::set<std::string> list_layout_operands() const;
  std::vector<std::string> to_strings() const;

  std::vector<Need> needs;
};

bool meets_any_trigger(std::span<const Trigger* const> triggers, const CaseFeatures& features);
std::vector<const Trigger*> list_unmet_triggers(std::span<const Trigger* const> triggers,
                                                const CaseFeatures& features);

// For a size parameter, its entries above the simplest value. For an operand, its dims of size 2 or
// more; "post" stands for the binary post-op operand with the most.
int64_t count_varying(const Case& c, std::string_view subject);

// The name that traits use for an operand: "post" for post0, post1...
std::string get_trait_operand_name(const std::string& operand_name);

}  // namespace isadiff
