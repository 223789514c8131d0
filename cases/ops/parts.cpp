#include "cases/ops/parts.hpp"

#include "cases/input_error.hpp"

namespace isadiff {
namespace {

OperandSpec side_operand(const OperandSpec& parent, const char* suffix, DType dtype,
                         uint32_t varying_dims) {
  Dims dims = parent.dims;
  for (size_t dim = 0; dim < dims.size(); ++dim) {
    if (!(varying_dims >> dim & 1)) dims[dim] = 1;
  }
  return {.name = parent.name + suffix,
          .role = Role::side,
          .dims = std::move(dims),
          .optional = true,
          .broadcast_dims = all_dims,
          .dtypes = {dtype}};
}

}  // namespace

std::vector<ParamSpec> with_window_params(std::vector<ParamSpec> params) {
  // Libraries write a window that leaves input unused as negative padding.
  constexpr double most_negative = -65536;
  params.insert(params.end(), {{.name = "input", .list = true, .minimum = 1},
                               {.name = "kernel", .list = true, .minimum = 1},
                               {.name = "stride", .list = true, .optional = true, .minimum = 1},
                               {.name = "dilation", .list = true, .optional = true, .minimum = 1},
                               {.name = "pad_before",
                                .list = true,
                                .optional = true,
                                .simplest = 0,
                                .minimum = most_negative},
                               {.name = "pad_after",
                                .list = true,
                                .optional = true,
                                .simplest = 0,
                                .minimum = most_negative}});
  return params;
}

std::vector<Window> windows_of(const Case& c) {
  const auto lists = std::span(c.params).last(6);
  std::vector<Window> windows(lists[0].size());
  for (size_t dim = 0; dim < windows.size(); ++dim) {
    const auto at = [&](size_t list) { return static_cast<int64_t>(lists[list][dim]); };
    const Window& window = windows[dim] = {at(0), at(1), at(2), at(3), at(4), at(5)};
    if (window.extent() > window.padded_input()) {
      refuse("params.kernel: a window of {} does not fit a padded input of {}", window.extent(),
             window.padded_input());
    }
  }
  return windows;
}

void set_windows(Case& c, std::span<const Window> windows) {
  for (const auto& [name, field] : {std::pair{"input", &Window::input},
                                    {"kernel", &Window::kernel},
                                    {"stride", &Window::stride},
                                    {"dilation", &Window::dilation},
                                    {"pad_before", &Window::pad_before},
                                    {"pad_after", &Window::pad_after}}) {
    Dims sizes;
    for (const Window& window : windows) sizes.push_back(window.*field);
    c.set_list(name, sizes);
  }
}

Dims concat(Dims head, const Dims& tail) {
  head.append_range(tail);
  return head;
}

Dims output_sizes(const Case& c) {
  Dims sizes;
  for (const Window& window : windows_of(c)) sizes.push_back(window.output());
  return sizes;
}

OperandSpec scales_of(const OperandSpec& parent, uint32_t varying_dims) {
  return side_operand(parent, "_scales", DType::f32, varying_dims);
}

OperandSpec zero_points_of(const OperandSpec& parent, uint32_t varying_dims) {
  return side_operand(parent, "_zero_points", DType::s32, varying_dims);
}

std::vector<OperandSpec> same_shape_operands(const Case& c) {
  return {{.name = "src", .dims = c.sizes("dims")},
          {.name = "dst", .role = Role::output, .dims = c.sizes("dims")}};
}

std::vector<DType> bias_dtypes(const Case& c) {
  const DType src = c.tensor("src").dtype;
  if (is_integer(src)) return {DType::f32, DType::s32, DType::s8, DType::u8};
  if (size_of(src) == 2) return {DType::f32, src};
  return {src};
}

}  // namespace isadiff
