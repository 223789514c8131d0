#include <gmock/gmock.h>

#include <algorithm>
#include <map>

#include "api/memory.hpp"
#include "cases/layout.hpp"

namespace isadiff::onednn {
namespace {

// Tags that isadiff cannot represent, each with the reason.
const std::map<std::string_view, std::string_view> excluded{};

// Sizes differ by dim and leave a remainder in every block.
Dims awkward_dims(const Layout& layout, int rank) {
  Dims dims(rank, 1);
  for (const Block block : layout.blocks) dims[block.dim] *= block.size;
  for (int dim = 0; dim < rank; ++dim) dims[dim] += 1 + dim % 3;
  return dims;
}

// How isadiff's reading of the tag differs from oneDNN's, or "".
std::string disagreement(const FormatTag& tag) try {
  const Layout layout = parse_layout(tag.name, tag.rank());
  const Dims dims = awkward_dims(layout, tag.rank());
  const Geometry geometry(dims, layout);
  const Desc theirs = describe(dims, dnnl_u8, tag.value);

  isadiff_tensor tensor{};
  tensor.dtype = ISADIFF_U8;
  tensor.rank = tag.rank();
  std::ranges::copy(dims, tensor.dims);
  std::ranges::copy(geometry.strides(), tensor.strides);
  for (const Block block : layout.blocks) {
    tensor.blocks[tensor.block_count++] = {block.dim, block.size};
  }
  if (!DNNL(memory_desc_equal)(describe(tensor).get(), theirs.get())) return "another layout";
  const auto bytes = static_cast<int64_t>(DNNL(memory_desc_get_size)(theirs.get()));
  return bytes == geometry.span() ? "" : "another size";
} catch (const std::exception& error) {
  return error.what();
}

class FormatTags : public testing::Test {
 protected:
  static void SetUpTestSuite() { load_library(""); }
};

TEST_F(FormatTags, EachIsRepresentedOrExcludedWithAReason) {
  ASSERT_EQ(format_tags().size(), size_t{dnnl_format_tag_last - dnnl_format_tag_any - 1});
  for (const FormatTag& tag : format_tags()) {
    const std::string problem = disagreement(tag);
    EXPECT_EQ(problem.empty(), !excluded.contains(tag.name))
        << "tag " << tag.name << " of rank " << tag.rank() << ": "
        << (problem.empty() ? "excluded without need" : problem);
  }
}

TEST_F(FormatTags, OneThatMeansAnotherLayoutIsNoticed) {
  EXPECT_EQ(disagreement({dnnl_aBcd8b, "aBcd16b"}), "another layout");
  EXPECT_THAT(disagreement({dnnl_aBcd8b, "aBcd8z"}), testing::HasSubstr("aBcd8z"));
}

TEST(Library, AFileThatIsNotOneDnnIsNamed) {
  EXPECT_THAT([] { load_library("libm.so.6"); },
              testing::ThrowsMessage<std::runtime_error>("libm.so.6 is not oneDNN"));
}

}  // namespace
}  // namespace isadiff::onednn
