#pragma once

#include <deque>

#include "generators/generate.hpp"

namespace isadiff::test {

// Small cases of one op, or of all, with every option.
inline CaseGenerator any_case(std::string_view op = "",
                              const std::vector<std::string>& types = {}) {
  static std::deque<Contract> widest;
  std::vector<const Contract*> contracts;
  for (const Op* candidate : all_ops()) {
    if (op.empty() || op == candidate->name)
      contracts.push_back(&widest.emplace_back(Contract::widest(*candidate)));
  }
  return {contracts, types, Scale::small};
}

// A row-major gemm with n = 1.
inline Case dot_product(std::string_view types, const std::vector<double>& src,
                        const std::vector<double>& weights) {
  Case c(gemm_op());
  c.set("k", weights.size());
  c.set("m", src.size() / weights.size());
  c.add_main_operands(types);
  c.tensor("src").data = make_values(c.tensor("src").dtype, src);
  c.tensor("weights").data = make_values(c.tensor("weights").dtype, weights);
  return c;
}

}  // namespace isadiff::test
