// For a tier whose values an emulator can get wrong: qemu 7.2 ignores the index of a gather when it
// is in register 4. The emulator only proves that no instruction is too new; all else is native.
#pragma once

#include "harness/launch/worker.hpp"

namespace isadiff {

class ProvingWorker : public Worker {
 public:
  ProvingWorker(std::unique_ptr<Worker> emulated, std::unique_ptr<Worker> native)
      : emulated_(std::move(emulated)), native_(std::move(native)) {}

  const std::string& library() override {
    emulated_->library();
    return native_->library();
  }

  std::vector<Reply> run(std::span<const Request> requests) override {
    std::vector<Reply> proofs = emulated_->run(requests);
    std::vector<Reply> replies = native_->run(requests);
    for (size_t i = 0; i < replies.size(); ++i) {
      const std::optional<Fault>& fault = proofs[i].fault;
      if (fault && (fault->symptom == "SIGILL" || fault->verdict == Verdict::not_run)) {
        replies[i] = std::move(proofs[i]);
      }
    }
    return replies;
  }

 private:
  std::unique_ptr<Worker> emulated_;
  std::unique_ptr<Worker> native_;
};

}  // namespace isadiff
