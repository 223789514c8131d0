// Parts of the ops whose src and dst both have the size of the list `dims`.
#pragma once

#include "generators/ops.hpp"

namespace isadiff {

// Sets `dims`, for about `budget.work` elements at most.
void draw_dims(Case& c, Budget budget, Draw& draw);

// Adds optional operands by chance. An integer dst nearly always gets scales: its results are
// small.
void draw_scaled_operands(Case& c, Draw& draw);

// Fills dst_scales, if it is there, so that results of this size about span dst's range.
void fill_dst_scales(Case& c, double size, DataStyle style, Draw& draw);

// src and dst in one layout, as libraries need for their fast paths.
std::vector<std::string_view> same_layouts();

}  // namespace isadiff
