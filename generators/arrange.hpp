// Draws where a case's operands lie in memory: layouts, placement and sharing.
#pragma once

#include "cases/contract.hpp"
#include "generators/draw.hpp"

namespace isadiff {

// A library runs unusual problems in plain loops, which are slow and have no paths that only large
// cases take. So those are better spent on its usual layouts and its own pick of implementation.
bool fallback_is_slow(const Case& c, const Contract& contract);

// Each applies as far as the contract allows.
enum class LayoutChoice : uint8_t {
  random,
  row_major,
  first_usual,  // The first of OpGenerator::usual_layouts.
  fast_path,    // Row-major or usual, without variation.
  permuted,     // For every operand, and mostly padded too.
};

void arrange_operands(Case& c, const Contract& contract, Draw& draw,
                      LayoutChoice choice = LayoutChoice::random);

// Pads the rows of one operand so that its last lies over 2 GiB from its first, if the contract
// lets.
void spread_past_2_gib(Case& c, const Contract& contract, Draw& draw);

}  // namespace isadiff
