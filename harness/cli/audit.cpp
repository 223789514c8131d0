#include <algorithm>
#include <map>

#include "cases/case_file.hpp"
#include "cases/input_error.hpp"
#include "cases/text.hpp"
#include "harness/audit/layer_report.hpp"
#include "harness/audit/model_file.hpp"
#include "harness/audit/witness.hpp"
#include "harness/cli/commands.hpp"
#include "reports/printable.hpp"

namespace isadiff {
namespace {

constexpr int64_t default_pairs_listed = 3;

struct AuditRequest {
  std::string file;
  std::string order = "oix";
  std::optional<ActivationRange> activations;
  std::optional<Pairing> pairing;
  std::optional<int64_t> groups;
  std::optional<int64_t> pairs_listed;
  std::vector<std::string> samples;
  std::string out = "isadiff-out";
  bool json = false;
};

std::map<std::string, std::string> samples_by_layer(const AuditRequest& request) {
  std::map<std::string, std::string> samples;
  if (request.samples.empty()) return samples;
  std::vector<std::string> names;
  read_layers(request.file, request.order,
              [&](const Layer& layer) { names.push_back(layer.name); });
  for (const std::string& word : request.samples) {
    const size_t equals = std::filesystem::exists(word) ? std::string::npos : word.find('=');
    const std::string name = equals != std::string::npos ? word.substr(0, equals)
                             : names.size() == 1         ? names[0]
                                                         : "";
    if (!std::ranges::contains(names, name)) {
      refuse("--sample {}: write LAYER=FILE, with a layer from: {:.500}", word, join(names, " "));
    }
    samples[name] = word.substr(equals + 1);
  }
  return samples;
}

std::string assumptions(const AuditRequest& request, bool order_assumed) {
  std::string text = fmt::format(
      "Assumed: kernels without VNNI add the products of input channels (0,1), (2,3)... in 16 "
      "bits,\n  {}.\n",
      request.pairing ? words_for(*request.pairing)
                      : "in any of the orders that oneDNN uses; --pairing picks one");
  if (order_assumed) {
    text += fmt::format(
        "Assumed: weights are stored as {} (o outputs, i inputs, x kernel); --layout changes "
        "that.\n",
        request.order);
  }
  return text + "Shapes and indices are (output, input, kernel...).\n";
}

int audit(const AuditRequest& request) {
  const std::map<std::string, std::string> samples = samples_by_layer(request);
  std::map<std::string_view, int64_t> counts;
  std::vector<std::string> reports;
  const bool order_assumed = read_layers(request.file, request.order, [&](Layer layer) {
    if (request.activations) layer.activations = request.activations;
    if (!layer.groups) layer.groups = request.groups;
    LayerReport report{layer};
    std::optional<ActivationSample> sample;
    if (samples.contains(layer.name) && !layer.weights.empty() && !layer.float_activations)
      sample.emplace(samples.at(layer.name), layer);
    report.risk =
        assess(layer, request.pairing, request.pairs_listed.value_or(default_pairs_listed));
    if (sample) report.sample = sample->effect(layer, report.risk);
    if (!report.risk.is_safe())
      report.witness = save_case(witness_of(layer, report.risk), request.out).string();
    ++counts[report.verdict()];
    reports.push_back(request.json ? report.json() : report.text());
  });
  const int64_t at_risk = counts["overflow"] + counts["halved-weights"];
  const int status = at_risk > 0 ? 1 : counts["unchecked"] > 0 || reports.empty() ? 3 : 0;
  if (request.json) {
    fmt::print("{{\"format\": 1, \"layers\": [\n{}\n]}}\n", join(reports, ",\n"));
  } else if (reports.empty()) {
    fmt::print("{} has no int8 layers, so nothing was checked\n", printable(request.file));
  } else {
    fmt::print("{}\n{}\n{} at risk, {} safe, {} unchecked: {}\n",
               assumptions(request, order_assumed), join(reports, ""), at_risk, counts["safe"],
               counts["unchecked"],
               status == 0   ? "the model is safe without VNNI"
               : status == 1 ? "the model is not safe without VNNI"
                             : "the model is not shown to be safe");
  }
  return status;
}

}  // namespace

Action declare_audit(Options& options) {
  const auto request = std::make_shared<AuditRequest>();
  options.text("MODEL", "FILE", request->file, "int8 weights in a .npy, safetensors or ONNX file");
  options.custom(
      "--activations", "RANGE",
      [=](const std::string& text) { request->activations = parse_activation_range(text); },
      "u8, s8 or a range such as 0..127 (default: the model's, or else u8)");
  options.custom(
      "--layout", "ORDER",
      [=](const std::string& text) { request->order = parse_weight_order(text); },
      "The dims of weights outside ONNX: oihw (default), ohwi, hwio, oi or io");
  options.integer("--groups", request->groups, 1, INT32_MAX,
                  "Of convolutions outside ONNX (default: depthwise if filters have one channel)");
  options.custom(
      "--pairing", "NAME",
      [=](const std::string& text) {
        request->pairing = static_cast<Pairing>(index_of_name("pairing", text, pairing_names));
      },
      "channels, im2col, rows, columns, halves or gemv (default: safe only if safe under all)");
  options.texts("--sample", "[LAYER=]FILE", request->samples,
                "Real activations of a layer, as .npy");
  options.integer("--report-limit", request->pairs_listed, 1, 10'000,
                  "Pairs to list for each layer (default 3)");
  options.text("--out", "DIR", request->out, "Where witness cases go (default isadiff-out)");
  options.flag("--json", request->json, "Print JSON");
  return [request] { return audit(*request); };
}

}  // namespace isadiff
