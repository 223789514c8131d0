#include "cases/tensor_file.hpp"

#include <gmock/gmock.h>

#include "cases/case_file.hpp"
#include "cases/input_error.hpp"
#include "cases/ops.hpp"
#include "harness/compare/comparator.hpp"
#include "reports/json.hpp"
#include "support/program.hpp"

namespace isadiff::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string npy_with_header(const std::string& header, const std::string& data) {
  return std::string("\x93NUMPY\1\0", 8) + static_cast<char>(header.size()) + '\0' + header + data;
}

std::string npy_of(DType dtype, const Dims& dims, const std::vector<double>& numbers) {
  return npy_content(dtype, dims, *make_values(dtype, numbers));
}

using Npy = ProgramTest;

TEST_F(Npy, ColumnMajorBigEndianDataComesInRowMajorOrder) {
  std::string data;
  for (const char value : {1, 4, 2, 5, 3, 6}) data += std::string(3, '\0') + value;
  write("a.npy",
        npy_with_header("{\"shape\":(2L,3L), 'fortran_order': True, 'descr': '>i4'}\n", data));
  TensorFile file(folder / "a.npy");
  EXPECT_THAT(
      numbers_of({.dtype = file.dtype(), .dims = file.dims(), .data = share(file.read_all())}),
      ElementsAre(1, 2, 3, 4, 5, 6));
}

TEST_F(Npy, ColumnMajorDataLargerThanOneBlockIsTransposedToo) {
  const Dims dims{2, 1801, 3, 601};
  const Bytes values = make_values({FillKind::uniform, 0, 1}, DType::f64, element_count(dims));
  std::string image(values.size(), '\0');
  Geometry(dims, parse_layout("dcba", 4))
      .scatter(values.data(), reinterpret_cast<std::byte*>(image.data()), 8);
  write("a.npy", npy_with_header(
                     "{'descr': '<f8', 'fortran_order': True, 'shape': (2, 1801, 3, 601)}", image));
  EXPECT_EQ(checksum(TensorFile(folder / "a.npy").read_all()), checksum(values));
}

TEST_F(Npy, EveryTruncationAndEveryLieIsRefused) {
  const std::string whole = npy_of(DType::bf16, {3}, {1, 2, 3});
  EXPECT_EQ(parse_npy(whole).dtype, DType::bf16);
  for (size_t length = 0; length < whole.size(); ++length)
    EXPECT_THROW(parse_npy(whole.substr(0, length)), InputError);
  for (const char* rest : {"'descr': '|O', 'shape': ()}", "'descr': '|u1', 'shape': (-1,)}",
                           "'descr': '|u1'}", "'descr': '|u1', 'shape': (4294967296, 4294967296)}",
                           "'descr': [('a', '|u1')], 'shape': ()}"}) {
    EXPECT_THROW(parse_npy(npy_with_header(std::string("{'fortran_order': False, ") + rest, "x")),
                 InputError)
        << rest;
  }
}

TEST_F(Npy, LargeTensorsAreSavedBesideTheCaseAndOnlyReadFromThere) {
  Case c(find_op("reorder"));
  c.set_list("dims", {5000});
  c.add_main_operands("f32");
  c.tensor("src").data = share(make_values({FillKind::uniform, 0, 1}, DType::f32, 5000));
  const std::filesystem::path path = save_case(c, folder / "cases");
  EXPECT_LT(std::filesystem::file_size(path), 1000);
  EXPECT_EQ(case_to_json(load_case(path)), case_to_json(c));

  ASSERT_EQ(shell("cp cases/*.npy outside.npy && ln -s ../outside.npy cases/link.npy").status, 0);
  for (const std::string& name : {std::string("../outside.npy"), std::string("link.npy"),
                                  (folder / "outside.npy").string()}) {
    const std::string json =
        R"({"format": 1, "op": "reorder", "params": {"dims": [5000]}, "tensors": {"dst": {"type": "f32"}, "src": {"type": "f32", "file": )" +
        json_string(name) + "}}}";
    EXPECT_THAT([&] { case_from_json(json, folder / "cases"); },
                testing::ThrowsMessage<InputError>(HasSubstr("not a file inside the folder")));
  }
}

using Compare = ProgramTest;

TEST_F(Compare, TheMismatchRateDecidesAndIsReportedEitherWay) {
  const std::string expected(1'440'015, '\xfc');
  std::string got = expected;
  for (size_t index = 0; index < 3852; ++index) got[index * 373] = index == 2000 ? 11 : '\xf0';
  write("got", got);
  write("expected", expected);
  for (const auto& [rate, status] : {std::pair{"0.0027", 0}, {"0.0026", 1}}) {
    const Finished run =
        isadiff(std::string("compare got expected --dtype u8 --json --mismatch-rate ") + rate);
    EXPECT_EQ(run.status, status);
    const JsonField json = JsonField::parse(run.output);
    EXPECT_NEAR(json.at("mismatch_rate").number(), 0.00267, 5e-6);
    EXPECT_NEAR(json.at("max_rel_error").number(), 0.956, 5e-4);
    EXPECT_EQ(json.at("worst").at("got").number(), 11);
  }
}

TEST(Comparator, ItsShortcutsChangeNoFigure) {
  for (const DType dtype : {DType::f32, DType::f64, DType::f16, DType::u8}) {
    for (const Tolerance& tolerance : {Tolerance{}, {.atol = 2}, {.rtol = 0.01}, {.ulp = 1}}) {
      constexpr int64_t count = 20'001;
      const Tensor tensor{
          .dtype = dtype, .dims = {count}, .data = Fill{FillKind::steps, 100, 250, 1, 1, {0}}};
      std::vector<double> numbers = numbers_of(tensor);
      for (int64_t at = 0; at < count; at += at / 1000 % 2 == 0 ? 1 : 199) {
        numbers[at] += ulp_at(dtype, numbers[at]) * (at % 4001 == 0 ? 3 : 1);
      }
      const Values got = make_values(dtype, numbers);
      const Values expected = values_of(tensor);
      Comparator at_once(dtype, tensor.dims, tolerance);
      at_once.add(count, got->data(), expected->data());
      // A bound turns the shortcuts off.
      Comparator one_by_one(dtype, tensor.dims, tolerance);
      for (size_t at = 0; at < got->size(); at += size_of(dtype)) {
        one_by_one.add(1, &(*got)[at], &(*expected)[at], &(*expected)[at], &(*expected)[at]);
      }
      EXPECT_EQ(comparison_json(at_once.comparison(), at_once.verdict()),
                comparison_json(one_by_one.comparison(), one_by_one.verdict()));
    }
  }
}

TEST_F(Compare, WrapAroundPutsTheHighestBesideTheLowest) {
  write("got", std::string("\xff\x05", 2));
  write("expected.npy", npy_of(DType::u8, {2}, {0, 5}));
  EXPECT_EQ(isadiff("compare got expected.npy --atol 1").status, 1);
  EXPECT_EQ(isadiff("compare got expected.npy --atol 1 --wrap-around").status, 0);
}

TEST_F(Compare, ThePictureDependsOnWhereTheErrorsLie) {
  write("zero.npy", npy_of(DType::f32, {2, 2}, {0, 0, 0, 0}));
  write("first.npy", npy_of(DType::f32, {2, 2}, {1, 0, 0, 0}));
  write("last.npy", npy_of(DType::f32, {2, 2}, {0, 0, 0, 1}));
  EXPECT_EQ(shell("isadiff compare first.npy zero.npy --picture a.png; isadiff compare last.npy "
                  "zero.npy --picture b.png")
                .status,
            1);
  EXPECT_THAT(read("a.png"), testing::StartsWith("\x89PNG"));
  EXPECT_NE(read("a.png"), read("b.png"));
}

TEST_F(Compare, FilesThatDoNotCorrespondAreRefused) {
  const std::vector<double> six(6);
  write("a.npy", npy_of(DType::f32, {2, 3}, six));
  write("turned.npy", npy_of(DType::f32, {3, 2}, six));
  write("double.npy", npy_of(DType::f64, {2, 3}, six));
  write("fake.npy", std::string(24, '\0'));
  write("raw", std::string(20, '\0'));
  for (const auto& [arguments, message] : {std::pair{"a.npy turned.npy", "shapes differ"},
                                           {"a.npy double.npy", "types differ"},
                                           {"a.npy raw", "sizes differ"},
                                           {"raw raw", "give --dtype"},
                                           {"a.npy fake.npy", "not a .npy file"},
                                           {"raw raw --dtype f64", "no whole number"},
                                           {"raw raw --dtype u8 --shape 3x7", "has 21 elements"}}) {
    const Finished run = isadiff(std::string("compare ") + arguments);
    EXPECT_EQ(run.status, 2) << arguments;
    EXPECT_THAT(run.output, HasSubstr(message));
  }
  write("empty", "");
  EXPECT_EQ(isadiff("compare empty empty --dtype u8").status, 3);
}

}  // namespace
}  // namespace isadiff::test
