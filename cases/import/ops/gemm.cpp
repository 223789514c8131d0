#include "cases/import/attributes.hpp"
#include "cases/import/case_parts.hpp"
#include "cases/import/descriptor.hpp"
#include "cases/import/tags.hpp"
#include "cases/ops.hpp"
#include "cases/ops/parts.hpp"
#include "cases/words.hpp"

namespace isadiff::dnnl {
namespace {

// The dims of src and weights.
std::pair<Dims, Dims> matmul_dims(std::string_view shape) {
  if (shape.starts_with('m') || shape.starts_with('b')) {
    const Descriptor sizes(shape, "b mb m n k");
    const int64_t count = sizes.get("b", sizes.get("mb", 0));
    const Dims batch(count > 0, count);
    return {concat(batch, {sizes.at("m"), sizes.at("k")}),
            concat(batch, {sizes.at("k"), sizes.at("n")})};
  }
  const std::vector<std::string_view> shapes = fields_of(shape, ':');
  if (shapes.size() < 2 || shapes.size() > 3)
    malformed("the shape '{:.100}' is not MxK:KxN", shape);
  const Dims src = parse_sizes(shapes[0]);
  const Dims weights = parse_sizes(shapes[1]);
  if (src.size() < 2 || src.size() != weights.size() || src.back() != weights.end()[-2]) {
    malformed("the shapes in '{:.100}' cannot be multiplied", shape);
  }
  return {src, weights};
}

Case matmul_case(const Problem& problem) {
  const auto [src, weights] = matmul_dims(problem.shape);
  Dims batch(src.size() - 2);
  for (size_t dim = 0; dim < batch.size(); ++dim)
    batch[dim] = src[dim] == 1 ? weights[dim] : src[dim];
  Case c(gemm_op());
  c.set_list("batch", batch);
  c.set("m", src.end()[-2]);
  c.set("n", weights.back());
  c.set("k", src.back());
  add_main_operands(problem, c);
  c.tensor("src").dims = src;
  c.tensor("weights").dims = weights;
  for (const char* name : {"src", "weights", "dst"}) set_layout(problem, name, c);
  add_bias(problem, problem.integer("bia_mask", 2), c);
  return c;
}

uint32_t matmul_mask(const Problem&, const Case& c, std::string_view, std::string_view text) {
  return parse_mask(text, c.list_length() + 1);
}

// The layout as a matrix, whose columns are the other dims in the order `inner`.
Layout as_matrix(const Operand& operand, const Dims& dims, const std::vector<int>& inner) {
  std::vector<int> names(dims.size());
  Dims renamed = dims;
  for (size_t position = 0; position < inner.size(); ++position) {
    names[inner[position]] = position + 1;
    renamed[position + 1] = dims[inner[position]];
  }
  Layout layout = with_dims_renamed(layout_of(operand, dims), names);
  while (renamed.size() > 2) {
    if (!merge_dims(renamed.size() - 2, renamed, layout)) {
      refuse("is an inner product whose layouts are not those of two matrices");
    }
  }
  return layout;
}

Case inner_product_case(const Problem& problem) {
  const Descriptor sizes(problem.shape, "mb ic id ih iw oc");
  Dims depth{sizes.at("ic")};
  for (const char letter : sizes.spatial_letters())
    depth.push_back(sizes.at(std::string{'i', letter}));
  Case c(gemm_op());
  c.set("m", overridden(problem, "mb", sizes.get("mb", 2)));
  c.set("n", sizes.at("oc"));
  c.set("k", element_count(depth));
  add_main_operands(problem, c);

  // Along k, elements are in the order in which they lie in memory.
  const Dims src = concat({c.size("m")}, depth);
  const Dims weights = concat({c.size("n")}, depth);
  const Layout of_src = layout_of(problem.operand("src"), src);
  std::vector<int> inner =
      (of_src.any ? layout_of(problem.operand("weights"), weights) : of_src).order;
  if (inner.empty()) {
    while (inner.size() < src.size()) inner.push_back(inner.size());
  }
  std::erase(inner, 0);
  c.tensor("src").layout = as_matrix(problem.operand("src"), src, inner);
  c.tensor("weights").layout =
      with_dims_renamed(as_matrix(problem.operand("weights"), weights, inner), {1, 0});
  set_layout(problem, "dst", c);
  add_bias(problem, 2, c);
  return c;
}

uint32_t inner_product_mask(const Problem&, const Case&, std::string_view operand,
                            std::string_view text) {
  if (operand != "weights") return parse_mask(text, 1);
  const uint32_t mask = parse_mask(text, 0);
  if (mask > 1) refuse("has weights quantized by mask {:.40}", text);
  return mask << 1;  // Our weights are transposed.
}

}  // namespace

std::vector<Driver> gemm_drivers() {
  return {
      {.name = "matmul",
       .op = "gemm",
       .primitives = "matmul",
       .operands = "src weights dst",
       .options =
           "dt=f32 cfg= bia-dt= bia_mask= stag=any wtag=any dtag=any strides= runtime_dims_masks= "
           "encoding= grouped=",
       .restrictions = {{"runtime_dims_masks", "0 0:0"}, {"encoding", "::"}, {"grouped", ""}},
       .build = matmul_case,
       .quantization_mask = matmul_mask},
      {.name = "ip",
       .op = "gemm",
       .primitives = "inner_product",
       .operands = "src weights dst",
       .options = "dir=fwd_b dt=f32 cfg= bia-dt= stag=any wtag=any dtag=any mb=",
       .build = inner_product_case,
       .quantization_mask = inner_product_mask,
       .shape_mark = "ic",
       .transposed_weights = true}};
}

}  // namespace isadiff::dnnl
