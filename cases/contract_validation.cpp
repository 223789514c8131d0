#include "cases/contract_validation.hpp"

#include <algorithm>
#include <ranges>
#include <set>

#include "cases/allowed_values.hpp"
#include "cases/input_error.hpp"
#include "cases/ops.hpp"
#include "cases/text.hpp"
#include "cases/traits.hpp"

namespace isadiff {
namespace {

// Throws InputError unless `pattern` matches one of `names`.
void require_match(std::string_view kind, const std::string& pattern,
                   std::span<const std::string_view> names) {
  const auto matches = [&](std::string_view name) {
    return matches_pattern(pattern, std::string(name));
  };
  if (std::ranges::any_of(names, matches)) return;
  index_of_name(kind, pattern, names);
}

std::vector<std::string_view> to_views(const std::vector<std::string>& names) {
  return {names.begin(), names.end()};
}

class ContractValidator {
 public:
  explicit ContractValidator(const Contract& contract)
      : contract_(contract), op_(contract.op()), ranks_(AllowedValues::for_rank(contract)) {
    for (const std::string_view types : contract.types()) collect_operands(types);
  }

  void validate_option(const std::string& word) const {
    const bool is_negated = word.starts_with('-');
    const std::string pattern = word.substr(is_negated ? 1 : 0);
    std::vector<std::string> names{"post_ops", "threads_on_request"};
    names.append_range(option_names(op_));
    // A negated pattern always holds, so a plugin may share it between ops.
    if (is_negated && pattern.contains('*')) {
      for (const Op* op : all_ops()) names.append_range(option_names(*op));
    }
    require_match("option", pattern, to_views(names));
    if (is_negated || std::ranges::any_of(names, [&](const std::string& name) {
          return matches_pattern(pattern, name) && has_effect(name);
        })) {
      return;
    }
    refuse("option '{}' has no effect on {} with these types and options; remove it", word,
           op_.name);
  }

  void validate_layout(const std::string& word) const {
    const size_t equals = word.find('=');
    if (equals == std::string::npos) return;
    const std::string pattern = lowercase(word.substr(0, equals));
    std::vector<std::string> names = operand_names(op_);
    for (size_t position = 0; position < max_post_ops; ++position)
      names.push_back(post_operand_name(position));
    require_match("operand", pattern, to_views(names));
    const std::vector<Operand> operands = find_operands(pattern);
    if (operands.empty() && !pattern.contains('*')) throw_absent_operand(pattern);
    const std::vector<std::string> alternatives = split(word.substr(equals + 1), "|");
    if (alternatives.empty()) refuse("expected a kind of layout or a tag after '='");
    for (const std::string& tag : alternatives) {
      if (!is_layout_kind(lowercase(tag)) && !operands.empty()) validate_tag(tag, operands);
    }
  }

  void validate_limit(const Condition& limit) const {
    if (limit.relation == Relation::has_trait) return validate_required_trait(limit.subject);
    if (limit.subject == "types") return validate_choices(limit, op_.types, contract_.types());
    if (limit.subject == "threads") {
      return require_value(AllowedValues::for_threads(contract_), "thread count");
    }
    if (limit.subject == "post_ops") return validate_post_op_limit(limit);
    const auto param = std::ranges::find(op_.params, limit.subject, &ParamSpec::name);
    param == op_.params.end() ? validate_operand_limit(limit) : validate_param_limit(limit, *param);
  }

 private:
  struct Operand {
    OperandSpec spec;  // With `dtypes` set for src, weights and dst too.
    size_t list_length;
  };

  bool allows_option(std::string_view name) const {
    return contract_.allows_option(std::string(name));
  }

  bool allows_post_ops(std::string_view kind) const {
    return op_.post_ops && allows_option(std::string("post_ops.").append(kind));
  }

  void collect_operands(std::string_view types) {
    Case plain(op_);
    // Broadcasting needs a batch dim.
    if (op_.min_list_length == 0 && ranks_.get_upper_bound() > 0) {
      for (auto [spec, values] : std::views::zip(op_.params, plain.params)) {
        if (spec.list) values.push_back(spec.simplest);
      }
    }
    plain.add_main_operands(types);
    supports_in_place_ |= op_.in_place && plain.tensor("src").dtype == plain.tensor("dst").dtype;
    const auto add_operands = [&](const Case& c) {
      for (OperandSpec& spec : c.operand_specs()) {
        if (spec.optional) optional_operands_.insert(spec.name);
        if (spec.optional && !allows_option(spec.name)) continue;
        if (spec.dtypes.empty()) spec.dtypes = {c.tensor(spec.name).dtype};
        operands_.push_back({std::move(spec), c.list_length()});
      }
    };
    for (const ParamSpec& spec : op_.params) {
      for (const std::string_view choice : spec.choices) {
        Case other = plain;
        other.set_choice(spec.name, choice);
        add_operands(other);
      }
    }
    if (allows_post_ops("binary")) plain.post_ops.assign(max_post_ops, {Function::add});
    add_operands(plain);
  }

  std::vector<Operand> find_operands(const std::string& pattern) const {
    std::vector<Operand> operands;
    for (const Operand& operand : operands_) {
      if (matches_pattern(pattern, operand.spec.name)) operands.push_back(operand);
    }
    return operands;
  }

  [[noreturn]] static void throw_absent_operand(const std::string& name) {
    refuse("no case of the contract's types and options has the operand {}", name);
  }

  bool has_effect(const std::string& option) const {
    const auto any_operand = [&](const auto& predicate) {
      return std::ranges::any_of(operands_, predicate, &Operand::spec);
    };
    if (option.starts_with("post_ops")) return op_.post_ops;
    if (option == "in_place") return supports_in_place_;
    if (option == "grouped") {
      return any_operand([](const OperandSpec& spec) { return spec.grouped_dims != 0; });
    }
    if (option == "broadcast") {
      return any_operand([](const OperandSpec& spec) {
        return spec.role == Role::input && spec.broadcast_dims != 0;
      });
    }
    if (option == "empty") {
      return std::ranges::any_of(op_.params, [](const ParamSpec& spec) {
        return spec.kind == ParamKind::size && !spec.optional && spec.minimum == 0;
      });
    }
    const auto param = std::ranges::find(op_.params, option, &ParamSpec::name);
    if (param != op_.params.end()) return param->optional;
    return optional_operands_.contains(option) ||
           !std::ranges::contains(operand_names(op_), option);
  }

  void validate_tag(const std::string& tag, const std::vector<Operand>& operands) const {
    bool fits_a_rank = false;
    for (const Operand& operand : operands) {
      for (size_t length = op_.min_list_length; length <= op_.max_list_length; ++length) {
        const size_t rank = operand.spec.dims.size() + length - operand.list_length;
        if (!ranks_.contains(length) || !tag_fits(tag, rank)) continue;
        parse_layout(tag, rank);
        fits_a_rank = true;
      }
    }
    if (fits_a_rank) return;
    refuse(
        "'{}' is neither permuted, padded, strided, blocked, any, nor a tag of a rank that {} can "
        "have",
        tag, operands.front().spec.name);
  }

  void validate_required_trait(const std::string& trait) const {
    if (!std::ranges::contains(option_names(op_), trait)) return;
    if (!allows_option(trait)) refuse("{} is not in the contract's options", trait);
    if (!has_effect(trait)) refuse("no case of the contract has the trait {}", trait);
  }

  static void require_value(const AllowedValues& values, std::string_view description) {
    if (values.empty()) refuse("no {} satisfies the contract's limits and options", description);
  }

  // `names` are all valid words, and `candidates` those that the rest of the contract allows.
  void validate_choices(const Condition& limit, std::span<const std::string_view> names,
                        std::span<const std::string_view> candidates) const {
    for (const std::string& word : limit.words) require_match(limit.subject, word, names);
    const auto satisfies_all_limits = [&](std::string_view candidate) {
      return std::ranges::all_of(contract_.limits(), [&](const Condition& other) {
        return other.subject != limit.subject || other.aspect != limit.aspect ||
               other.relation == Relation::has_trait || other.accepts(candidate);
      });
    };
    if (std::ranges::any_of(candidates, satisfies_all_limits)) return;
    refuse("no value of {} satisfies the contract's limits, types and options", limit.subject);
  }

  void validate_post_op_limit(const Condition& limit) const {
    std::vector<std::string_view> functions;
    for (size_t index = 0; index < function_names.size(); ++index) {
      const auto function = static_cast<Function>(index);
      if (allows_post_ops(is_eltwise(function) ? "eltwise"
                                               : (is_binary(function) ? "binary" : "sum")))
        functions.push_back(name_of(function));
    }
    const bool forbids_post_ops =
        limit.aspect == "rank" && limit.accepts(0.0) && !limit.accepts(1.0);
    if (functions.empty() && !forbids_post_ops) refuse("post_ops is not in the contract's options");
    if (limit.aspect != "rank") validate_choices(limit, function_names, functions);
  }

  void validate_param_limit(const Condition& limit, const ParamSpec& spec) const {
    const bool is_fixed = spec.optional && !allows_option(spec.name);
    // Such a limit only restates the default.
    const bool is_single_value =
        limit.relation == Relation::equal && limit.modulus == 0 && limit.words.size() == 1;
    if (is_fixed && !is_single_value && (limit.aspect != "rank" || op_.min_list_length == 0)) {
      refuse("it has no effect, as {} is not in the contract's options", spec.name);
    }
    if (limit.aspect == "rank") return require_value(ranks_, "rank");
    if (spec.kind == ParamKind::choice) {
      return validate_choices(limit, spec.choices,
                              std::span(spec.choices).first(is_fixed ? 1 : spec.choices.size()));
    }
    AllowedValues values = AllowedValues::for_param(contract_, spec, limit.aspect == "last");
    values.add_condition(limit);
    require_value(values, fmt::format("value of {}", spec.name));
  }

  void validate_operand_limit(const Condition& limit) const {
    const std::vector<Operand> operands = find_operands(limit.subject);
    if (operands.empty()) throw_absent_operand(limit.subject);
    std::set<DType> dtypes;
    for (const Operand& operand : operands) dtypes.insert_range(operand.spec.dtypes);
    if (limit.aspect == "type") {
      std::vector<std::string_view> names;
      std::vector<std::string_view> candidates;
      for (const DTypeInfo& type : dtype_table) names.push_back(type.name);
      for (const DType dtype : dtypes) candidates.push_back(name_of(dtype));
      validate_choices(limit, names, candidates);
    } else if (limit.aspect == "varies") {
      validate_varying_dims(limit, operands.front());
    } else if (limit.aspect == "layout") {
      for (const std::string& tag : limit.words) {
        if (!tag.contains('*')) validate_tag(tag, operands);
      }
    } else {
      validate_value_limit(limit, dtypes);
    }
  }

  void validate_varying_dims(const Condition& limit, const Operand& operand) const {
    const size_t rank = operand.spec.dims.size() + ranks_.get_upper_bound() - operand.list_length;
    for (const std::string& word : limit.words) {
      const auto is_dim = [&](char letter) { return static_cast<size_t>(letter - 'a') < rank; };
      if (word == "none" || std::ranges::all_of(word, is_dim)) continue;
      refuse("expected 'none' or dims from a to {:c}, not '{}'", static_cast<char>('a' + rank - 1),
             word);
    }
  }

  void validate_value_limit(const Condition& limit, const std::set<DType>& dtypes) const {
    const bool may_read_dst =
        allows_post_ops("sum") || (op_.name == "gemm" && allows_option("beta"));
    if (is_output(limit.subject) && !(limit.subject == "dst" && may_read_dst)) {
      refuse("it has no effect, as {} is an output that is never read", limit.subject);
    }
    for (const DType dtype : dtypes) {
      AllowedValues values = AllowedValues::for_operand(contract_, limit.subject, dtype);
      values.add_condition(limit);
      if (!values.empty()) return;
    }
    refuse("no value of {} satisfies the contract's limits and types", limit.subject);
  }

  const Contract& contract_;
  const Op& op_;
  AllowedValues ranks_;
  std::vector<Operand> operands_;            // Those that the contract's cases can have.
  std::set<std::string> optional_operands_;  // For the contract's types, whatever its options.
  bool supports_in_place_ = false;
};

}  // namespace

void validate_contract(const Contract& contract) {
  const ContractText& text = contract.text();
  // Contracts without such words are constructed once per case, so they skip the analysis.
  const bool has_only_wildcards = (text.options.empty() || text.options == "*") &&
                                  (text.layouts.empty() || text.layouts == "* post*=*");
  if (has_only_wildcards && contract.limits().empty()) return;
  const ContractValidator validator(contract);
  for (const std::string& word : split(lowercase(text.options))) validator.validate_option(word);
  for (const Condition& limit : contract.limits()) {
    within(fmt::format("limit '{:.80}'", limit.text), [&] { validator.validate_limit(limit); });
  }
  for (const std::string& word : split(text.layouts)) {
    within(fmt::format("layouts '{:.80}'", word), [&] { validator.validate_layout(word); });
  }
}

}  // namespace isadiff
