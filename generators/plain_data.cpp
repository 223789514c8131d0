#include "generators/plain_data.hpp"

#include "generators/conform.hpp"

namespace isadiff {
namespace {

Data make_plain_values(const Tensor& tensor, int largest, uint32_t seed) {
  // All binary post-op operands get the same values, since removing a post-op renames the others.
  for (const char letter : tensor.name.starts_with("post") ? "post" : tensor.name)
    seed = seed * 31 + letter;
  constexpr int64_t max_explicit_count = 256;
  if (tensor.count() > max_explicit_count)
    return Fill{FillKind::steps, 1, static_cast<double>(largest), 1, seed};

  // `largest` is prime, so each run of that many elements is a permutation of 1..largest. The step
  // changes between runs, so that the sequence has no period.
  std::vector<double> values(tensor.count());
  const auto draw_next = [&] { return (seed = seed * 1664525 + 1013904223) >> 16; };
  uint32_t residue = draw_next();
  uint32_t step = 1;
  for (size_t index = 0; index < values.size(); ++index) {
    if (index % largest == 0) step = 1 + draw_next() % (largest - 1);
    residue = (residue + step) % largest;
    values[index] = 1 + residue;
  }
  // A lone factor of 1 would hide whether it is applied.
  if (values.size() == 1 && values[0] == 1) values[0] = 2;
  return make_values(tensor.dtype, values);
}

}  // namespace

Case PlainData::apply(Case c, const Contract& contract) const {
  if (!all_inputs && operands.empty()) return c;
  // Smaller factors keep an 8-bit output from saturating.
  const int largest = size_of(c.tensor("dst").dtype) == 1 ? 3 : 7;
  for (Tensor& tensor : c.tensors) {
    if (c.reads(tensor) && (all_inputs || operands.contains(tensor.name)))
      tensor.data = make_plain_values(tensor, largest, seed);
  }
  conform_data(c, contract);
  if (!all_inputs) return c;
  // State that leaks between calls shows only if their data differs.
  const PlainData earlier_data{.all_inputs = true, .seed = seed + 1000};
  for (Case& call : c.earlier) call = earlier_data.apply(std::move(call), contract);
  return c;
}

}  // namespace isadiff
