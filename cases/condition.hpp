// Conditions on cases, as contracts, findings and known-findings files write them:
// "n%8==5", "k>=1025", "function==exp|log", "bias.type==f32", or just a trait, "src.padded".
#pragma once

#include <span>
#include <string>
#include <vector>

#include "cases/case.hpp"

namespace isadiff {

enum class Relation : uint8_t { has_trait, equal, not_equal, at_least, at_most };

struct Condition {
  // Refuses a subject that the op does not have, and a test that does not fit its subject.
  Condition(std::string_view text, const Op& op);

  std::string text;
  std::string subject;  // A parameter, operand, trait, "types", "post_ops" or "threads".
  std::string aspect;   // What follows a dot: "rank", "type", "varies", "layout", "any"...
  int64_t modulus = 0;
  Relation relation = Relation::has_trait;
  std::vector<std::string> words;  // The alternatives on the right.
  std::vector<double> numbers;     // The same, where they are numbers.

  // For a float `dtype`, each number on the right also stands for its nearest value of that type.
  bool accepts(double value, DType dtype = DType::f64) const;
  bool accepts(std::string_view word) const;

  // `traits` are the case's. A condition on an absent operand holds. One on an operand's values
  // must hold for each of them that is not NaN.
  bool holds(const Case& c, std::span<const std::string> traits) const;
};

std::vector<Condition> parse_conditions(std::span<const std::string> texts, const Op& op);

// The letters of the dims along which it has several values, or "none".
std::string varying_dims_of(const Tensor& tensor);

}  // namespace isadiff
