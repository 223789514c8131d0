#include "harness/launch/batch_worker.hpp"

#include <fmt/core.h>

#include "harness/launch/fault.hpp"
#include "harness/process/printed.hpp"

namespace isadiff {
namespace {

Reply reply_of(Verdict verdict, const std::string& symptom, const std::string& detail) {
  return {"", Fault{verdict, symptom, detail, ""}, {}};
}

class BatchWorker : public Worker {
 public:
  BatchWorker(Settings settings, Connect connect, double slowdown,
              std::shared_ptr<Exchange> exchange)
      : settings_(std::move(settings)),
        connect_(std::move(connect)),
        slowdown_(slowdown),
        shared_(wire::shares_memory(settings_[wire::via])),
        exchange_(std::move(exchange)) {}

  const std::string& library() override {
    ensure_connected();
    return library_;
  }

  std::vector<Reply> run(std::span<const Request> requests) override {
    kept_outputs_.clear();
    if (requests.empty()) return {};
    try {
      return run_batch(requests);
    } catch (const TransportFailure& failure) {
      mark_broken(failure);
    } catch (const ConnectionLost&) {
      connection_.reset();
    } catch (const std::runtime_error& error) {
      if (requests.size() == 1) return {reply_of(Verdict::not_run, error.what(), error.what())};
    }
    std::vector<Reply> replies;
    for (const Request& request : requests) replies.push_back(run_alone(request));
    return replies;
  }

 private:
  void ensure_connected() {
    if (workers_are_abandoned()) throw LaneUnavailable("interrupted");
    if (connection_ == nullptr && !unavailable_) connect();
    if (unavailable_) std::rethrow_exception(unavailable_);
  }

  void connect() {
    try {
      std::unique_ptr<Connection> connection = connect_(shared_ ? exchange_->descriptor() : -1);
      library_ = ascii_line(connection->start(settings_));
      connection_ = std::move(connection);
    } catch (const LaneUnavailable&) {
      unavailable_ = std::current_exception();
    } catch (const std::runtime_error& error) {
      unavailable_ = std::make_exception_ptr(LaneBroken(error.what()));
    }
  }

  // All later requests are `not_run`.
  void mark_broken(const ConnectionLost& cause) {
    connection_.reset();
    unavailable_ = std::make_exception_ptr(LaneBroken(cause.what()));
  }

  // The supervisor deals with what kernels do to their own process. Losing it too may be an
  // accident, such as a dropped link, so a request is blamed only if that happens twice, and
  // while its kernel was running.
  Reply run_alone(const Request& request) {
    for (int attempt = 1;; ++attempt) {
      try {
        Reply reply = std::move(run_batch({&request, 1}).front());
        for (auto& output : reply.outputs) {
          output = kept_outputs_.emplace_back(output.begin(), output.end());
        }
        return reply;
      } catch (const TransportFailure& failure) {
        mark_broken(failure);
      } catch (const ConnectionLost& lost) {
        if (attempt >= 2 && connection_ != nullptr && connection_->is_in_transit()) {
          mark_broken(lost);
          continue;
        }
        connection_.reset();
        if (attempt >= 2 && !workers_are_abandoned()) {
          return reply_of(Verdict::crash, "worker lost", lost.what());
        }
      } catch (const std::runtime_error& error) {
        return reply_of(Verdict::not_run, error.what(), error.what());
      }
    }
  }

  std::vector<Reply> run_batch(std::span<const Request> requests) {
    ensure_connected();
    wire::Batch batch = write_batch(requests);
    const std::span streamed(exchange_->data(), shared_ ? 0 : batch.size);
    const std::span results = streamed.first(shared_ ? 0 : batch.requests);
    const std::span problems = streamed.subspan(results.size());
    const bool is_command = wire::is_launcher_command(settings_[wire::via]);
    if (is_command) batch.checksum = wire::compute_checksum(problems.data(), problems.size());
    connection_->send_batch(batch, problems, is_command);
    connection_->receive_results(results);
    return read_replies(requests);
  }

  // Small cases get little more than their native time, so that a hang does not cost an hour. Large
  // ones get what a slow native kernel would need, times the slowdown.
  double timeout_of(const Request& request) const {
    constexpr double slow_work_per_second = 1e8;
    if (slowdown_ == 1) return request.timeout;
    const double native = request.problem->work() * (1 + request.repeats) / slow_work_per_second;
    return 3 * request.timeout + slowdown_ * std::min(native, request.timeout);
  }

  wire::Batch write_batch(std::span<const Request> requests) {
    uint64_t end = 0;
    const auto take = [&](uint64_t size) { return std::exchange(end, end + wire::padded(size)); };
    // Requests in a row that have the same problem share one copy of it.
    const auto repeats = [&](size_t i) {
      return i > 0 && requests[i].problem == requests[i - 1].problem;
    };

    take(requests.size() * sizeof(wire::Outcome));
    sent_.clear();
    for (const Request& request : requests) {
      sent_.push_back({.outputs = end,
                       .timeout = timeout_of(request),
                       .row = static_cast<uint32_t>(request.kernel->row),
                       .fresh = request.fresh,
                       .repeats = request.repeats});
      for (const size_t size : request.problem->output_sizes()) take(size);
      if (request.traced) sent_.back().trace = take(sizeof(Trace));
    }
    const uint64_t table = take(requests.size() * sizeof(wire::Request));
    for (size_t i = 0; i < requests.size(); ++i) {
      sent_[i].problem = repeats(i) ? sent_[i - 1].problem : take(requests[i].problem->size());
      sent_[i].images = sent_[i].problem + requests[i].problem->images_offset();
    }

    if (end > connection_->max_batch()) {
      throw std::runtime_error(fmt::format("a case may take {} MiB under {}",
                                           connection_->max_batch() >> 20, settings_[wire::via]));
    }
    exchange_->resize(end);
    std::memcpy(exchange_->data() + table, sent_.data(), sent_.size() * sizeof(wire::Request));
    for (size_t i = 0; i < requests.size(); ++i) {
      if (!repeats(i)) requests[i].problem->write(exchange_->data() + sent_[i].problem);
    }
    return {requests.size(), table, end};
  }

  std::vector<Reply> read_replies(std::span<const Request> requests) const {
    std::vector<Reply> replies(requests.size());
    for (size_t i = 0; i < requests.size(); ++i) {
      const auto& outcome = reinterpret_cast<const wire::Outcome*>(exchange_->data())[i];
      replies[i].implementation = ascii_line(outcome.implementation.view());
      replies[i].fault = fault_of(outcome, sent_[i].timeout);
      replies[i].seconds = outcome.seconds;
      replies[i].misread_code = outcome.misread_code != 0;
      replies[i].lacks_vzeroupper = outcome.lacks_vzeroupper != 0;
      if (const uint64_t at = sent_[i].trace) {
        replies[i].trace =
            std::make_shared<Trace>(*reinterpret_cast<const Trace*>(exchange_->data() + at));
      }
      if (outcome.ending != wire::Ending::returned) continue;
      const std::byte* output = exchange_->data() + sent_[i].outputs;
      for (const size_t size : requests[i].problem->output_sizes()) {
        replies[i].outputs.emplace_back(output, size);
        output += wire::padded(size);
      }
    }
    return replies;
  }

  Settings settings_;
  Connect connect_;
  double slowdown_;
  bool shared_;
  std::shared_ptr<Exchange> exchange_;
  std::unique_ptr<Connection> connection_;
  std::string library_;
  std::exception_ptr unavailable_;  // Why no worker starts any more.
  std::vector<wire::Request> sent_;
  std::vector<Bytes> kept_outputs_;
};

}  // namespace

std::unique_ptr<Worker> make_worker(Settings settings, Connect connect, double slowdown,
                                    std::shared_ptr<Exchange> exchange) {
  return std::make_unique<BatchWorker>(std::move(settings), std::move(connect), slowdown,
                                       std::move(exchange));
}

}  // namespace isadiff
