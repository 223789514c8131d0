#include "harness/launch/fault.hpp"

#include <fmt/core.h>

#include <csignal>

#include "harness/process/printed.hpp"

namespace isadiff {
namespace {

using wire::Access;
using wire::Ending;

// ", at lib.so+0x10 (bytes c5 fd ...)". The bytes run on into the next instructions.
std::string whereabouts(const wire::Instruction& instruction) {
  const std::string place = ascii_line(instruction.place.view());
  if (instruction.size == 0) return place.empty() ? "" : ", at " + place;
  std::string bytes;
  for (size_t index = 0; index < std::min<size_t>(instruction.size, sizeof instruction.bytes);
       ++index) {
    bytes += fmt::format(" {:02x}", instruction.bytes[index]);
  }
  return fmt::format(", {} (bytes{})", place.empty() ? "in generated code" : "at " + place, bytes);
}

Fault memory_fault(const wire::StrayAccess& stray) {
  const std::string operand = ascii_line(stray.operand.view());
  const bool is_read = stray.access == Access::read;
  return {
      Verdict::memory,
      stray.access == Access::write_to_input
          ? "write to input " + operand
          : fmt::format("{} {} {}", is_read ? "read" : "write",
                        stray.offset < 0 ? "before" : "past", operand),
      fmt::format("{} at byte offset {} of {}, which has {} bytes{}", is_read ? "read" : "wrote",
                  stray.offset, operand, stray.operand_bytes, whereabouts(stray.instruction)),
      ascii_line(stray.instruction.place.view())};
}

Fault abi_fault(const wire::Outcome& outcome) {
  const std::string damaged = ascii_line(outcome.damaged.view());
  std::string detail = "returned without restoring " + damaged;
  if (damaged.contains("MMX")) detail += ": emms is missing, or a value is left on the x87 stack";
  if (outcome.control[0] != outcome.control[1]) {
    detail += fmt::format("; the floating-point control bits went from {:#x} to {:#x}",
                          outcome.control[0], outcome.control[1]);
  }
  return {Verdict::abi, damaged + " not preserved", detail, ""};
}

std::string signal_detail(const wire::Outcome& outcome) {
  const std::string where = whereabouts(outcome.instruction);
  if (outcome.code == SIGILL) return "an instruction that the CPU lacks" + where;
  if (outcome.code == SIGKILL) return "killed, as when memory runs out";
  if (outcome.code == SIGSEGV && outcome.address != 0) {
    return fmt::format("bad access to address {:#x}{}", outcome.address, where);
  }
  if (outcome.code == SIGSEGV && !where.empty()) return "null, misaligned or wild pointer" + where;
  return "ended by " + signal_name(outcome.code) + where;
}

Fault fatal_fault(const wire::Outcome& outcome, double timeout) {
  Fault fault{Verdict::crash, "exit", fmt::format("exited with status {}", outcome.code), ""};
  if (outcome.ending == Ending::timeout) {
    fault = {Verdict::timeout, "timeout", fmt::format("still running after {:g} s", timeout), ""};
  } else if (outcome.ending == Ending::signal) {
    fault = {Verdict::crash, signal_name(outcome.code), signal_detail(outcome),
             ascii_line(outcome.instruction.place.view())};
  }
  const std::string printed = printable_end(outcome.message.view());
  if (!printed.empty()) fault.detail += "; it printed: " + printed;
  return fault;
}

Fault status_fault(Verdict verdict, const wire::Outcome& outcome) {
  std::string message = ascii_line(outcome.message.view());
  if (message.empty()) message = "the kernel gives no reason";
  return {verdict, message, message, ""};
}

}  // namespace

std::optional<Fault> fault_of(const wire::Outcome& outcome, double timeout) {
  const Ending ending = outcome.ending;
  std::vector<Fault> faults;
  if (outcome.stray.access > Access::read) faults.push_back(memory_fault(outcome.stray));
  if (ending == Ending::signal || ending == Ending::exit || ending == Ending::timeout) {
    faults.push_back(fatal_fault(outcome, timeout));
  }
  if (!outcome.damaged.view().empty()) faults.push_back(abi_fault(outcome));
  if (ending == Ending::error) faults.push_back(status_fault(Verdict::error, outcome));
  if (outcome.stray.access == Access::read) faults.push_back(memory_fault(outcome.stray));
  if (faults.empty()) {
    if (ending == Ending::returned) return std::nullopt;
    if (ending == Ending::unsupported) return status_fault(Verdict::unsupported, outcome);
    if (ending == Ending::gave_up) return status_fault(Verdict::not_run, outcome);
    return Fault{Verdict::memory, "wild write", "overwrote the worker's own memory", ""};
  }
  Fault fault = std::move(faults.front());
  if (outcome.in_earlier_call) fault.detail = "in an earlier call: " + fault.detail;
  if (ending == Ending::strayed) fault.detail += "; stopped after straying over many pages";
  for (const Fault& other : std::span(faults).subspan(1)) fault.detail += "; also " + other.symptom;
  return fault;
}

}  // namespace isadiff
