// What a kernel accepts and promises; docs/plugins.md gives the words.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cases/accuracy.hpp"
#include "cases/condition.hpp"
#include "cases/exclusion.hpp"

namespace isadiff {

// As a plugin wrote it.
struct ContractText {
  std::string types{};
  std::string options{};
  std::string layouts{};
  std::string limits{};
  std::string accuracy{};
  bool operator==(const ContractText&) const = default;
};

// Is `types`, one of op.types, among `patterns`, such as "u8s8*" or "f32f32f32"?
bool types_match(std::span<const std::string> patterns, std::string_view types, const Op& op);

// True for "permuted", "padded" and the other words of `layouts` that are not tags.
bool is_layout_kind(std::string_view word);

class Contract {
 public:
  // Throws InputError for a word that is unknown, has no effect or cannot be satisfied.
  Contract(const Op& op, ContractText text);

  // Accepts every case of the op.
  static Contract widest(const Op& op);

  const Op& op() const { return *op_; }
  const ContractText& text() const { return text_; }
  const std::vector<std::string_view>& types() const { return types_; }
  const std::vector<Condition>& limits() const { return limits_; }
  const Accuracy& accuracy() const { return accuracy_; }

  bool allows_option(const std::string& option) const;
  bool allows_layout(const Tensor& tensor, Role role) const;
  // The tags that it lists for this operand and that fit its rank.
  std::vector<Layout> listed_layouts(const Tensor& tensor) const;

  // Why the kernel does not take `c`, or nothing if it does.
  std::optional<std::string> objection(const Case& c) const;

 private:
  const Op* op_;
  ContractText text_;
  std::vector<std::string_view> types_;
  std::vector<std::string> options_;
  std::map<std::string, std::vector<std::string>> layouts_;  // By operand; "" is for all main ones.
  std::vector<Condition> limits_;
  std::vector<Exclusion> exclusions_;
  Accuracy accuracy_;
};

}  // namespace isadiff
