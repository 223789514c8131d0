#include "generators/arrange.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "cases/text.hpp"
#include "generators/ops.hpp"

namespace isadiff {
namespace {

std::vector<int> full_order(const Layout& layout, size_t rank) {
  std::vector<int> order(rank);
  std::ranges::iota(order, 0);
  return layout.order.empty() ? order : layout.order;
}

Layout draw_permuted(size_t rank, Draw& draw) {
  Layout layout;
  layout.order = full_order(layout, rank);
  if (rank >= 2 && draw.percent(rank == 2 ? 100 : 35)) {
    std::swap(layout.order[rank - 2], layout.order[rank - 1]);
  } else {
    for (size_t i = 1; i < rank; ++i) std::swap(layout.order[i], layout.order[draw.between(0, i)]);
  }
  layout.normalize();
  return layout;
}

void add_blocks(Layout& layout, size_t rank, Draw& draw) {
  for (size_t count = 1 + draw.weighted({80, 15, 5}); count > 0; --count) {
    const int dim = rank > 1 && draw.percent(50) ? 1 : draw.between(0, rank - 1);
    layout.blocks.push_back(
        {dim, layout.blocks.empty() ? draw.pick({4, 8, 8, 16}) : draw.pick({2, 4, 8})});
  }
}

// What to add to the stride of `dim`.
int64_t draw_gap(const Tensor& tensor, int dim, Draw& draw) {
  constexpr int64_t widest_span = 1 << 17;
  const Geometry dense(tensor.dims, tensor.layout);
  const int64_t stride = std::max<int64_t>(dense.strides()[dim], 1);
  const int64_t room = widest_span / std::max<int64_t>(dense.span() / stride, 1);
  int64_t gap = 0;
  switch (draw.weighted({82, 10, 6, 2})) {
    case 1: {  // Rows that are all aligned, or that all fall in one cache set.
      const int64_t multiple = draw.pick({8, 16, 64, 256, 1024});
      gap = multiple - stride % multiple;
      break;
    }
    case 2:  // A window into a much wider matrix.
      gap = draw.between(34, 300);
      break;
    case 3:  // Offsets past 16 bits, with few elements.
      gap = room;
      break;
    default:
      break;
  }
  if (gap == 0 || gap > room) gap = draw.pick({1, 2, 3, 5, 8, 16, 33});
  return gap > room ? 1 : gap;
}

void add_padding(Tensor& tensor, Draw& draw) {
  Layout& layout = tensor.layout;
  const size_t rank = tensor.dims.size();
  const std::vector<int> order = full_order(layout, rank);
  layout.stride_padding.resize(rank);
  // Mostly a leading dimension; sometimes any dim, the innermost included.
  const size_t position = rank > 1 && draw.percent(65) ? rank - 2 : draw.between(0, rank - 1);
  const bool innermost = position + 1 == rank;
  layout.stride_padding[order[position]] =
      innermost ? draw.between(1, 2) : draw_gap(tensor, order[position], draw);
  if (position > 0 && draw.percent(25)) layout.stride_padding[order[0]] = draw.between(1, 40);
}

int percent_usual(const Case& c, const Contract& contract) {
  if (!generator_of(*c.op).needs_usual_layouts) return 24;
  if (fallback_is_slow(c, contract)) return 92;
  return c.find("weights") && contract.allows_option("implementations") ? 80 : 60;
}

void take_usual_layouts(Case& c, bool is_first_set, Draw& draw) {
  const std::vector<std::string_view>& usual = generator_of(*c.op).usual_layouts;
  if (usual.empty()) return;
  for (const std::string& word : split(is_first_set ? usual.front() : draw.pick(usual))) {
    const size_t equals = word.find('=');
    Tensor* tensor = c.find(word.substr(0, equals));
    const std::string_view tag = std::string_view(word).substr(equals + 1);
    if (tensor && tag_fits(tag, tensor->dims.size()))
      tensor->layout = parse_layout(tag, tensor->dims.size());
  }
}

// Makes each change that the contract allows.
void vary_layout(Tensor& tensor, Role role, int percent, const Contract& contract, Draw& draw) {
  const size_t rank = tensor.dims.size();
  const auto attempt = [&](const auto& change) {
    const Layout before = tensor.layout;
    change(tensor.layout);
    if (!contract.allows_layout(tensor, role)) tensor.layout = before;
  };
  const std::vector<Layout> listed = contract.listed_layouts(tensor);
  if (!listed.empty() && draw.percent(percent)) tensor.layout = draw.pick(listed);
  if (!contract.allows_layout(tensor, role))
    tensor.layout = listed.empty() ? Layout() : draw.pick(listed);
  if (draw.percent(percent)) attempt([&](Layout& layout) { layout = draw_permuted(rank, draw); });
  if (tensor.layout.any || !tensor.layout.blocks.empty()) return;
  if (draw.percent(percent / 5)) attempt([&](Layout& layout) { add_blocks(layout, rank, draw); });
  if (tensor.layout.blocks.empty() && draw.percent(percent * 3 / 4)) {
    attempt([&](Layout&) { add_padding(tensor, draw); });
  }
}

// Only the side that touches its guard catches reads, so both sides get their turn.
Placement draw_placement(size_t style, DType dtype, Draw& draw) {
  constexpr int64_t cache_line = 64;
  if (style < 2) return {.at_start = style == 1};
  return {draw.percent(50), static_cast<int>(draw.between(0, cache_line / size_of(dtype) - 1))};
}

}  // namespace

bool fallback_is_slow(const Case& c, const Contract& contract) {
  return contract.allows_option("implementations") && c.work() > 1 << 14;
}

void arrange_operands(Case& c, const Contract& contract, Draw& draw, LayoutChoice choice) {
  const bool has_one_fast_path = c.find("weights") && generator_of(*c.op).needs_usual_layouts;
  int percent = choice == LayoutChoice::permuted ? 100 : 0;
  if (choice == LayoutChoice::random) {
    const bool usual = draw.percent(percent_usual(c, contract));
    if (usual) take_usual_layouts(c, false, draw);
    percent = usual ? draw.pick({0, 0, 0, 15}) : draw.pick({0, 30, 55, 70});
  } else if (choice == LayoutChoice::first_usual ||
             (choice == LayoutChoice::fast_path && has_one_fast_path)) {
    take_usual_layouts(c, true, draw);
  } else if (choice == LayoutChoice::fast_path && draw.percent(50)) {
    take_usual_layouts(c, false, draw);
  }
  const size_t placement_style = draw.weighted({55, 20, 25});
  for (const OperandSpec& spec : c.operand_specs()) {
    Tensor* tensor = c.find(spec.name);
    if (!tensor) continue;
    vary_layout(*tensor, spec.role, spec.role == Role::side ? percent / 2 : percent, contract,
                draw);
    tensor->placement = draw_placement(placement_style, tensor->dtype, draw);
  }

  // Most kernels that keep the shape want one layout on both sides.
  const Tensor& src = c.tensor("src");
  Tensor alike = c.tensor("dst");
  alike.layout = src.layout;
  if (c.find("weights") || src.dims.size() != alike.dims.size() || src.layout.any ||
      !draw.percent(c.op->in_place ? 75 : 40) || !contract.allows_layout(alike, Role::output)) {
    return;
  }
  c.in_place = c.op->in_place && src.dtype == alike.dtype && !c.reads_dst() &&
               contract.allows_option("in_place") && draw.percent(25);
  c.tensor("dst") = alike;
  // So do their full-size operands.
  for (Tensor& operand : c.tensors) {
    if (!operand.name.starts_with("post") || operand.dims != alike.dims || draw.percent(30))
      continue;
    const Layout own = std::exchange(operand.layout, alike.layout);
    if (!contract.allows_layout(operand, Role::side)) operand.layout = own;
  }
}

void spread_past_2_gib(Case& c, const Contract& contract, Draw& draw) {
  Tensor tensor = c.tensors[draw.between(0, c.find("weights") ? 2 : 1)];
  const int outer = full_order(tensor.layout, tensor.dims.size())[0];
  if (c.in_place || tensor.layout.any || !tensor.layout.blocks.empty() || tensor.dims[outer] < 2)
    return;
  tensor.layout.stride_padding.resize(tensor.dims.size());
  tensor.layout.stride_padding[outer] =
      (int64_t{1} << 31) / size_of(tensor.dtype) / (tensor.dims[outer] - 1) + 1;
  if (contract.allows_layout(tensor, Role::input)) c.tensor(tensor.name) = tensor;
}

}  // namespace isadiff
