// One Bochs process. It runs only while it has an order, and ends with isadiff, however that ends.
#pragma once

#include <future>
#include <span>
#include <thread>

#include "cases/dtype.hpp"
#include "harness/process/process.hpp"
#include "harness/worker/guest/mailbox.hpp"

namespace isadiff {

class Machine {
 public:
  Machine();
  ~Machine();

  // Returns the answer's data. Throws ConnectionLost if the order fails, or the machine does.
  Bytes order(mailbox::Order order, uint64_t worker, std::string_view text = {},
              std::span<const std::byte> data = {});

  bool has_failed() const { return failed_; }

 private:
  void wait_for_answer();
  void put(uint64_t offset, std::span<const std::byte> bytes) const;
  Bytes get(uint64_t offset, uint64_t size) const;

  posix::Descriptor boot_image_;
  posix::Descriptor disk_;
  posix::Descriptor debugger_script_;
  posix::Descriptor console_;
  std::unique_ptr<Process> bochs_;
  // Linux signals a child when the thread that started it ends, so one is kept for the purpose.
  std::promise<void> ended_;
  std::jthread parent_;
  std::string printed_;
  uint64_t turn_ = 0;
  bool failed_ = false;
};

}  // namespace isadiff
