#include "generators/same_shape.hpp"

#include "generators/shapes.hpp"

namespace isadiff {

void draw_dims(Case& c, Budget budget, Draw& draw) {
  const size_t rank =
      draw.percent(1) ? draw.between(7, max_rank) : 1 + draw.weighted({10, 32, 22, 24, 9, 3});
  Dims dims = draw_sizes(rank, budget, draw);
  if (draw.percent(5)) {
    // Equal sizes hide an index that is taken along the wrong dim from a library's own checks.
    const int64_t size = draw.pick({2, 4, 8, 16});
    int64_t count = 1;
    for (int64_t& dim : dims) count *= dim = count * size <= budget.work ? size : 1;
  }
  if (draw.percent(1)) dims[draw.between(0, rank - 1)] = 0;
  c.set_list("dims", dims);
}

void draw_scaled_operands(Case& c, Draw& draw) {
  draw_optional_operands(c, draw.pick({0, 20, 50}), draw);
  if (is_integer(c.tensor("dst").dtype) && !c.find("dst_scales") && draw.percent(85)) {
    c.add_operand("dst_scales", DType::f32);
  }
}

void fill_dst_scales(Case& c, double size, DataStyle style, Draw& draw) {
  Tensor* scales = c.find("dst_scales");
  if (!scales || !is_integer(c.tensor("dst").dtype)) return;
  const double levels = style == DataStyle::exact ? draw.pick({64, 128, 256, 1024})
                                                  : draw.pick({100, 127, 255, 1000});
  scales->data = constant_fill(round_to(DType::f32, size / levels));
}

std::vector<std::string_view> same_layouts() {
  return {"src=axb dst=axb",
          "src=axb dst=axb",
          "src=aBx8b dst=aBx8b",
          "src=aBx16b dst=aBx16b",
          "src=aBx4b dst=aBx4b",
          "src=bax dst=bax",
          "src=ABx16a16b dst=ABx16a16b",
          "dst=any"};
}

}  // namespace isadiff
