#pragma once

#include "cases/import/problem.hpp"

namespace isadiff::dnnl {

inline constexpr std::string_view known_attributes =
    "attr-scales attr-zero-points attr-oscale attr-post-ops";

// A number, or one of benchdnn's policies. `channel` is the dim that per_oc means.
uint32_t parse_mask(std::string_view text, size_t channel);

// Adds the problem's scales, zero points and post-ops.
void add_attributes(const Problem& problem, Case& c);

// Adds an optional operand with the sizes of `parent` along the dims of `mask`, and 1 elsewhere.
// `groups` divide the last two. Refuses what the op has no place for.
Tensor& add_side_operand(Case& c, const std::string& name, DType dtype, Dims parent, uint32_t mask,
                         const Dims& groups = {});

}  // namespace isadiff::dnnl
