// From what is known of each two lanes, the sets of lanes that agree bit for bit.
#pragma once

#include <tuple>

#include "cases/result.hpp"

namespace isadiff {

class LanePairs {
 public:
  // Lanes go by their names. Two that have differed once differ for good.
  void add(const std::string& target, const std::string& op, const std::string& a,
           const std::string& b, bool differ);
  void add(const Agreement& agreement);

  // For every lane that checked something. Lanes that were never compared do not agree.
  std::vector<Agreement> agreements(const std::vector<Cell>& cells) const;

 private:
  std::map<std::tuple<std::string, std::string, std::string, std::string>, bool> differ_;
};

}  // namespace isadiff
