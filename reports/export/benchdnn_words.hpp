// Pieces of a benchdnn command that several drivers have. Options end in a space.
#pragma once

#include <string>

#include "cases/case.hpp"

namespace isadiff::exporting {

using Operands = std::vector<Tensor>;

std::string short_real(double value);
std::string type_text(const Tensor& tensor);
std::string tag_text(const Tensor& tensor);
std::string colon_list(const Operands& operands, std::string (*text)(const Tensor&));

// FWD_I, or FWD_D for an implementation that is for training.
std::string_view pass_of(const Case& c);

// --stag, --wtag and --dtag, or the strides of those that are padded.
std::string layouts(const Operands& operands);
void require_dense(const Case& c);
// For drivers that give dst the layout of src, or let the library choose it.
std::string single_tag(const Case& c);

std::string bias_type(const Case& c);
// The types and layouts of src and dst.
std::string two_sides(const Case& c);
// Scales, zero points and post-ops. `weights_by_channel` if oneDNN's weights have other dims than
// ours.
std::string attributes(const Case& c, bool weights_by_channel = false);

// The spatial part of a shape.
std::string windows(const Case& c);

}  // namespace isadiff::exporting
