#include "harness/audit/layer_report.hpp"

#include <algorithm>
#include <cmath>

#include "cases/input_error.hpp"
#include "cases/json_field.hpp"
#include "cases/text.hpp"
#include "reports/printable.hpp"

namespace isadiff {
namespace {

int highest_unsigned(const Layer& layer) { return layer.range().high + layer.range().shift(); }

std::string index_text(const Layer& layer, int64_t at) {
  return "[" + join(unflatten(at, layer.dims), ",") + "]";
}

std::string share_text(int64_t part, int64_t whole) {
  return fmt::format("{} of {} ({:.3g}%)", part, whole, whole == 0 ? 0 : 100.0 * part / whole);
}

std::string why_safe(const Layer& layer, const Risk& risk) {
  if (layer.float_activations) return "its activations are floats";
  if (risk.pairs == 0)
    return layer.is_depthwise() ? "depthwise, so no weights are paired" : "no weights are paired";
  return fmt::format("none of {} pairs can overflow", risk.pairs);
}

std::string overflow_lines(const Layer& layer, const Risk& risk) {
  const int shift = layer.range().shift();
  const int highest = highest_unsigned(layer);
  std::string text = fmt::format(
      "  pairs that can overflow{}: {}, in {} of {} outputs\n",
      risk.pairing == Pairing::channels ? "" : fmt::format(" {}", words_for(risk.pairing)),
      share_text(risk.pairs_at_risk, risk.pairs), risk.outputs_at_risk, layer.outputs());
  for (const WeightPair& pair : risk.worst_pairs) {
    const int saturated = std::clamp<int>(pair.sum, INT16_MIN, INT16_MAX);
    text += fmt::format("    {} {}: {}*{} + {}*{} = {} saturates to {}, off by {}\n",
                        index_text(layer, pair.at[0]), index_text(layer, pair.at[1]),
                        pair.activation, pair.weights[0], pair.activation, pair.weights[1],
                        pair.sum, saturated, std::abs(pair.sum - saturated));
  }
  if (shift != 0 && risk.pairing != Pairing::gemv)
    text += "    (kernels add 128 to signed activations)\n";
  text += fmt::format("  the sum for output {} can be off by {}\n", risk.worst_output,
                      std::abs(risk.worst_error));
  if (shift != 0 && std::ranges::contains(risk.overflowing, Pairing::gemv))
    return text + "  avoid it with both weights and activations in -64..63\n";
  // Rounding the scaled weights may add 1 to a pair.
  const int allowed_pair = INT16_MAX / highest - 1;
  return text + fmt::format(
                    "  avoid it with weights in -64..63 (reduce_range), or these weights times "
                    "{:.2f}, or activations in {}..{}\n",
                    std::floor(100.0 * allowed_pair / risk.largest_pair) / 100, -shift,
                    risk.safe_activation - shift);
}

}  // namespace

std::string_view LayerReport::verdict() const {
  if (!layer.unchecked.empty()) return "unchecked";
  return risk.is_safe() ? "safe" : risk.overflows() ? "overflow" : "halved-weights";
}

std::string LayerReport::text() const {
  std::string word(verdict());
  if (!risk.is_safe())
    std::ranges::transform(word, word.begin(), [](char letter) { return std::toupper(letter); });
  std::string text = fmt::format("{:9} {}", word, printable(layer.name));
  if (!layer.unchecked.empty()) return text + ": " + printable(layer.unchecked) + "\n";
  text += "  " + join(layer.dims, "x");
  if (!layer.float_activations)
    text += fmt::format("  activations {}..{}", layer.range().low, layer.range().high);
  text += risk.is_safe() ? ": " + why_safe(layer, risk) + "\n" : "\n";
  if (risk.overflows()) text += overflow_lines(layer, risk);
  if (risk.odd_weights > 0) {
    text += fmt::format(
        "  with signed activations oneDNN halves a convolution's weights, which changes the odd "
        "ones by 1: {}\n"
        "  avoid that with u8 activations, or even weights\n",
        share_text(risk.odd_weights, layer.weights.size()));
  }
  if (sample) {
    text += fmt::format("  outputs affected on the sample: {}",
                        share_text(sample->affected, sample->outputs));
    text += sample->affected > 0 ? fmt::format(", by up to {}\n", sample->largest_error) : "\n";
  }
  if (!witness.empty())
    text += fmt::format("  witness: isadiff replay {} --target onednn\n",
                        printable(shell_word(witness)));
  return text;
}

std::string LayerReport::json() const {
  std::string text =
      fmt::format(R"({{"name": {}, "verdict": "{}")", json_string(layer.name), verdict());
  if (!layer.unchecked.empty())
    return text + fmt::format(R"(, "reason": {}}})", json_string(layer.unchecked));
  std::vector<std::string> pairs;
  for (const WeightPair& pair : risk.worst_pairs) {
    pairs.push_back(fmt::format(R"({{"at": [{}, {}], "weights": [{}, {}], "sum": {}}})",
                                index_text(layer, pair.at[0]), index_text(layer, pair.at[1]),
                                pair.weights[0], pair.weights[1], pair.sum));
  }
  text += fmt::format(
      R"(, "dims": [{}], "activations": [{}, {}], "pairing": "{}", "pairs": {}, "pairs_at_risk": {}, )"
      R"("outputs_at_risk": {}, "worst_error": {}, "safe_activation": {}, "odd_weights": {}, "worst_pairs": [{}])",
      join(layer.dims, ", "), layer.range().low, layer.range().high,
      pairing_names[static_cast<size_t>(risk.pairing)], risk.pairs, risk.pairs_at_risk,
      risk.outputs_at_risk, std::abs(risk.worst_error),
      std::min(risk.safe_activation - layer.range().shift(), layer.range().high), risk.odd_weights,
      join(pairs, ", "));
  if (sample) {
    text += fmt::format(R"(, "sample": {{"outputs": {}, "affected": {}, "largest_error": {}}})",
                        sample->outputs, sample->affected, sample->largest_error);
  }
  if (!witness.empty()) text += fmt::format(R"(, "witness": {})", json_string(witness));
  return text + "}";
}

}  // namespace isadiff
