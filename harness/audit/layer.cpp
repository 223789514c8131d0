#include "harness/audit/layer.hpp"

#include <algorithm>

#include "cases/input_error.hpp"
#include "cases/text.hpp"
#include "cases/words.hpp"

namespace isadiff {

void Layer::set_weights(std::span<const std::byte> stored, const Dims& stored_dims,
                        std::string_view order) {
  std::string tag(order);
  std::ranges::replace(tag, 'o', 'a');
  std::ranges::replace(tag, 'i', 'b');
  const Layout layout = parse_layout(tag, stored_dims.size());
  dims = stored_dims;
  for (size_t position = 0; position < layout.order.size(); ++position) {
    dims[layout.order[position]] = stored_dims[position];
  }
  weights.resize(stored.size());
  Geometry(dims, layout).gather(stored.data(), weights.data(), 1);
}

std::string parse_weight_order(std::string_view text) {
  std::string order;
  for (const char letter : lowercase(text)) {
    const bool spatial = std::string_view("dhwx").contains(letter);
    if (!spatial || !order.ends_with('x')) order += spatial ? 'x' : letter;
  }
  if (order.size() == 2) order += 'x';
  if (!std::ranges::is_permutation(order, std::string_view("oix"))) {
    refuse("'{:.20}' is not an order of dims such as oi, io, oihw, ohwi or hwio", text);
  }
  return order;
}

ActivationRange parse_activation_range(std::string_view text) {
  if (lowercase(text) == "u8") return {};
  if (lowercase(text) == "s8") return signed_activations;
  const size_t dots = text.find("..");
  if (dots == std::string_view::npos)
    refuse("'{:.20}' is not u8, s8 or a range such as 0..127", text);
  const int low = parse_integer(text.substr(0, dots), -128, 255);
  return {low, static_cast<int>(parse_integer(text.substr(dots + 2), low, low < 0 ? 127 : 255))};
}

}  // namespace isadiff
