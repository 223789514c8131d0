// Assigns cache-block cases (see cases/block_classes.hpp) to fixed case indices of a run.
#pragma once

#include <optional>

#include "cases/block_classes.hpp"
#include "generators/generate.hpp"

namespace isadiff {

// Emulated backends run cache-block cases with each large dim divided by this.
inline constexpr int64_t emulator_size_divisor = 4;

struct BlockCase {
  Case c;
  bool is_full_size;
};

// The first pass has each block class for each contract and source type: with exact data, with
// sparse data, and scaled down for emulators. It ends before index 2000 for one contract, and
// before index 10000 for many. Afterwards a cache-block case is rare.
class BlockSchedule {
 public:
  explicit BlockSchedule(const CaseGenerator& generator);

  // A function of its arguments and the generator's alone. Thread-safe. Returns nothing at an index
  // that belongs to the generator, or if the contract admits no such case.
  std::optional<BlockCase> make_case(uint64_t seed, uint64_t index) const;

 private:
  struct Slot {
    const Contract* contract;
    std::vector<std::string_view> types;  // With one source type.
    const BlockClass* block_class;
    int round;
    bool is_full_size;
    bool uses_first_types;  // Else any of `types`.
    bool has_several_rounds = false;
  };

  void add_slots(const Contract& contract, const std::vector<std::string_view>& all_types);
  std::optional<Slot> find_slot(uint64_t index, Draw& draw) const;

  std::vector<Slot> slots_;
  uint64_t period_ = 1;
};

}  // namespace isadiff
