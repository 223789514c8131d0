#include "harness/launch/bochs/guest.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "cases/files.hpp"
#include "cases/text.hpp"
#include "harness/launch/bochs/machine.hpp"
#include "harness/process/parts.hpp"
#include "harness/worker/cpu.hpp"

namespace isadiff {
namespace {

namespace fs = std::filesystem;
using mailbox::Order;

// A plugin may find its library only when it starts, so native workers are asked what they load.
// The guest's own tier may well crash here, having told us nothing.
std::set<fs::path> files_needed(const Settings& settings, const Settings& native) {
  std::set<fs::path> files{worker_program(Tier::scalar)};
  if (fs::exists("/etc/ld.so.cache")) files.emplace("/etc/ld.so.cache");
  for (Settings survey : {settings, native}) {
    survey[wire::via] = wire::survey;
    std::string list;
    try {
      list = connect_to({{worker_program(Tier::scalar)}, split(survey[wire::environment])})
                 ->start(survey);
    } catch (const ConnectionLost&) {
      continue;
    }
    for (wire::Reader paths(list); !paths.empty();) files.insert(fs::absolute(paths.get_text()));
  }
  return files;
}

std::string spawn_text(const Settings& settings) {
  wire::Writer text;
  text.put_text(fs::current_path().string());
  text.put_text(worker_program(Tier::scalar).string());
  for (const std::string& entry : with_own_environment(split(settings[wire::environment]))) {
    text.put_text(entry);
  }
  return text.bytes;
}

}  // namespace

struct Guest::Boot {
  std::mutex turn;
  Machine machine;
  std::set<fs::path> files;
  uint64_t worker_count = 0;
};

// The protocol has one answer to each message, so a message is kept until its answer is wanted.
class Guest::GuestConnection : public Connection {
 public:
  GuestConnection(std::shared_ptr<Boot> boot, uint64_t worker)
      : boot_(std::move(boot)), worker_(worker) {}

  ~GuestConnection() override {
    const std::lock_guard lock(boot_->turn);
    try {
      boot_->machine.order(Order::close, worker_);
    } catch (const std::runtime_error&) {
      return;  // The worker has ended with the guest.
    }
  }

  void send(std::span<const std::byte> bytes) override { message_.append_range(bytes); }

  void receive(std::span<std::byte> bytes) override {
    if (!message_.empty()) {
      const std::lock_guard lock(boot_->turn);
      answer_ = boot_->machine.order(Order::exchange, worker_, {}, std::exchange(message_, {}));
      unread_ = answer_;
    }
    if (bytes.size() > unread_.size()) throw ConnectionLost("the guest's answer is cut short");
    std::ranges::copy(unread_.first(bytes.size()), bytes.begin());
    unread_ = unread_.subspan(bytes.size());
  }

  size_t max_batch() const override { return mailbox::max_batch; }

 private:
  std::shared_ptr<Boot> boot_;
  uint64_t worker_;
  Bytes message_;
  Bytes answer_;
  std::span<const std::byte> unread_;
};

bool bochs_emulates(Tier tier) {
  return !host_is_arm && tier <= Tier::avx512_core_vnni && tier != Tier::avx2_vnni;
}

std::string disable_xsavec(const std::string& environment) {
  constexpr std::string_view variable = "GLIBC_TUNABLES=";
  constexpr std::string_view tunable = "glibc.cpu.hwcaps=";
  const auto sets_variable = [&](const std::string& entry) { return entry.starts_with(variable); };
  std::vector<std::string> assignments = split(environment);
  const std::vector<std::string> effective = with_own_environment(assignments);
  const auto existing = std::ranges::find_if(effective, sets_variable);
  std::string assignment = existing == effective.end() ? std::string(variable) : *existing;
  if (const size_t position = assignment.find(tunable); position != std::string::npos) {
    assignment.insert(position + tunable.size(), "-XSAVEC,");
  } else {
    assignment += fmt::format("{}{}-XSAVEC", assignment == variable ? "" : ":", tunable);
  }
  std::erase_if(assignments, sets_variable);
  assignments.push_back(assignment);
  return join(assignments, " ");
}

std::unique_ptr<Connection> Guest::connect(const Settings& settings, const Settings& native) {
  const std::set<fs::path> files = files_needed(settings, native);
  const std::shared_ptr<Boot> boot = running_boot();
  const std::lock_guard lock(boot->turn);
  for (const fs::path& file : files) {
    if (boot->files.contains(file)) continue;
    const std::string content = read_file(file, mailbox::max_file);
    boot->machine.order(Order::store, 0, file.string(), std::as_bytes(std::span(content)));
    boot->files.insert(file);
  }
  boot->machine.order(Order::spawn, ++boot->worker_count, spawn_text(settings));
  return std::make_unique<GuestConnection>(boot, boot->worker_count);
}

std::shared_ptr<Guest::Boot> Guest::running_boot() {
  const std::lock_guard lock(booting_);
  if (!boot_failure_.empty()) throw ConnectionLost(boot_failure_);
  if (boot_ != nullptr) {
    const std::lock_guard turn(boot_->turn);
    if (!boot_->machine.has_failed()) return boot_;
  }
  try {
    boot_ = std::make_shared<Boot>();
    // Closing no worker does nothing, and is answered once the guest is up.
    boot_->machine.order(Order::close, 0);
  } catch (const std::runtime_error& error) {
    boot_failure_ = fmt::format("the Bochs guest does not boot: {}", error.what());
    boot_.reset();
    throw ConnectionLost(boot_failure_);
  }
  return boot_;
}

}  // namespace isadiff
