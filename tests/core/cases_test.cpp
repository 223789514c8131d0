#include <gmock/gmock.h>

#include <cmath>

#include "cases/case_file.hpp"
#include "cases/files.hpp"
#include "cases/image.hpp"
#include "cases/input_error.hpp"
#include "cases/text.hpp"
#include "generated.hpp"

namespace isadiff::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(DType, RoundsToNearestEvenAndSaturates) {
  EXPECT_EQ(round_to(DType::s8, 2.5), 2);
  EXPECT_EQ(round_to(DType::s8, -3.5), -4);
  EXPECT_EQ(round_to(DType::u8, 300), 255);
  EXPECT_EQ(round_to(DType::s32, 1e10), INT32_MAX);
  EXPECT_EQ(round_to(DType::bf16, 257), 256);
  EXPECT_EQ(round_to(DType::bf16, 259), 260);
  EXPECT_EQ(round_to(DType::f16, 65520), HUGE_VAL);
}

TEST(DType, RoundsToBf16InOneStep) { EXPECT_EQ(round_to(DType::bf16, 257 + 1e-9), 258); }

TEST(Layout, PlacesBlockedElementsAndPadsWithZeros) {
  const Tensor tensor{.dtype = DType::u8,
                      .dims = {1, 3, 2},
                      .layout = parse_layout("aBc2b", 3),
                      .data = make_values(DType::u8, std::array{1., 2., 3., 4., 5., 6.})};
  std::vector<uint8_t> image(image_size(tensor));
  write_image(tensor, reinterpret_cast<std::byte*>(image.data()));
  EXPECT_THAT(image, ElementsAre(1, 3, 2, 4, 5, 0, 6, 0));
  image[5] = 9;
  EXPECT_EQ(find_damaged_gap(tensor, reinterpret_cast<std::byte*>(image.data())), 5);
}

TEST(Layout, ComesFromStridesThatDoNotOverlap) {
  EXPECT_THAT(Geometry({3, 4}, layout_from_strides({3, 4}, {1, 5})).strides(), ElementsAre(1, 5));
  EXPECT_THROW(layout_from_strides({3, 4}, {2, 1}), InputError);
}

TEST(Image, GivesBackTheValuesOfEveryGeneratedOperand) {
  const CaseGenerator generator = any_case();
  for (int index = 0; index < 300; ++index) {
    for (const Tensor& tensor : generator.at(1, index).tensors) {
      if (!tensor.has_data()) continue;
      Bytes image(image_size(tensor));
      Bytes buffer;
      write_image(tensor, image.data());
      ASSERT_EQ(checksum(read_image(tensor, image.data(), buffer)), checksum(*values_of(tensor)))
          << index;
      ASSERT_FALSE(find_damaged_gap(tensor, image.data())) << index;
    }
  }
}

// Saved cases depend on these values. If this fails, add a new kind instead.
TEST(Fill, NeverChanges) {
  std::vector<uint64_t> checksums;
  for (size_t kind = 0; kind < 5; ++kind) {
    checksums.push_back(checksum(
        make_values({static_cast<FillKind>(kind), -8, 8, 0.25, 7, {1e6}}, DType::f32, 3000)));
  }
  EXPECT_THAT(checksums,
              ElementsAre(2479723627516962369U, 3508334346508370439U, 6438484588407763337U,
                          312472000577166733U, 8010770221190500063U));
}

TEST(Fill, OfStepsReachesBothEndsAndNothingElse) {
  const Tensor tensor{.dims = {999}, .data = Fill{FillKind::steps, -1, 1, 0.5, 3}};
  const std::vector<double> numbers = numbers_of(tensor);
  EXPECT_THAT(std::set(numbers.begin(), numbers.end()), ElementsAre(-1, -0.5, 0, 0.5, 1));
}

TEST(CaseFile, KeepsEveryBitOfEveryGeneratedCase) {
  const CaseGenerator generator = any_case();
  for (int index = 0; index < 500; ++index) {
    const Case c = generator.at(2, index);
    const std::string json = case_to_json(c);
    const Case again = case_from_json(json);
    ASSERT_EQ(case_to_json(again), json);
    ASSERT_EQ(again.params, c.params) << json;
    for (const Tensor& tensor : c.tensors) {
      ASSERT_EQ(again.tensor(tensor.name).layout, tensor.layout) << json;
      if (!tensor.has_data()) continue;
      ASSERT_EQ(*values_of(again.tensor(tensor.name)), *values_of(tensor)) << json;
    }
  }
}

const char* const small_case = R"({"format": 1, "op": "gemm", "params": {"m": 1, "n": 1, "k": 2},
  "tensors": {"src": {"type": "f32", "values": [-0.0, "bits:7fc00001"]},
              "weights": {"type": "f32", "values": [7.038531e-26, "-inf"]}, "dst": {"type": "f32"}}})";

std::string small_case_with(const std::string& old_text, const std::string& new_text) {
  std::string text = small_case;
  return text.replace(text.find(old_text), old_text.size(), new_text);
}

TEST(CaseFile, KeepsSignedZerosAndNanPayloads) {
  EXPECT_THAT(case_to_json(case_from_json(small_case)), HasSubstr(R"([-0.0, "bits:7fc00001"])"));
}

TEST(CaseFile, ReadsFilesAsPeopleSaveThem) {
  const std::string typed =
      "\xEF\xBB\xBF\r\n// mine\r\n" + small_case_with(R"("op": "gemm")", "\"Op\":\r\n\"GEMM\"");
  EXPECT_EQ(case_to_json(case_from_json(typed)), case_to_json(case_from_json(small_case)));
}

TEST(CaseFile, NamesTheFieldThatIsWrong) {
  const std::vector<std::array<std::string, 3>> mistakes{
      {R"("format": 1)", R"("format": 2)", "format: from a newer isadiff"},
      {"gemm", "gem", "did you mean 'gemm'"},
      {R"("m": 1)", R"("m": -1)", "params.m: -1 is not a whole number"},
      {R"("m": 1)", R"("m": 1, "M": 1)", "'M' is given twice"},
      {R"("m": 1, )", "", "params: the field 'm' is missing"},
      {R"("m": 1)", R"("m": 1, "alhpa": 2)", "params.alhpa: unknown field"},
      {R"("m": 1, "n": 1)", R"("m": 2000000000, "n": 2000000000)", "tensors.src"},
      {R"("k": 2)", R"("k": 3)", "tensors.src: values: 2 given"},
      {"-0.0", "1e39", "tensors.src.values[0]: 1e+39 does not fit f32"},
      {"-0.0", "true", "tensors.src.values[0]: expected a number"},
      {R"({"type": "f32"})", R"({"type": "f32", "layout": "abc"})", "tensors.dst.layout"},
      {R"({"type": "f32"})", R"({"type": "s8"})", "combination of types"},
      {"-0.0", std::string(99, '['), "nested over"},
      {"}}}", "}", "line 3"}};
  for (const auto& mistake : mistakes) {
    EXPECT_THAT([&] { case_from_json(small_case_with(mistake[0], mistake[1])); },
                ThrowsMessage<InputError>(HasSubstr(mistake[2])));
  }
}

TEST(Files, AreNeverOverwrittenByCreate) {
  const std::filesystem::path path =
      testing::TempDir() + "isadiff-" + std::to_string(getpid()) + "/a.json";
  EXPECT_EQ(create_file(path, "one"), path);
  EXPECT_EQ(create_file(path, "one"), path);
  EXPECT_EQ(create_file(path, "two").filename(), "a-2.json");
  EXPECT_EQ(read_file(path, 9), "one");
  std::filesystem::remove_all(path.parent_path());
}

TEST(Text, StaysTextInAShellCommand) {
  EXPECT_EQ(shell_word("out/a.json"), "out/a.json");
  EXPECT_EQ(shell_word("it's $HOME"), R"('it'\''s $HOME')");
}

TEST(Contract, IsAtItsNarrowestByDefault) {
  const Contract contract(gemm_op(), {});
  Case c = dot_product("f32", {1, 2}, {3, 4});
  EXPECT_EQ(contract.objection(c), std::nullopt);
  c.set("alpha", 2);
  EXPECT_EQ(contract.objection(c), "takes no alpha");
  EXPECT_EQ(contract.objection(dot_product("f32", {NAN}, {1})), "takes no nan");
  EXPECT_EQ(contract.objection(dot_product("f64", {1}, {1})), "takes no f64");
  EXPECT_EQ(Contract(gemm_op(), {.limits = "weights<=3"}).objection(dot_product("f32", {1}, {4})),
            "needs weights<=3");
}

TEST(Contract, BoundsAllValuesOfAnOperandOrAnyOne) {
  const Case c = dot_product("f32", {1, 1e38}, {1, 1});
  EXPECT_TRUE(Contract(gemm_op(), {.limits = "src>=1e30"}).objection(c));
  EXPECT_FALSE(Contract(gemm_op(), {.limits = "src.any>=1e30"}).objection(c));
  EXPECT_TRUE(Contract(gemm_op(), {.limits = "weights.any>=1e30"}).objection(c));
}

TEST(Contract, ALeadingDimensionAllowsNoGapsWithinARow) {
  Case c = dot_product("f32", {1, 2}, {3, 4});
  c.tensor("src").layout.stride_padding = {3, 0};
  EXPECT_EQ(Contract(gemm_op(), {.layouts = "padded"}).objection(c), std::nullopt);
  c.tensor("src").layout.stride_padding = {0, 1};
  EXPECT_NE(Contract(gemm_op(), {.layouts = "padded"}).objection(c), std::nullopt);
  EXPECT_EQ(Contract(gemm_op(), {.layouts = "strided"}).objection(c), std::nullopt);
}

TEST(Contract, RefusesWordsThatMeanNothing) {
  EXPECT_THAT([] { Contract(gemm_op(), {.options = "baias"}); },
              ThrowsMessage<InputError>(HasSubstr("'bias'")));
  for (const char* limit : {"q%8==0", "src.rank==2", "bias.varies!=b", "weights_scale.varies==none",
                            "n.any==3", "src.permutated", "post_ops==rellu"}) {
    EXPECT_THROW(Contract(gemm_op(), {.limits = limit}), InputError) << limit;
  }
  EXPECT_THROW(Contract(gemm_op(), {.options = "dst_scale"}), InputError);
  EXPECT_THROW(Contract(gemm_op(), {.limits = "n>8"}), InputError);
  EXPECT_THROW(Contract(gemm_op(), {.types = "u8s8"}), InputError);
}

}  // namespace
}  // namespace isadiff::test
