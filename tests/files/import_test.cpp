#include <gmock/gmock.h>

#include "cases/case_file.hpp"
#include "cases/describe.hpp"
#include "cases/import/source.hpp"
#include "cases/npy.hpp"
#include "support/program.hpp"

namespace isadiff::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

const std::string overflow_line =
    "onednn_verbose,exec,cpu,convolution,jit_uni_int8_1x1:avx2,forward_inference,"
    "src_u8::blocked:acdb:f0 wei_s8:p:blocked:ABcd2b8a4b:f0 bia_undef::undef::f0 "
    "dst_s32::blocked:acdb:f0,,alg:convolution_direct,"
    "mb1_ic4oc4_ih1oh1kh1sh1dh0ph0_iw1ow1kw1sw1dw0pw0,0.01\n";

struct Imported {
  std::vector<Case> cases;
  std::vector<std::string> summaries;
  std::vector<std::string> reasons;
};

Imported import_text(const std::string& text, const std::string& op = "") {
  Collection collection;
  BatchFolders folders("-");
  import_problems({"in", "", std::make_unique<std::istringstream>(text)}, op, folders, collection);
  Imported imported;
  collection.for_each_case([&](const ImportedCase& one) {
    imported.cases.push_back(one.c);
    imported.summaries.push_back(one.c.types() + " " + describe(one.c));
  });
  for (const SkipReason& skip : collection.skipped())
    imported.reasons.push_back(skip.first_places[0] + " " + skip.reason);
  return imported;
}

Case only_case(const std::string& text) {
  const Imported imported = import_text(text);
  EXPECT_THAT(imported.reasons, testing::IsEmpty()) << text;
  return imported.cases.at(0);
}

std::string layout_text(const Case& c, const char* name) {
  return tag_of(c.tensor(name).layout, c.tensor(name).dims.size());
}

TEST(Verbose, EveryVersionGivesTheSameCase) {
  const std::string old_tensors =
      "src_f32::blocked:ab:f0 wei_f32::blocked:ba:f0 dst_f32::blocked:ab:f0";
  const Imported imported = import_text(
      "mkldnn_verbose,exec,cpu,matmul,gemm,undef," + old_tensors +
      ",post_ops:'sum;eltwise_relu;';,,m5n17k33,1\n"
      "loading...\r\n"
      "dnnl_verbose,17.5,exec,cpu,matmul,gemm,undef," +
      old_tensors +
      ",attr-post-ops:sum+eltwise_relu ,,5x33:33x17:5x17,1\r\n"
      "[rank 0] onednn_verbose,primitive,exec,cpu,matmul,brg,undef,src_f32::blocked:ab::f0 "
      "wei_f32::blocked:ba::f0 "
      "dst_f32::blocked:ab::f0,attr-scratchpad:user attr-post-ops:sum+eltwise_relu,,5x33:33x17,1\n"
      "onednn_verbose,v1,primitive,create:dispatch,matmul,cpu,matmul,brg,undef,unsupported "
      "isa,file.cpp:1\n"
      "onednn_verbose,v1,17.5,primitive,exec,cpu,matmul,brg,undef,src:f32::blocked:ab::f0 "
      "wei:f32::blocked:ba::f0 "
      "dst:f32::blocked:ab::f0,attr-post-ops:sum+eltwise_relu,,5x33:33x17,1");
  EXPECT_THAT(imported.summaries, ElementsAre("f32 m=5 n=17 k=33 weights=ba +sum +relu"));
  EXPECT_EQ(imported.cases.at(0).note, "From in:1, 4 times.");
  EXPECT_THAT(imported.reasons, testing::IsEmpty());
}

TEST(Verbose, ColourCodesAreDroppedEvenInsideAWord) {
  std::string coloured = overflow_line;
  coloured.replace(coloured.find("conv"), 4, "\x1b[01;31m\x1b[Kconv\x1b[m\x1b[K");
  EXPECT_EQ(case_to_json(only_case(coloured)), case_to_json(only_case(overflow_line)));
  EXPECT_THAT(import_text("\x1b[32m2x3\x1b[0m\n", "softmax").cases, testing::SizeIs(1));
}

TEST(Verbose, AnOutputScaleByRowIsNotTakenForOneOfTheWeights) {
  const auto with_mask = [](const std::string& mask) {
    return "benchdnn --matmul --dt=u8:s8:f32 --attr-oscale=" + mask + " 4x4:4x4";
  };
  EXPECT_EQ(only_case(with_mask("2")).tensor("weights_scales").dims, (Dims{1, 4}));
  EXPECT_THAT(import_text(with_mask("1")).reasons, ElementsAre(HasSubstr("output scale by mask")));
}

TEST(Verbose, ACallThatWasOnlyCreatedIsKeptAndCreationIsNoRepeat) {
  const std::string created =
      "onednn_verbose,create:cache_miss" + overflow_line.substr(overflow_line.find(",cpu"));
  EXPECT_EQ(only_case(created).note, "From in:1.");
  EXPECT_EQ(only_case(created + overflow_line + created + overflow_line).note,
            "From in:1, 2 times.");
}

TEST(Verbose, LayoutsThatTheLibraryChoseStayAny) {
  const Case c = only_case(
      "onednn_verbose,v1,primitive,exec,cpu,convolution,jit,forward_training,src:u8::blocked:"
      "aBcd8b::f0 "
      "wei:s8:a:blocked:Abcde8a::f0 bia:f32:a:blocked:a::f0 "
      "dst:u8:a:blocked:acdb::f0,attr-scales:wei:3:f32 "
      "attr-post-ops:eltwise_clip:0:3.40282e+38+binary_add:f32:2,alg:convolution_direct,"
      "g16mb1_ic16oc16_ih7oh7kh3sh1dh0ph1_iw7ow7kw3sw1dw0pw1,0.1");
  EXPECT_EQ(layout_text(c, "src"), "aBcd8b");
  EXPECT_EQ(layout_text(c, "weights"), "any");
  EXPECT_EQ(layout_text(c, "dst"), "any");
  EXPECT_THAT(c.tensor("weights_scales").dims, ElementsAre(16, 1, 1, 1));
  EXPECT_THAT(c.tensor("post1").dims, ElementsAre(1, 16, 1, 1));
  EXPECT_EQ(c.post_ops[0].beta, 3.40282e38F);
  EXPECT_EQ(layout_text(only_case(overflow_line), "weights"), "any");
}

TEST(Verbose, ALineThatIsCutAnywhereNeverBecomesAnotherProblem) {
  const std::string whole = import_text(overflow_line).summaries.at(0);
  for (size_t length = 0; length < overflow_line.size(); ++length) {
    EXPECT_THAT(import_text(overflow_line.substr(0, length)).summaries, testing::Each(whole));
  }
}

TEST(Benchdnn, ShapesAreCompletedAsBenchdnnDoes) {
  const Case c = only_case("--conv g2ic4oc6ih10oh4kh3sh2dh1n\"name\"");
  EXPECT_EQ(c.size("mb"), 2);
  EXPECT_EQ(c.size("ic"), 2);
  EXPECT_THAT(c.sizes("dilation"), ElementsAre(2, 2));
  EXPECT_THAT(c.sizes("pad_before"), ElementsAre(0, 0));
  EXPECT_THAT(c.sizes("pad_after"), ElementsAre(1, 1));
  EXPECT_THAT(c.tensor("dst").dims, ElementsAre(2, 6, 4, 4));
  EXPECT_NE(c.find("bias"), nullptr);
  EXPECT_EQ(c.note, "From in:1 \"name\".");
  EXPECT_THAT(only_case("--conv ic1oc1iw9ow2kw1sw2").sizes("pad_before"), ElementsAre(-3));
  EXPECT_THAT(only_case("--pool --mb=5 mb1ic3id4kd2sd2").tensor("dst").dims,
              ElementsAre(5, 3, 2, 2, 2));
}

TEST(Benchdnn, ABatchFileMayBeginWithAnyFormOfShape) {
  for (const char* shape : {"7", "7n\"name\"", "7_n\"name\"", "\xef\xbb\xbf# comment\r\n\r\n7x1"}) {
    EXPECT_THAT(import_text(shape, "eltwise").summaries, ElementsAre(HasSubstr("dims=7")));
  }
}

TEST(Benchdnn, ListsMultiplyAndOptionsLastUntilReset) {
  EXPECT_THAT(
      import_text("--dt=f32,u8:s8:\\\n  s32 --stag=ab --wtag=ab --dtag=ab # --dt=bf16\n"
                  "--attr-post-ops=,relu:0.5 1x2:2x3\n--match=keep.* --attr-post-ops= --dt=\n"
                  "4x5:5x6_nkeep 7x8:8x9_ndrop --reset 2x1x1:1x1x1",
                  "gemm")
          .summaries,
      ElementsAre("f32 m=1 n=3 k=2", "f32 m=1 n=3 k=2 +leaky_relu", "u8s8s32 m=1 n=3 k=2",
                  "u8s8s32 m=1 n=3 k=2 +leaky_relu", "f32 m=4 n=6 k=5",
                  "f32 batch=2 m=1 n=1 k=1 src=any weights=1x1x1,any dst=any"));
}

TEST(Benchdnn, CommandsAreFoundInOtherText) {
  EXPECT_THAT(import_text("I ran:\n$ ONEDNN_VERBOSE=1 ./benchdnn --mode=C --eltwise \\\n  "
                          "--alg=\"exp\" 3x4 2>&1 | tail\n"
                          "0:FAILED (errors:1 total:6) __REPRO: --softmax --dtag=ab --axis=0 2x3\n")
                  .summaries,
              ElementsAre(HasSubstr("dims=3x4 function=exp"), HasSubstr("dims=2x3 axis=0")));
}

TEST(Benchdnn, ScalesThatALineGivesAreData) {
  const Case c = only_case(
      "--matmul --dt=u8:s8:f32 --attr-scales=src:common:0.25+wei:per_oc "
      "--attr-zero-points=src:common:-3 4x2x8:4x8x5");
  EXPECT_THAT(numbers_of(c.tensor("src_scales")), ElementsAre(0.25));
  EXPECT_THAT(numbers_of(c.tensor("src_zero_points")), ElementsAre(-3));
  EXPECT_THAT(c.tensor("weights_scales").dims, ElementsAre(1, 1, 5));
  EXPECT_FALSE(c.tensor("weights_scales").has_data());
}

TEST(Benchdnn, TagsOfEveryAlphabetKeepTheirMeaning) {
  const Case c = only_case("--conv --stag=nhwc --wtag=hwigo --dtag=aBx8b g2ic4oc4ih3kh3");
  EXPECT_EQ(layout_text(c, "src"), "acdb");
  EXPECT_EQ(layout_text(c, "weights"), "cdba");
  EXPECT_EQ(layout_text(c, "dst"), "aBcd8b");
  EXPECT_EQ(layout_text(only_case("--conv --wtag=Goihw8g g9ic9oc9ih3kh3"), "weights"), "Abcd8a");
}

TEST(Benchdnn, InnerProductIsGemmWhenItsOperandsAreMatrices) {
  EXPECT_EQ(describe(only_case("--ip --dir=FWD_I --stag=axb --wtag=axb --dtag=ab mb2ic3ih2oc5")),
            "m=2 n=5 k=12 weights=ba");
}

TEST(Benchdnn, WhatNoCaseCanExpressIsSkippedByLine) {
  const Imported imported = import_text(
      "--conv --dir=BWD_D ic1oc1iw1kw1\n--bnorm ic1iw1\n--matmul --attr-dropout=0.5 1x1:1x1\n"
      "--matmul --attr-fpmath=bf16 1x1:1x1\n--eltwise --alg=mish 4\n--reorder --sdt=s4 4\n"
      "--lnorm --flags=G 2x2\n--ip --stag=abx --wtag=axb ic3ih2oc5\n--rnn --with-peephole=true "
      "sic1\n"
      "--conv --dt=u8:s8:u8 --attr-scales=wei:1 g2ic4oc4iw1kw1\n--conv --wtag=gihwo "
      "g2ic4oc4ih3kh3\n");
  EXPECT_THAT(imported.summaries, testing::IsEmpty());
  EXPECT_THAT(
      imported.reasons,
      ElementsAre("in:1 is a backward pass", "in:2 bnorm is not an op of isadiff",
                  "in:3 has the unknown attribute attr-dropout", "in:4 has attr-fpmath=bf16",
                  "in:5 has the function mish", "in:6 has the type s4", HasSubstr("in:7 layernorm"),
                  HasSubstr("in:8 is an inner product"), "in:9 has with-peephole=true",
                  HasSubstr("in:10 has weights quantized"),
                  HasSubstr("in:11 has weights in layout")));
}

using Import = ProgramTest;

TEST_F(Import, StateFlowsIntoAndOutOfNestedBatchFiles) {
  write("inputs/eltwise/all", "--alg=exp --batch=shapes 5");
  write("inputs/eltwise/shapes", "4 --alg=log");
  const Finished run = isadiff("import inputs/eltwise/all --list");
  EXPECT_EQ(run.status, 0);
  EXPECT_THAT(run.output, HasSubstr("shapes:1: eltwise f32 dims=4 function=exp"));
  EXPECT_THAT(run.output, HasSubstr("all:1: eltwise f32 dims=5 function=log"));
}

TEST_F(Import, BadInputIsRefusedAndWritesNothing) {
  write("loop", "4 --batch=./loop");
  write("typo", "4\n--algo=exp 5");
  write("cut", overflow_line.substr(0, 150));
  write("prose", "Nothing to see here.");
  write("binary", std::string(100, '\0'));
  write("lists", "--alpha=" + std::string(999, ',') + " --beta=" + std::string(999, ',') + " 4");
  for (const auto& [file, message] :
       {std::pair{"loop", "loop:1: --batch=./loop is a cycle"},
        {"typo", "typo:2: unknown eltwise option 'algo'; did you mean 'alg'"},
        {"cut", "cut:1: the verbose line is cut short"},
        {"prose", "holds no oneDNN verbose line"},
        {"binary", "binary data"},
        {"lists", "combinations"},
        {"missing", "missing: cannot read"}}) {
    const Finished run = isadiff(std::string("import --op eltwise --out out ") + file);
    EXPECT_EQ(run.status, 2) << file;
    EXPECT_THAT(run.output, HasSubstr(message));
  }
  EXPECT_FALSE(std::filesystem::exists(folder / "out"));
}

TEST_F(Import, DataIsAttachedInTheOrderThatItsSourceUses) {
  const Values numbers = make_values(DType::f64, std::array<double, 6>{1, 2, 3, 4, 5, 6});
  write("w.npy", npy_content(DType::f64, {3, 2}, *numbers));
  write("src.raw", std::string("\1\2\3\4"));
  write("line", "--ip --dt=u8:s8:s32 --stag=ba mb2ic2oc3");
  ASSERT_EQ(shell("isadiff import - --tensor weights=w.npy --tensor src=src.raw --out out <line && "
                  "mv out/*.json case.json")
                .status,
            0);
  const Case c = load_case(folder / "case.json");
  EXPECT_THAT(numbers_of(c.tensor("weights")), ElementsAre(1, 3, 5, 2, 4, 6));
  EXPECT_THAT(numbers_of(c.tensor("src")), ElementsAre(1, 3, 2, 4));

  write("w.npy", npy_content(DType::f64, {2, 3}, *numbers));
  EXPECT_THAT(isadiff("import line --tensor weights=w.npy --out out").output,
              HasSubstr("has the shape 2x3, but weights is 3x2"));
}

TEST_F(Import, TheOverflowReportShrinksToFourElements) {
  write("log", overflow_line);
  if (!can_run("onednn", "avx2")) GTEST_SKIP() << "needs oneDNN";
  EXPECT_EQ(
      shell("isadiff import log --out in && isadiff shrink in --target onednn --tier avx2").status,
      1);
  const JsonField finding = report().at("findings")[0];
  EXPECT_EQ(finding.at("verdict").text(), "overflow");
  EXPECT_EQ(finding.at("input_elements").number(), 4);
}

}  // namespace
}  // namespace isadiff::test
