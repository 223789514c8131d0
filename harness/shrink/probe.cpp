#include "harness/shrink/probe.hpp"

#include "harness/check/clock.hpp"

namespace isadiff {
namespace {

class CaseHasher {
 public:
  void add_case(const Case& c) {
    add_range(c.op->name);
    for (const std::vector<double>& values : c.params) add_range(values);
    for (const PostOp& post_op : c.post_ops)
      add_numbers(std::to_underlying(post_op.function), post_op.alpha, post_op.beta);
    add_numbers(c.in_place, c.threads, c.implementation_index, c.earlier.size());
    add_range(c.implementation);
    for (const Tensor& tensor : c.tensors) add_tensor(tensor);
    for (const Case& call : c.earlier) add_case(call);
  }

  uint64_t get_hash() const { return checksum(std::as_bytes(std::span(numbers_))); }

 private:
  void add_tensor(const Tensor& tensor) {
    const Layout& layout = tensor.layout;
    add_range(tensor.name);
    add_range(tensor.dims);
    add_range(layout.order);
    add_range(layout.stride_padding);
    for (const Block& block : layout.blocks) add_numbers(block.dim, block.size);
    add_numbers(std::to_underlying(tensor.dtype), layout.any, tensor.placement.at_start,
                tensor.placement.offset);
    // A case file spells out small fills as values.
    constexpr int64_t max_spelled_count = 256;
    const Fill* fill = std::get_if<Fill>(&tensor.data);
    if (fill && tensor.count() > max_spelled_count) {
      add_numbers(std::to_underlying(fill->kind), fill->low, fill->high, fill->step, fill->seed);
      add_range(fill->specials);
    } else if (tensor.has_data()) {
      add_numbers(checksum(*values_of(tensor)) >> 11);
    }
  }

  void add_numbers(auto... numbers) { (numbers_.push_back(static_cast<double>(numbers)), ...); }

  void add_range(const auto& range) {
    add_numbers(range.size());
    for (const auto number : range) add_numbers(number);
  }

  std::vector<double> numbers_;
};

}  // namespace

uint64_t hash_case(const Case& c) {
  CaseHasher hasher;
  hasher.add_case(c);
  return hasher.get_hash();
}

double estimate_probe_work(const Case& c) {
  // Generating, copying and comparing an element costs far more than a multiply-add.
  constexpr double element_cost = 64;
  return c.work() +
         element_cost * static_cast<double>(c.input_elements() + c.tensor("dst").count());
}

Probe::Probe(Run run, ProbeBudget budget)
    : run_(std::move(run)), budget_(budget), deadline_(seconds_now() + budget.seconds) {}

bool Probe::is_exhausted() const {
  return spent_cost_ >= budget_.total_cost || seconds_now() > deadline_ || interrupted();
}

ProbeResult Probe::operator()(const Case& c) {
  const uint64_t hash = hash_case(c);
  if (const auto cached = results_.find(hash); cached != results_.end()) return cached->second;
  if (is_exhausted()) return ProbeResult::unknown;
  const ProbeResult result = run_(c);
  spent_cost_ +=
      ProbeBudget::call_cost + budget_.startup_cost + estimate_probe_work(c) * budget_.slowdown;
  if (result == ProbeResult::fails) spent_cost_ += budget_.failure_cost;
  return results_[hash] = result;
}

}  // namespace isadiff
