// Changes to a case that keep its operands, layouts and data in step with its parameters.
#pragma once

#include <functional>
#include <optional>

#include "cases/case.hpp"

namespace isadiff {

// Which part of its explicit values a tensor keeps when it gets smaller.
enum class Keep : uint8_t { head, tail };

// Applies `change`, which sets parameters or types, and refits the operands. Gives nothing if the
// result is not a valid case.
std::optional<Case> edited(const Case& c, const std::function<void(Case&)>& change,
                           Keep keep = Keep::head);

// Takes one entry out of all lists, and its dim out of all operands.
std::optional<Case> without_list_entry(const Case& c, size_t entry);

// Values repeat where it grows.
void resize(Tensor& tensor, const Dims& dims, Keep keep = Keep::head);

void set_type(Tensor& tensor, DType dtype);
void set_main_types(Case& c, std::string_view types);
void remove_operand(Case& c, const std::string& name);
void remove_post_op(Case& c, size_t position);

// Holds the data to a range.
void clamp_values(Tensor& tensor, double low, double high);

}  // namespace isadiff
