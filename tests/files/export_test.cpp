#include <gmock/gmock.h>

#include "cases/case_file.hpp"
#include "cases/import/source.hpp"
#include "cases/ops.hpp"
#include "cases/tensor_file.hpp"
#include "cases/text.hpp"
#include "generators/generate.hpp"
#include "reports/export/benchdnn_line.hpp"
#include "support/program.hpp"

namespace isadiff::test {
namespace {

using testing::HasSubstr;

const std::string overflow_case = source_file("cases/saved/onednn-1354-int8-overflow.json");

std::vector<Case> cases_in(const std::string& text) {
  Collection collection;
  BatchFolders folders("-");
  import_problems({"in", "", std::make_unique<std::istringstream>(text)}, "", folders, collection);
  std::vector<Case> cases;
  collection.for_each_case([&](const ImportedCase& imported) { cases.push_back(imported.c); });
  for (const SkipReason& skip : collection.skipped())
    ADD_FAILURE() << skip.reason << " in " << text;
  return cases;
}

// Numbers the elements, and says where each then lies.
Bytes positions_in_memory(const Tensor& tensor) {
  const Geometry geometry(tensor.dims, tensor.layout);
  Bytes image(geometry.span() * 4);
  geometry.scatter(make_values({FillKind::uniform, 1, 2}, DType::f32, tensor.count()).data(),
                   image.data(), 4);
  return image;
}

TEST(BenchdnnLine, ImportsAsTheProblemThatItWasWrittenFrom) {
  for (const Op* op : all_ops()) {
    const Contract contract(*op, {.types = "*", .options = "* -empty", .layouts = "*"});
    const CaseGenerator generator({&contract}, {}, Scale::small);
    int written = 0;
    for (int index = 0; index < 150; ++index) {
      const Case c = generator.at(1, index);
      std::string line;
      try {
        line = benchdnn_line(c);
      } catch (const InputError&) {
        continue;
      }
      ++written;
      SCOPED_TRACE(line);
      const Case back = cases_in(line).at(0);
      EXPECT_EQ(back.post_ops, c.post_ops);
      EXPECT_EQ(back.in_place, c.in_place);
      for (const char* name : {"src", "weights", "dst"}) {
        if (!c.find(name) || back.tensor(name).layout.any) continue;
        EXPECT_TRUE(positions_in_memory(back.tensor(name)) == positions_in_memory(c.tensor(name)))
            << name;
      }
      if (op->name == "rnn") continue;  // benchdnn adds states, and scales of its own.
      EXPECT_EQ(back.tensors.size(), c.tensors.size());
      for (const Tensor& tensor : c.tensors) {
        EXPECT_EQ(back.tensor(tensor.name).dims, tensor.dims) << tensor.name;
        EXPECT_EQ(back.tensor(tensor.name).dtype, tensor.dtype) << tensor.name;
      }
    }
    EXPECT_GT(written, 20) << op->name;
  }
}

TEST(BenchdnnLine, HasOnlyOptionsAndTagsThatBenchdnnTakes) {
  EXPECT_THAT(benchdnn_line(cases_in("--lnorm 2x8").at(0)), testing::Not(HasSubstr("--eps")));
  EXPECT_THAT(benchdnn_line(cases_in("--eltwise --tag=bacdef 2x2x2x2x2x2").at(0)),
              HasSubstr("--eltwise --allow-enum-tags-only=0 "));
}

class Export : public ProgramTest {
 protected:
  Finished build_and_run(const std::string& arguments, const std::string& libraries) const {
    return shell("isadiff export " + arguments +
                 " >repro.cpp && c++ -std=c++17 -Wall -Wextra -Werror repro.cpp " + libraries +
                 " && ./a.out");
  }

  // Stands in for a CBLAS; `fault` follows a right product of row-major matrices.
  Finished run_on_cblas(const std::string& fault, const std::string& options = "") const {
    write("cblas.h",
          "enum { CblasRowMajor, CblasNoTrans };\n"
          "inline void cblas_sgemm(int, int, int, int m, int n, int k, float, float* a, int lda, "
          "float* b, int ldb, float, float* c, int ldc) {\n"
          "  for (int i = 0; i < m; ++i) for (int j = 0; j < n; ++j) {\n"
          "    c[i * ldc + j] = 0;\n"
          "    for (int p = 0; p < k; ++p) c[i * ldc + j] += a[i * lda + p] * b[p * ldb + j];\n"
          "  }\n  " +
              fault + "\n}\n");
    write(
        "case.json",
        R"({"format": 1, "op": "gemm", "note": "a\nb */ \\", "params": {"m": 2, "n": 3, "k": 2100}, "tensors": {)"
        R"("src": {"type": "f32"}, "weights": {"type": "f32"}, "dst": {"type": "f32", "stride_padding": [1, 0], "offset": 1}}})");
    return build_and_run("case.json --format cblas " + options, "-I.");
  }
};

TEST_F(Export, TheProgramPassesOnARightLibraryAndShowsEachKindOfFault) {
  const Finished right = run_on_cblas("");
  EXPECT_EQ(right.status, 0) << right.output;
  const Finished wrong = run_on_cblas("c[1] += 1; c[3] = 0; c[7] = 0; a[0] = 99;");
  EXPECT_EQ(wrong.status, 1);
  EXPECT_THAT(
      wrong.output,
      testing::AllOf(HasSubstr("dst[1]: expected"), HasSubstr("dst[3]: expected nan, got 0"),
                     HasSubstr("stray write at byte 28 of dst"), HasSubstr("of src")));
  EXPECT_THAT(run_on_cblas("c[0] = a[m * k];").output, HasSubstr("access at byte 16800 of src"));
}

TEST_F(Export, AToleranceReplacesTheBoundsOfTheProgram) {
  const Finished run = run_on_cblas("c[0] += 2; c[1] += 4;", "--atol 3");
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.output,
              testing::AllOf(HasSubstr("dst[1]: expected"), HasSubstr("1 of 7 values")));
}

TEST_F(Export, TakesEveryOptionOfAReplayCommand) {
  const Finished run = isadiff("export " + overflow_case +
                               " --target classic --tier scalar,sse41 --bit-exact --stable repeats"
                               " --threads 3 --timeout 20s --ulp 2 --mismatch-rate 1% --out out");
  EXPECT_EQ(run.status, 0) << run.output;
  EXPECT_THAT(read("out/onednn-1354-int8-overflow-onednn.cpp"), HasSubstr("use_threads(3)"));
}

TEST_F(Export, ABugReportShowsTheOtherTiersToo) {
  const Finished run =
      isadiff("export " + overflow_case + " --target classic --tier sse41 --format markdown");
  EXPECT_EQ(run.status, 0);
  EXPECT_THAT(run.output,
              testing::AllOf(HasSubstr("| classic | sse41 |"), HasSubstr("| classic | avx2 |")));
}

TEST_F(Export, ABenchdnnLineIsCappedAtTheTier) {
  const Finished run = isadiff("export " + overflow_case + " --tier avx2 --format benchdnn");
  EXPECT_EQ(run.status, 0);
  EXPECT_THAT(run.output, testing::StartsWith("ONEDNN_MAX_CPU_ISA=AVX2 benchdnn --conv"));
}

TEST_F(Export, OnlyABugReportNeedsTheLibrary) {
  // Away from its plugins, the program is as one that was built without oneDNN.
  ASSERT_EQ(shell("mkdir bin && cp \"$(command -v isadiff)\" bin").status, 0);
  const std::string command = "bin/isadiff export " + overflow_case + " --format ";
  EXPECT_EQ(shell(command + "benchdnn,npy --out out").status, 0);
  const Finished program = shell(command + "onednn");
  EXPECT_EQ(program.status, 0);
  EXPECT_THAT(program.output, testing::AllOf(HasSubstr("int main()"), HasSubstr("approximations")));
  EXPECT_EQ(shell(command + "markdown").status, 2);
}

TEST_F(Export, ABugReportThatCheckedNothingIsNoSuccess) {
  EXPECT_EQ(isadiff("export " + overflow_case +
                    " --target planted --kernel memory.gemm_reads_past_bias --format markdown")
                .status,
            3);
}

TEST_F(Export, EverySavedOneDnnCaseBecomesAProgram) {
  int written = 0;
  for (const auto& file :
       std::filesystem::directory_iterator(ISADIFF_SOURCE_DIR "/cases/saved/onednn")) {
    const Finished run = isadiff("export " + shell_word(file.path().string()));
    EXPECT_EQ(run.status, 0) << run.output;
    ++written;
  }
  EXPECT_GT(written, 40);
}

#ifdef ONEDNN_FOLDER
const std::string onednn_flags = "-isystem " + shell_word(ONEDNN_INCLUDE) + " -L" +
                                 shell_word(ONEDNN_FOLDER) + " -Wl,-rpath," +
                                 shell_word(ONEDNN_FOLDER) + " -ldnnl";

TEST_F(Export, TheProgramShowsTheOverflowOnOneDnn) {
  const Finished run = build_and_run(overflow_case + " --tier sse41", onednn_flags);
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.output, HasSubstr("dst[1]: expected 47455, got 33038"));
}

TEST_F(Export, AnImplementationForTrainingIsExportedForTraining) {
  Case c = cases_in("--rnn --alg=VANILLA_GRU sic2").at(0);
  // The target alone says how it marks these names, so ask it for one.
  for (c.implementation_index = 1; !c.implementation.contains("training");
       ++c.implementation_index) {
    ASSERT_LT(c.implementation_index, 8);
    c.implementation.clear();
    write("case.json", case_to_json(c));
    ASSERT_EQ(isadiff("replay case.json --target onednn --tier sse41").status, 0);
    c.implementation = report().at("replayed")[0].at("implementation").text();
  }
  write("case.json", case_to_json(c));
  const std::string name = split(c.implementation)[0];
  EXPECT_THAT(benchdnn_line(c),
              testing::AllOf(HasSubstr("--prop=FWD_D"), HasSubstr("--impl=" + name + " ")));
  EXPECT_THAT(
      isadiff("export case.json").output,
      testing::AllOf(HasSubstr("forward_training"), HasSubstr("pick(create, \"" + name + "\"")));
}

// As earlier calls, the other ops share one compilation.
TEST_F(Export, EveryOpCompilesAndRunsOnOneDnn) {
  std::vector<Case> calls = cases_in(
      "--matmul --dt=u8:s8:f32 --bia-dt=f32 --attr-scales=wei:per_oc 2x3x4:1x4x5\n"
      "--conv --stag=aBx8b --attr-post-ops=sum+mul:f32:2 g2ic16oc16ih4kh3ph1\n--pool --alg=avg_p "
      "ic3iw5kw2\n"
      "--softmax --inplace=true 2x3\n--eltwise --alg=swish --alpha=2 7\n--lnorm --flags=CH 2x8\n"
      "--reorder --ddt=bf16 --dtag=ba 2x3\n--rnn --alg=VANILLA_GRU sic2\n--rnn --alg=LBR_GRU "
      "sic2\n--rnn sic2\n"
      "--rnn --alg=VANILLA_LSTM --direction=concat t2sic3");
  for (Case& call : calls) call = with_fill(call, 1);
  Case last = calls.back();
  last.implementation_index = 1;
  last.earlier.assign(calls.begin(), calls.end() - 1);
  write("case.json", case_to_json(last));
  const Finished run = build_and_run("case.json", onednn_flags);
  EXPECT_EQ(run.status, 0) << run.output;
  EXPECT_THAT(run.output, HasSubstr("dst_cell: 0 of 12 values are wrong"));
}
#endif

TEST_F(Export, AFolderGetsEveryFormatThatFits) {
  const Finished run =
      shell("cp " + overflow_case +
            " c.json && isadiff export c.json --out out --target classic --tier scalar,sse41");
  EXPECT_EQ(run.status, 0);
  EXPECT_THAT(run.output, HasSubstr("not as cblas"));
  EXPECT_THAT(read("out/c-benchdnn.txt"), HasSubstr("--conv --dir=FWD_I --dt=u8:s8:s32"));
  EXPECT_EQ(load(DType::s32, TensorFile(folder / "out/c-expected-dst.npy").read_all().data(), 1),
            47455);
  EXPECT_THAT(read("out/c.md"),
              testing::AllOf(HasSubstr("- CPU: "), HasSubstr("| classic | sse41 | native |"),
                             HasSubstr("8095 47455 -29131 18316")));
  EXPECT_EQ(isadiff("export c.json --format cblas").status, 2);
}

}  // namespace
}  // namespace isadiff::test
