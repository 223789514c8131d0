#include "harness/audit/pairing.hpp"

#include "reference/sums.hpp"

namespace isadiff {
namespace {

bool is_cut_in_two(const Layer& layer) {
  // Longer sums are cut into blocks of a fixed, even length on every tier without VNNI.
  constexpr size_t longest_halved_sum = 1535;
  const size_t length = layer.inputs() * layer.taps();
  return length > longest_uncut_sum && length <= longest_halved_sum;
}

}  // namespace

std::string_view words_for(Pairing pairing) {
  constexpr std::array<std::string_view, pairing_names.size()> words{
      "within a tap",
      "after im2col",
      "along a row of the window",
      "down the columns of the window",
      "in a sum that is cut in two",
      "with 128 added to the weights"};
  return words[static_cast<size_t>(pairing)];
}

std::vector<Pairing> pairings_of(const Layer& layer) {
  std::vector<Pairing> pairings{Pairing::channels};
  if (layer.is_depthwise()) return pairings;
  if (layer.inputs() % 2 == 1 && layer.taps() > 1)
    pairings.insert(pairings.end(), {Pairing::im2col, Pairing::rows, Pairing::columns});
  if (is_cut_in_two(layer) && (layer.inputs() * layer.taps() + 1) / 2 % 2 == 1)
    pairings.push_back(Pairing::halves);
  if (!layer.is_convolution() && layer.outputs() == 1 && layer.range().dtype() == DType::s8)
    pairings.push_back(Pairing::gemv);
  return pairings;
}

Model saturating_model(const Layer& layer, Pairing pairing) {
  constexpr std::array<Neighbours, pairing_names.size()> neighbours{
      Neighbours::in_a_tap,     Neighbours::in_a_window, Neighbours::in_a_row,
      Neighbours::down_columns, Neighbours::in_a_window, Neighbours::in_a_tap};
  return {.pair_sum = PairSum::saturates,
          .neighbours = neighbours[static_cast<size_t>(pairing)],
          .pairs_restart = pairing == Pairing::halves && is_cut_in_two(layer),
          .shifts_weights = pairing == Pairing::gemv && !layer.is_convolution() &&
                            layer.range().dtype() == DType::s8};
}

Dims places_by_tap(const Layer& layer) {
  Dims places;
  const int64_t taps = layer.taps();
  for (int64_t tap = 0; tap < taps; ++tap) {
    for (int64_t input = 0; input < layer.inputs(); ++input) places.push_back(input * taps + tap);
  }
  return places;
}

Dims paired_places(const Layer& layer, Pairing pairing) {
  return paired_terms(places_by_tap(layer), layer.inputs(),
                      layer.is_convolution() ? layer.dims.back() : 1,
                      saturating_model(layer, pairing));
}

}  // namespace isadiff
