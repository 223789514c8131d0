#include "runner.hpp"

#include <pthread.h>

#include "arena.hpp"
#include "checked_call.hpp"
#include "decoded_call.hpp"
#include "isadiff/plugin.hpp"
#include "poison.hpp"
#include "quirks.hpp"
#include "trace.hpp"
#include "traps.hpp"

namespace isadiff::worker {
namespace {

// A NaN in every floating-point type.
constexpr uint64_t scratch_poison = 0x7ffd7ffd7ffd7ffd;

// The services are plain C functions, so what they work on is global.
constinit Arena arena;
DecodedCall decoded;
const isadiff_kernel* kernel = nullptr;
wire::Outcome* outcome = nullptr;
bool forked_by_kernel = false;

// The kernel cannot go on, and has no way to be told.
[[noreturn]] void give_up(const char* reason) {
  outcome->message.set(reason);
  outcome->ending = wire::Ending::gave_up;
  _exit(1);
}

void* allocate(isadiff_call* /*call*/, const char* name, size_t bytes, size_t alignment) try {
  if (bytes >> 46 != 0 || alignment >> 30 != 0) throw std::length_error("allocate: too large");
  // Blocks take their sides from the operands in turn, so that the case decides those too.
  const bool at_start = decoded.operands[arena.block_count() % decoded.operands.size()].at_start;
  const std::span block = arena.place(
      name == nullptr ? "scratch" : name,
      {bytes, std::bit_ceil(alignment), 0, kernel->contract.overread, at_start, scratch_poison});
  fill(block, scratch_poison);
  return block.data();
} catch (const std::exception& error) {
  give_up(error.what());
}

void offer_services(isadiff_call& call) {
  call.allocate = allocate;
  call.set_implementation = [](isadiff_call*, const char* name) {
    outcome->implementation.set(name == nullptr ? "" : name);
  };
  call.set_message = [](isadiff_call*, const char* text) {
    outcome->message.set(text == nullptr ? "" : text);
  };
  call.checked = [](isadiff_call*, isadiff_function function) {
    return prepare_poisoned_call(checked(function));
  };
}

void place_operands(const std::byte* images) {
  for (size_t index = 0; index < decoded.operands.size(); ++index) {
    const wire::Operand& operand = decoded.operands[index];
    if (operand.alias >= 0) continue;
    const std::byte* image = operand.image == wire::no_image ? nullptr : images + operand.image;
    const Placing placing{
        operand.bytes,         std::max<size_t>(kernel->contract.alignment, operand.element_size),
        operand.distance,      kernel->contract.overread,
        operand.at_start != 0, operand.poison};
    isadiff_tensor& tensor = decoded.tensors[index];
    const std::span memory = arena.place(tensor.name, placing, operand.output ? nullptr : image);
    if (image == nullptr) {
      fill(memory, operand.poison);
    } else {
      std::memcpy(memory.data(), image, memory.size());
    }
    tensor.data = memory.data();
  }
  for (size_t index = 0; index < decoded.operands.size(); ++index) {
    const int alias = decoded.operands[index].alias;
    if (alias >= 0) decoded.tensors[index].data = decoded.tensors[alias].data;
  }
}

// The case decides, through the sides on which its operands meet their guard regions, so that a
// failure replays and shrinks.
PoisonPattern choose_poison_pattern() {
  if (!decoded.operands.front().at_start) return PoisonPattern::nan;
  return decoded.operands.back().at_start ? PoisonPattern::large_positive
                                          : PoisonPattern::large_negative;
}

wire::Ending call_kernel(PoisonPattern pattern) {
  select_poison(pattern);
  outcome->implementation.set("");
  outcome->message.set("");
  record_traps_in(outcome);
  const isadiff_status status =
      plugin::Call(decoded.call).checked(kernel->run, kernel, &decoded.call);
  if (forked_by_kernel) _exit(0);
  record_traps_in(nullptr);
  finish_checked_calls(*outcome);
  if (status == ISADIFF_OK) return wire::Ending::returned;
  return status == ISADIFF_UNSUPPORTED ? wire::Ending::unsupported : wire::Ending::error;
}

void copy_outputs(std::byte* outputs) {
  for (size_t index = 0; index < decoded.operands.size(); ++index) {
    if (!decoded.operands[index].output) continue;
    const isadiff_tensor& tensor = decoded.tensors[index];
    std::memcpy(outputs, tensor.data, tensor.bytes);
    outputs += wire::padded(tensor.bytes);
  }
}

// Blocks are given the same slots each time, so only the first call pays for their page faults.
void time_kernel(int64_t repeats, size_t operand_blocks) {
  for (int64_t repeat = 0; repeat < repeats; ++repeat) {
    arena.release_from(operand_blocks);
    const double start = posix::seconds(CLOCK_PROCESS_CPUTIME_ID);
    call_kernel(PoisonPattern::none);
    const double seconds = posix::seconds(CLOCK_PROCESS_CPUTIME_ID) - start;
    if (repeat == 0 || seconds < outcome->seconds) outcome->seconds = seconds;
  }
}

void run_request(const wire::Request& request, std::byte* exchange) {
  wire::Reader problem({reinterpret_cast<const char*>(exchange + request.problem),
                        request.images - request.problem});
  wire::Ending ending = wire::Ending::returned;
  for (auto left = problem.get<uint64_t>(); left-- > 0 && ending != wire::Ending::error;) {
    decoded.read(problem);
    const bool faulted =
        outcome->stray.access != wire::Access::none || !outcome->damaged.view().empty();
    if (!faulted) outcome->in_earlier_call = left > 0;
    place_operands(exchange + request.images);
    const size_t operand_blocks = arena.block_count();
    ending = call_kernel(choose_poison_pattern());
    if (left == 0 && ending == wire::Ending::returned) {
      copy_outputs(exchange + request.outputs);
      time_kernel(request.repeats, operand_blocks);
    }
    arena.finish_call(outcome->stray);
  }
  outcome->ending = ending;
}

}  // namespace

void run_batches(const isadiff_plugin& plugin, std::string_view via, int supervisor,
                 posix::SharedMemory& exchange, Progress& progress) {
  set_traps(arena, via);
  offer_services(decoded.call);
  pthread_atfork(nullptr, nullptr, [] {
    forked_by_kernel = true;
    record_traps_in(nullptr);
  });
  bool fresh = true;
  bool spoiled = false;  // After one error, a library may fail all its calls.
  wire::Batch batch;
  while (posix::read_all(supervisor, &batch, sizeof batch)) {
    exchange.view(batch.size);
    exchange.prepare_to_write(batch.requests);
    for (uint64_t index = progress.finished; index < batch.count; ++index) {
      const wire::Request& request = request_at(exchange.data(), batch, index);
      if (spoiled || (request.fresh && !fresh)) break;
      fresh = false;
      kernel = &plugin.kernels[request.row];
      outcome = &outcome_at(exchange.data(), index);
      *outcome = {};
      progress.started.store(index + 1, std::memory_order_release);
      try {
        const Tracing tracing(
            request.trace ? new (exchange.data() + request.trace) Trace() : nullptr,
            reinterpret_cast<const void*>(kernel->run));
        run_request(request, exchange.data());
      } catch (const std::system_error& error) {
        give_up(error.what());
      }
      outcome->misread_code = request.fresh && has_generated_misread_code(via);
      spoiled = outcome->ending == wire::Ending::error;
      progress.finished.store(index + 1, std::memory_order_release);
    }
    if (!posix::write_all(supervisor, "", 1)) break;
  }
  _exit(0);
}

}  // namespace isadiff::worker
