#pragma once

#include <map>
#include <vector>

#include "cases/contract.hpp"
#include "cases/ops.hpp"
#include "generators/draw.hpp"

namespace isadiff {

enum class DataStyle : uint8_t {
  exact,      // Coarse values that sum exactly in any order; integers that cannot saturate.
  realistic,  // Full-precision floats; integers over their whole range.
  extreme,    // The ends of the range, ties, and magnitudes far apart.
  special,    // As exact or realistic; a few NaNs, infinities or denormals are added afterwards.
  sparse,     // As realistic, with few significant terms in each reduction; see sparse.hpp.
};

// How large a problem may be.
struct Budget {
  int64_t work = 0;       // Multiply-adds, or elements for an op without them.
  bool long_dim = false;  // Spend it on one dim, past the usual block sizes and index widths.
  // Put several dims past the block sizes at once. A contraction then takes `work` for the size of
  // an operand, and does many more multiply-adds.
  bool bulky = false;
};

// The sizes of a cache-block problem; see cases/block_classes.hpp.
struct BlockRequest {
  const Contract& contract;
  // Rounds 0 and 1 take the choices that show most faults, for exact and for sparse data. Later
  // rounds draw them at random.
  int round = 0;
  bool is_retry = false;  // Earlier attempts were outside the contract, so all choices may vary.
  std::map<std::string_view, int64_t> sizes{};

  int64_t get_size(std::string_view dim, int64_t default_size = 1) const {
    const auto found = sizes.find(dim);
    return found == sizes.end() ? default_size : found->second;
  }
  bool uses_random_choices() const { return round > 1 || is_retry; }
};

// What is particular to an op. Post-ops, layouts, placement, threads, earlier calls, special values
// and the kernel's contract are dealt with around it.
struct OpGenerator {
  // Sets the parameters, then adds the main operands of `types` and some optional ones.
  void (*problem)(Case& c, std::string_view types, Budget budget, Draw& draw) = nullptr;
  // Gives data to the inputs for which the op has needs of its own; fill_rest does the others.
  void (*fill)(Case& c, DataStyle style, Draw& draw) = nullptr;
  // As `problem`, with the sizes of `request`.
  void (*draw_block_problem)(Case& c, std::string_view types, const BlockRequest& request,
                             Draw& draw) = nullptr;
  // Turns realistic data into sparse data. Null for an op without a reduction.
  void (*sparsify)(Case& c, Draw& draw) = nullptr;
  // Sets of layouts that libraries have fast paths for, such as "src=axb dst=axb weights=any".
  // Row-major and random ones are always tried too. Tags that do not fit the rank are passed over.
  std::vector<std::string_view> usual_layouts{};
  // Of a campaign's cases: more for an op with more code paths.
  int share = 1;
  // Whether other layouts mostly fall to a library's slow, general code.
  bool needs_usual_layouts = true;
};

#define ISADIFF_DECLARE(name) OpGenerator name##_generator();
ISADIFF_OPS(ISADIFF_DECLARE)
#undef ISADIFF_DECLARE

const OpGenerator& generator_of(const Op& op);

}  // namespace isadiff
