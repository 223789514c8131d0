// Post-ops and quantization, which all primitives take in the same way.
#pragma once

#include "primitive.hpp"

namespace isadiff::onednn {

dnnl_alg_kind_t algorithm_of(std::string_view function);
// oneDNN has one relu, whose alpha is the slope of leaky_relu.
float alpha_of(std::string_view function, double alpha);

// Bit d is set if the side operand varies along dim d.
int mask_of(const isadiff_tensor& side);

// Adds the post-ops, scales and zero points of the case. Where oneDNN gives the weights other dims
// than isadiff, `weights_channel_mask` is the mask that means one value for each output channel.
void add_attributes(Primitive& primitive, int weights_channel_mask = 0);

}  // namespace isadiff::onednn
