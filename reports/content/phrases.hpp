// Numbers, lanes and verdicts in words.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "cases/result.hpp"
#include "reports/content/document.hpp"

namespace isadiff {

// "1 case", "2 cases".
std::string counted(int64_t count, std::string_view noun);

// Three significant digits.
std::string percent(double fraction);

// "a", "a and b", "a, b and c"; past `limit` words, "a, b and 7 more".
std::string listed(std::span<const std::string> words, size_t limit = SIZE_MAX);

// Each word once, in the order of first use.
std::vector<std::string> distinct(const std::vector<std::string>& words);

// "avx2", or "amx (bochs)" for a lane that is not native.
std::string lane_label(const Lane& lane);

// "sse41 avx2". A target other than `implied_target` is named: "avx2; builtin sse41 avx2".
std::string lanes_text(std::span<const Lane> lanes, std::string_view implied_target = "");

// In capitals if it fails the run.
Phrase verdict_phrase(Verdict verdict, bool fails);

// Items with the same key, with the groups in the order of their first items.
template <class Item, class KeyOf>
std::vector<std::vector<Item>> grouped(const std::vector<Item>& items, const KeyOf& key_of) {
  std::vector<std::vector<Item>> groups;
  std::map<std::string, size_t> positions;
  for (const Item& item : items) {
    const auto [position, is_new] = positions.try_emplace(key_of(item), groups.size());
    if (is_new) groups.emplace_back();
    groups[position->second].push_back(item);
  }
  return groups;
}

}  // namespace isadiff
