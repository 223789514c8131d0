#pragma once

#include <deque>

#include "cases/contract.hpp"

namespace isadiff {

// A job's latest cases, for a failure that turns out to need an earlier call.
class History {
 public:
  void add(const Case& c, double cost) {
    constexpr size_t most_cases = 256;
    constexpr double most_cost = 1 << 26;
    cases_.emplace_back(std::make_shared<const Case>(c), cost);
    cost_ += cost;
    while (cases_.size() > most_cases || (cost_ > most_cost && cases_.size() > 1)) {
      cost_ -= cases_.front().second;
      keep_if_small(std::move(cases_.front().first));
      cases_.pop_front();
    }
  }

  // Oldest first. A kernel's cache can outlast the latest calls, so older ones with the sizes of
  // `failing` are among them.
  std::vector<Case> taken_by(const Contract& contract, const Case& failing) const {
    std::vector<Case> taken;
    for (const SharedCase& c : older_) {
      if (same_sizes(*c, failing) && !contract.objection(*c)) taken.push_back(*c);
    }
    for (const auto& [c, cost] : cases_) {
      if (!contract.objection(*c)) taken.push_back(*c);
    }
    return taken;
  }

 private:
  using SharedCase = std::shared_ptr<const Case>;  // A failure keeps a copy of the history.

  static bool same_sizes(const Case& a, const Case& b) {
    if (a.op != b.op) return false;
    for (size_t index = 0; index < a.params.size(); ++index) {
      if (!a.op->params[index].optional && a.params[index] != b.params[index]) return false;
    }
    return true;
  }

  void keep_if_small(SharedCase c) {
    constexpr size_t most_cases = 4096;
    for (const Tensor& tensor : c->tensors) {
      if (std::holds_alternative<Values>(tensor.data)) return;
    }
    older_.push_back(std::move(c));
    if (older_.size() > most_cases) older_.pop_front();
  }

  std::deque<SharedCase> older_;
  std::deque<std::pair<SharedCase, double>> cases_;
  double cost_ = 0;
};

}  // namespace isadiff
