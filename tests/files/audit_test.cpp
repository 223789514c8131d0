#include <gmock/gmock.h>
#include <google/protobuf/text_format.h>
#include <onnx/onnx_pb.h>

#include "cases/files.hpp"
#include "cases/npy.hpp"
#include "generators/draw.hpp"
#include "harness/audit/witness.hpp"
#include "reference/reference.hpp"
#include "support/program.hpp"

namespace isadiff::test {
namespace {

using testing::HasSubstr;

onnx::ModelProto example_model() {
  onnx::ModelProto model;
  EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(
      read_file(ISADIFF_SOURCE_DIR "/tests/files/model.textproto", max_json_bytes), &model));
  return model;
}

std::string int8_npy(const Dims& dims, const std::vector<double>& numbers,
                     DType dtype = DType::s8) {
  return npy_content(dtype, dims, *make_values(dtype, numbers));
}

double saturation_loss(const Case& c, const Model& model) {
  return load(DType::s32, compute_reference(c)[0].value.data(), 0) -
         load(DType::s32, compute_reference(c, model)[0].value.data(), 0);
}

TEST(Risk, IsTheMostThatAnyInputLosesAndTheWitnessLosesIt) {
  Draw draw{rc::Random(1)};
  int at_risk = 0;
  for (int round = 0; round < 200; ++round) {
    Layer layer{.dims = draw.pick(
                    {Dims{1, 2, 1, 2}, Dims{1, 3, 1, 2}, Dims{1, 1, 2, 3}, Dims{1, 1, 3, 2}})};
    const int64_t count = element_count(layer.dims);
    layer.weights = make_values({FillKind::steps, -128, 127, 1, draw.seed()}, DType::s8, count);
    layer.activations = ActivationRange{0, static_cast<int>(draw.between(120, 255))};
    const Pairing pairing =
        draw.pick({Pairing::channels, Pairing::im2col, Pairing::rows, Pairing::columns});
    const Risk risk = assess(layer, pairing, 1);

    // The loss is convex in the input, so it is largest at a corner.
    double most = 0;
    Case c = layer_case(layer, DType::u8, layer.dims);
    for (int corner = 0; corner < 1 << count; ++corner) {
      std::vector<double> inputs;
      for (int bit = 0; bit < count; ++bit)
        inputs.push_back((corner >> bit & 1) * layer.range().high);
      c.tensor("src").data = make_values(DType::u8, inputs);
      most = std::max(most, std::abs(saturation_loss(c, saturating_model(layer, pairing))));
    }
    ASSERT_EQ(std::abs(risk.worst_error), most);
    if (risk.is_safe()) continue;
    ++at_risk;
    EXPECT_EQ(saturation_loss(witness_of(layer, risk), {.pair_sum = PairSum::saturates}),
              risk.worst_error);
    layer.activations->high = risk.safe_activation;
    EXPECT_TRUE(assess(layer, pairing, 1).is_safe());
    ++layer.activations->high;
    EXPECT_FALSE(assess(layer, pairing, 1).is_safe());
  }
  EXPECT_GT(at_risk, 10);
}

using Audit = ProgramTest;

TEST_F(Audit, TheBoundaryIsExactInBothDirections) {
  for (const auto& [first, second, status] : {std::tuple{64.0, 64.0, 0},
                                              {64.0, 65.0, 1},
                                              {-64.0, -64.0, 0},
                                              {-64.0, -65.0, 1},
                                              {127.0, -128.0, 0}}) {
    write("w.npy", int8_npy({1, 2}, {first, second}));
    EXPECT_EQ(isadiff("audit w.npy").status, status) << first << " " << second;
  }
  write("w.npy", int8_npy({1, 2}, {-128, -128}));
  EXPECT_EQ(isadiff("audit w.npy --activations 0..128").status, 0);
  EXPECT_EQ(isadiff("audit w.npy --activations 0..129").status, 1);
  EXPECT_EQ(isadiff("audit w.npy --layout io").status, 0);
}

// Its large weights are neighbours only if pairs start afresh after the first 129.
std::vector<double> filter_with_pair_after_cut() {
  std::vector<double> weights(258);
  weights[129] = weights[130] = 100;
  return weights;
}

TEST(Risk, AdviceHoldsUnderEveryPairing) {
  std::vector<double> weights = filter_with_pair_after_cut();
  weights[0] = weights[1] = 70;
  const Layer layer{.dims = {1, 258}, .weights = *make_values(DType::s8, weights)};
  const Risk risk = assess(layer, std::nullopt, 1);
  EXPECT_EQ(risk.pairing, Pairing::channels);
  EXPECT_EQ(risk.safe_activation, INT16_MAX / 200);
  EXPECT_EQ(risk.largest_pair, 200);
}

TEST(Risk, AWitnessOfACutSumIsNoMatrixVectorProduct) {
  const Layer layer{.dims = {1, 258},
                    .weights = *make_values(DType::s8, filter_with_pair_after_cut())};
  EXPECT_EQ(witness_of(layer, assess(layer, std::nullopt, 1)).size("n"), 2);
}

TEST_F(Audit, PairsThatRestartHalfwayAlongALongSumAreARisk) {
  write("w.npy", int8_npy({1, 258}, filter_with_pair_after_cut()));
  write("x.npy", int8_npy({1, 258}, std::vector<double>(258, 255), DType::u8));
  EXPECT_EQ(isadiff("audit w.npy --pairing im2col").status, 0);
  const Finished run = isadiff("audit w.npy --sample x.npy --out witness");
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.output, HasSubstr("[0,129] [0,130]: 255*100 + 255*100"));
  EXPECT_THAT(run.output, HasSubstr("on the sample: 1 of 1"));

  if (!can_run("onednn", "avx2")) GTEST_SKIP() << "needs oneDNN";
  EXPECT_EQ(isadiff("replay witness --target onednn --tier avx2 --out out").status, 1);
  EXPECT_EQ(report("out").at("findings")[0].at("verdict").text(), "overflow");
}

TEST_F(Audit, EachWayToPairTheTapsOfAWindowIsARisk) {
  for (const auto& [weights, words] :
       {std::pair{std::vector<double>{0, 0, 99, 99, 0, 0}, "after im2col"},
        {{0, 0, 0, 99, 99, 0}, "along a row"},
        {{0, 0, 99, 0, 0, 99}, "down the columns"}}) {
    write("w.npy", int8_npy({1, 1, 2, 3}, weights));
    const Finished run = isadiff("audit w.npy");
    EXPECT_EQ(run.status, 1);
    EXPECT_THAT(run.output, HasSubstr(words));
  }
}

TEST(Risk, ASingleOutputWithSignedActivationsHasItsWeightsShifted) {
  Layer layer{.dims = {1, 2},
              .weights = *make_values(DType::s8, std::array{10.0, 10.0}),
              .activations = signed_activations};
  const Risk risk = assess(layer, std::nullopt, 1);
  EXPECT_EQ(risk.worst_error, -128 * 276 + 32768);
  EXPECT_EQ(saturation_loss(witness_of(layer, risk), saturating_model(layer, Pairing::gemv)),
            risk.worst_error);
  layer.activations = {-64, 63};
  EXPECT_TRUE(assess(layer, std::nullopt, 1).is_safe());
}

TEST_F(Audit, ASafetensorThatCannotBeJudgedIsNamedAndIsNoPass) {
  for (const std::string form :
       {R"("U8", "shape": [2, 2])", R"("I32", "shape": [1, 1])", R"("I8", "shape": [4])"}) {
    const std::string header =
        R"({"a": {"dtype": "I8", "shape": [1, 2], "data_offsets": [0, 2]}, "b": {"dtype": )" +
        form + R"(, "data_offsets": [2, 6]}})";
    write("m.safetensors",
          static_cast<char>(header.size()) + std::string(7, '\0') + header + "11dddd");
    const Finished run = isadiff("audit m.safetensors");
    EXPECT_EQ(run.status, 3) << form;
    EXPECT_THAT(run.output, HasSubstr("unchecked b: "));
    EXPECT_THAT(run.output, HasSubstr("1 safe, 1 unchecked: the model is not shown to be safe"));
  }
}

TEST_F(Audit, ASampleGivesTheShareOfOutputsThatAreHit) {
  write("w.npy", int8_npy({4, 4, 1, 1},
                          {-52, 95, -57, 96, 98, 99, -1, 26, -123, -2, -8, 80, -4, 62, 63, 3}));
  write("x.npy", int8_npy({1, 4, 1, 1}, {237, 242, 67, 13}, DType::u8));
  const Finished run = isadiff("audit w.npy --sample x.npy");
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.output, HasSubstr("255*98 + 255*99 = 50235 saturates to 32767"));
  EXPECT_THAT(run.output,
              HasSubstr("on the sample: 1 of 4 (25%), by up to " + std::to_string(47455 - 33038)));
}

TEST_F(Audit, SafetensorsAreReadAndTheirTruncationsRefused) {
  const std::string header =
      R"({"__metadata__": {}, "Up.weight": {"dtype": "I8", "shape": [1, 2], "data_offsets": [0, 2]},)"
      R"("up.scale": {"dtype": "F32", "shape": [], "data_offsets": [2, 6]}})";
  const std::string file =
      static_cast<char>(header.size()) + std::string(7, '\0') + header + "dd1234";
  write("m.safetensors", file);
  EXPECT_THAT(isadiff("audit m.safetensors").output, HasSubstr("OVERFLOW  Up.weight  1x2"));
  for (const size_t length : {size_t{3}, size_t{40}, file.size() - 1}) {
    write("m.safetensors", file.substr(0, length));
    EXPECT_EQ(isadiff("audit m.safetensors").status, 2);
  }
}

TEST_F(Audit, EveryFormOfOnnxLayerGetsItsVerdictAndEveryWitnessFailsOnOneDnn) {
  write("m.onnx", example_model().SerializeAsString());
  const std::vector<JsonField> layers =
      JsonField::parse(isadiff("audit m.onnx --json").output).at("layers").items();
  EXPECT_EQ(layers.size(), 19);
  for (const JsonField& layer : layers)
    EXPECT_THAT(layer.at("name").text(), testing::StartsWith(layer.at("verdict").text()));

  if (!can_run("onednn", "avx2")) GTEST_SKIP() << "needs oneDNN";
  for (const JsonField& layer : layers) {
    if (!layer.find("witness")) continue;
    EXPECT_EQ(isadiff("replay --target onednn --tier avx2 --no-shrink --out out " +
                      layer.at("witness").text())
                  .status,
              1);
    EXPECT_EQ(report("out").at("findings")[0].at("verdict").text(), layer.at("verdict").text())
        << layer.at("name").text();
  }
}

TEST_F(Audit, AnOnnxNodeThatFeedsItselfIsNoEndlessTrail) {
  for (int input = 0; input < 3; ++input) {
    for (const char* op : {"QuantizeLinear", "DequantizeLinear"}) {
      onnx::ModelProto model = example_model();
      for (onnx::NodeProto& node : *model.mutable_graph()->mutable_node()) {
        if (node.op_type() == op) node.set_input(input, node.output(0));
      }
      write("m.onnx", model.SerializeAsString());
      EXPECT_EQ(isadiff("audit m.onnx").status, 1) << op << " input " << input;
    }
  }
}

TEST_F(Audit, OnnxDataMayLieBesideTheModelButNotOutsideItsFolder) {
  for (const auto& [location, status] : {std::pair{"data", 1}, {"../data", 2}}) {
    onnx::ModelProto model = example_model();
    onnx::TensorProto& filters = *model.mutable_graph()->mutable_initializer(3);
    filters.clear_int32_data();
    filters.set_data_location(onnx::TensorProto::EXTERNAL);
    filters.add_external_data()->set_key("location");
    filters.mutable_external_data(0)->set_value(location);
    write("model/m.onnx", model.SerializeAsString());
    write(std::string("model/") + location, "dddd");
    EXPECT_EQ(isadiff("audit model/m.onnx").status, status);
  }
  write("cut.onnx", example_model().SerializeAsString().substr(0, 500));
  EXPECT_EQ(isadiff("audit cut.onnx").status, 2);
}

}  // namespace
}  // namespace isadiff::test
