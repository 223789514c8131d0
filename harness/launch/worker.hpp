// The harness's end of a worker: a process that runs the kernels of one lane.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cases/verdict.hpp"
#include "harness/launch/problem.hpp"
#include "harness/launch/target.hpp"
#include "harness/process/unavailable.hpp"
#include "harness/worker/trace.hpp"

namespace isadiff {

namespace posix {
class SharedMemory;
}

struct Request {
  const Problem* problem = nullptr;
  const Kernel* kernel = nullptr;
  double timeout = 10;  // Seconds, as on a native lane; the launcher scales it.
  bool fresh = false;   // Run it in a process that has made no call yet.
  int repeats = 0;      // Further calls on the same operands, to time it. They share the time-out.
  bool traced = false;
};

// Something other than a wrong value: memory, abi, crash, timeout, error, unsupported or not_run.
struct Fault {
  Verdict verdict = Verdict::error;
  std::string symptom;  // The same for every hit of one bug: "read past src", "SIGILL".
  std::string detail;   // A sentence about this hit, with offsets, registers or instruction bytes.
  std::string place;    // The instruction, as "library+0xoffset"; "" in generated code.
};

struct Reply {
  std::string implementation;
  std::optional<Fault> fault;
  // The image of each output, in the order of Case::tensors. Empty unless the kernel returned,
  // which it may do after a `memory` or `abi` fault.
  std::vector<std::span<const std::byte>> outputs;
  double seconds = 0;                    // The least CPU time of the repeats.
  std::shared_ptr<const Trace> trace{};  // For a traced request.
  // For a fresh request: the kernel has generated code that the emulator gets wrong.
  bool misread_code = false;
  bool lacks_vzeroupper = false;  // Returned with the upper halves of vector registers in use.
};

// The memory that holds a batch and its replies. Fresh pages are dear, so workers that take turns
// may share one; the outputs of each then last until any of them runs again.
using Exchange = posix::SharedMemory;
std::shared_ptr<Exchange> make_exchange();

// For use by one thread at a time. Destroying it ends its processes.
class Worker {
 public:
  virtual ~Worker() = default;

  // The library's name and version. Throws LaneUnavailable if no process starts.
  virtual const std::string& library() = 0;

  // One reply for each request, whatever the kernels do: `not_run` if no process starts, or workers
  // are abandoned. Outputs last until the next call.
  virtual std::vector<Reply> run(std::span<const Request> requests) = 0;
};

}  // namespace isadiff
