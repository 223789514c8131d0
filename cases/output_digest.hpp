// A record of the bits that a lane gave for numbered cases, a few kilobytes for any number of them.
// Each of the first 512 cases has a block of its own, and each later doubling has four blocks. A
// block holds sums, so neither the order of the cases nor their split into shards changes it.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace isadiff {

// From `first` to `last`, both included.
struct CaseRange {
  int64_t first = 0;
  int64_t last = 0;
  bool operator==(const CaseRange&) const = default;
};

struct DigestComparison {
  int64_t compared = 0;  // Cases in blocks for which both sides ran the same cases.
  int64_t skipped = 0;   // At least so many others were run by one side or both.
  // In order. A range longer than one case holds several that differ.
  std::vector<CaseRange> differing;
};

class OutputDigest {
 public:
  // Each case is added once. The hashes are of the problem and of its outputs.
  void add(int64_t case_number, uint64_t problem_hash, uint64_t output_hash);
  // `other` holds other cases.
  void add(const OutputDigest& other);

  DigestComparison compare(const OutputDigest& other) const;

  bool empty() const { return blocks_.empty(); }
  bool operator==(const OutputDigest&) const = default;

  std::string text() const;
  static OutputDigest parse(std::string_view text);

 private:
  struct Block {
    uint32_t cases = 0;
    uint32_t problems = 0;
    uint32_t outputs = 0;
    // Outputs times their case's place in the block. When one case differs, this sum and the plain
    // one differ in the ratio of that place, which names the case.
    uint32_t weighted = 0;

    void add(const Block& other);
    bool operator==(const Block&) const = default;
  };

  std::map<int64_t, Block> blocks_;  // By first case.
};

}  // namespace isadiff
