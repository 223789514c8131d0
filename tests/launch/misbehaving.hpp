// A worker for misbehaving_plugin.cpp.
#pragma once

#include <gmock/gmock.h>

#include <algorithm>
#include <cstring>
#include <numeric>

#include "cases/ops.hpp"
#include "harness/launch/launchers.hpp"

namespace isadiff::test {

inline const std::string misbehaving_target = "plugin:" PLUGIN_FOLDER "/misbehaving.so";

// src and dst each have `rows` rows of 2, and src counts up from 1.
inline Case copying_case(int rows = 2) {
  Case c(find_op("gemm"));
  c.set("m", rows);
  c.set("n", 2);
  c.set("k", 2);
  c.add_main_operands("f32");
  for (const char* name : {"src", "weights"}) {
    std::vector<double> numbers(c.tensor(name).count());
    std::iota(numbers.begin(), numbers.end(), 1);
    c.tensor(name).data = make_values(DType::f32, numbers);
  }
  return c;
}

inline std::vector<float> dst_of(const Reply& reply) {
  if (reply.outputs.empty()) return {};
  std::vector<float> values(reply.outputs[0].size() / sizeof(float));
  std::memcpy(values.data(), reply.outputs[0].data(), reply.outputs[0].size());
  return values;
}

// "memory: read past src", or "" without a fault.
inline std::string summary_of(const Reply& reply) {
  return reply.fault ? std::string(name_of(reply.fault->verdict)) + ": " + reply.fault->symptom
                     : "";
}

struct Misbehaving {
  Misbehaving(Launchers& launchers, Tier tier, const std::string& name = misbehaving_target)
      : target(load_target(name)),
        tier(tier),
        worker(launchers.start(target, {name, tier, "", "", ""})),
        library(worker->library()) {}

  const Kernel* kernel(std::string_view name) const {
    const auto found = std::ranges::find_if(target.kernels, [&](const Kernel& kernel) {
      return kernel.name == name && kernel.tier == tier;
    });
    return &target.kernels.at(found - target.kernels.begin());
  }

  Reply run(std::string_view name, const Case& c = copying_case(), bool fresh = false) const {
    const Problem problem(c);
    const Request request{&problem, kernel(name), 10, fresh};
    return worker->run({&request, 1}).at(0);
  }

  Target target;
  Tier tier;
  std::unique_ptr<Worker> worker;
  std::string library;
};

}  // namespace isadiff::test
