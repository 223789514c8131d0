#include "cases/output_digest.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>

#include "cases/input_error.hpp"
#include "cases/tensor.hpp"
#include "cases/text.hpp"

namespace isadiff {
namespace {

constexpr int64_t single_cases = 512;
constexpr int64_t blocks_per_doubling = 4;

int64_t block_length(int64_t case_number) {
  if (case_number < single_cases) return 1;
  return std::bit_floor<uint64_t>(case_number) / blocks_per_doubling;
}

// With the case's number mixed in, two cases that swap their outputs change the sums.
uint32_t numbered(int64_t case_number, uint64_t hash) {
  const std::array<uint64_t, 2> words{static_cast<uint64_t>(case_number), hash};
  return checksum(std::as_bytes(std::span(words)));
}

// Solves `place * plain == weighted` modulo 2^32. The whole block, unless one place in it fits.
CaseRange locate(int64_t first, uint32_t plain, uint32_t weighted) {
  // In longer blocks, several differing cases would too often pass for one.
  constexpr int64_t longest_searched = 1 << 20;
  const int64_t length = block_length(first);
  const CaseRange whole{first, first + (length - 1)};
  if (plain == 0 || length > longest_searched) return whole;
  const int twos = std::countr_zero(plain);
  const int64_t period = int64_t{1} << (32 - twos);
  const uint32_t odd = plain >> twos;
  uint32_t inverse = odd;  // Right in three bits; each step of Newton's method doubles them.
  for (int step = 0; step < 4; ++step) inverse *= 2 - odd * inverse;
  const uint32_t place = (weighted >> twos) * inverse % period;
  const bool only_fit = place * plain == weighted && place < length && place + period >= length;
  return only_fit ? CaseRange{first + place, first + place} : whole;
}

template <class Number>
Number parse_hex(const std::string& word) {
  Number value = 0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value, 16);
  if (error != std::errc() || *end != '\0') refuse("'{:.40}' is no part of a digest", word);
  return value;
}

}  // namespace

void OutputDigest::Block::add(const Block& other) {
  cases += other.cases;
  problems += other.problems;
  outputs += other.outputs;
  weighted += other.weighted;
}

void OutputDigest::add(int64_t case_number, uint64_t problem_hash, uint64_t output_hash) {
  const int64_t place = case_number % block_length(case_number);
  const uint32_t outputs = numbered(case_number, output_hash);
  blocks_[case_number - place].add(
      {1, numbered(case_number, problem_hash), outputs, static_cast<uint32_t>(place) * outputs});
}

void OutputDigest::add(const OutputDigest& other) {
  for (const auto& [first, block] : other.blocks_) blocks_[first].add(block);
}

DigestComparison OutputDigest::compare(const OutputDigest& other) const {
  DigestComparison comparison;
  for (const auto& [first, theirs] : other.blocks_) {
    if (!blocks_.contains(first)) comparison.skipped += theirs.cases;
  }
  for (const auto& [first, ours] : blocks_) {
    const auto found = other.blocks_.find(first);
    const Block theirs = found == other.blocks_.end() ? Block() : found->second;
    if (ours.cases != theirs.cases || ours.problems != theirs.problems) {
      comparison.skipped += std::max(ours.cases, theirs.cases);
      continue;
    }
    comparison.compared += ours.cases;
    if (ours == theirs) continue;
    comparison.differing.push_back(
        locate(first, ours.outputs - theirs.outputs, ours.weighted - theirs.weighted));
  }
  return comparison;
}

std::string OutputDigest::text() const {
  std::vector<std::string> words;
  for (const auto& [first, block] : blocks_) {
    words.push_back(fmt::format("{:x}:{:x}:{:x}:{:x}:{:x}", first, block.cases, block.problems,
                                block.outputs, block.weighted));
  }
  return join(words, " ");
}

OutputDigest OutputDigest::parse(std::string_view text) {
  OutputDigest digest;
  for (const std::string& word : split(text)) {
    const std::vector<std::string> parts = split(word, ":");
    const int64_t first = parts.size() == 5 ? parse_hex<int64_t>(parts[0]) : -1;
    if (first < 0 || first % block_length(first) != 0) {
      refuse("'{:.60}' is no block of a digest", word);
    }
    const auto part = [&](size_t index) { return parse_hex<uint32_t>(parts[index]); };
    digest.blocks_[first] = {part(1), part(2), part(3), part(4)};
  }
  return digest;
}

}  // namespace isadiff
