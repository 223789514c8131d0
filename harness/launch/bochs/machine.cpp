#include "harness/launch/bochs/machine.hpp"

#include <fmt/core.h>
#include <poll.h>

#include <csignal>

#include "harness/launch/bochs/boot_image.hpp"
#include "harness/process/connection.hpp"
#include "harness/process/printed.hpp"

namespace isadiff {
namespace {

// Bochs takes whole cylinders of 16 heads and 63 sectors. The file is sparse.
constexpr size_t cylinder = 16 * 63 * mailbox::sector;
constexpr size_t disk_size = (mailbox::max_file / cylinder + 2) * cylinder;

// Seconds. Booting is silent, and takes minutes on a machine that is busy with other work.
constexpr int guest_patience = 900;

Process::Command bochs_command(int boot_image, int disk, int debugger_script) {
  return {
      .words = {"setpriv", "--pdeathsig", "KILL", "bochs", "-q", "-f", "/dev/null", "-rc",
                path_of(debugger_script),
                // The guest's clock counts instructions, at about the rate that Bochs runs them.
                "cpu: model=corei7_icelake_u, ips=50000000, reset_on_triple_fault=0",
                "clock: sync=none", fmt::format("megs: {}", mailbox::guest_megabytes),
                "romimage: file=$BXSHARE/BIOS-bochs-latest, options=fastboot",
                "ata0-master: type=disk, mode=flat, path=" + path_of(disk),
                "ata1-master: type=cdrom, status=inserted, path=" + path_of(boot_image),
                "boot: cdrom", "com1: enabled=1, mode=file, dev=/dev/stdout",
                "port_e9_hack: enabled=1", "display_library: term, options=hideIPS",
                "sound: driver=dummy", "speaker: enabled=0", "log: /dev/null",
                "panic: action=fatal", "error: action=ignore", "info: action=ignore"},
      // Nobody reads its screen. One with no room for a status line stays still.
      .environment = {"TERM=vt100", "LINES=24", "COLUMNS=80"}};
}

}  // namespace

Machine::Machine()
    : boot_image_(make_boot_image()),
      disk_(posix::memory_file("isadiff-mailbox")),
      debugger_script_(posix::memory_file("isadiff-debugger")) {
  posix::check(ftruncate(disk_.get(), disk_size), "cannot make the guest's disk");
  // Debian's Bochs starts in its debugger, and returns there if the guest halts.
  constexpr std::string_view script = "continue\nquit\n";
  posix::write_all(debugger_script_.get(), script.data(), script.size());

  auto [console, output] = posix::make_pipe();
  console_ = std::move(console);
  Process::Command command = bochs_command(boot_image_.get(), disk_.get(), debugger_script_.get());
  command.output = output.get();
  std::packaged_task start([&] { return std::make_unique<Process>(command); });
  std::future started = start.get_future();
  parent_ = std::jthread([start = std::move(start), ended = ended_.get_future()]() mutable {
    start();
    ended.wait();
  });
  try {
    bochs_ = started.get();
  } catch (const std::exception&) {
    ended_.set_value();
    throw;
  }
}

Machine::~Machine() { ended_.set_value(); }

Bytes Machine::order(mailbox::Order order, uint64_t worker, std::string_view text,
                     std::span<const std::byte> data) {
  if (failed_) throw ConnectionLost("the Bochs guest has failed");
  mailbox::Header header{order, worker, text.size(), data.size(), turn_};
  put(mailbox::sector, std::as_bytes(std::span(text)));
  put(header.data_offset(), data);
  put(0, bytes_of(header));
  put(offsetof(mailbox::Header, turn), bytes_of(++turn_));

  failed_ = true;
  kill(bochs_->id(), SIGCONT);
  wait_for_answer();
  kill(bochs_->id(), SIGSTOP);
  failed_ = false;

  std::ranges::copy(get(0, sizeof header), bytes_of(header).begin());
  if (header.text_size == 0) return get(header.data_offset(), header.data_size);
  const Bytes reason = get(mailbox::sector, header.text_size);
  throw ConnectionLost(ascii_line({reinterpret_cast<const char*>(reason.data()), reason.size()}) +
                       (printed_.empty() ? "" : ": " + printable_end(printed_)));
}

void Machine::wait_for_answer() {
  printed_.clear();
  for (bool answered = false; !answered;) {
    wait_for(console_.get(), POLLIN, guest_patience);
    std::array<char, 4096> buffer;
    const ssize_t size = read(console_.get(), buffer.data(), buffer.size());
    if (size <= 0) throw ConnectionLost("Bochs " + bochs_->epitaph());
    for (const char byte : std::span(buffer).first(size)) {
      answered |= byte == mailbox::ring_answered;
      if (byte >= '\n') printed_ += byte;
    }
    if (const size_t panic = printed_.find("Kernel panic");
        panic != std::string::npos && printed_.find('\n', panic) != std::string::npos) {
      throw ConnectionLost("in the Bochs guest: " + printable_end(printed_.substr(panic)));
    }
    if (printed_.size() > 2 * buffer.size()) printed_.erase(0, buffer.size());
  }
}

void Machine::put(uint64_t offset, std::span<const std::byte> bytes) const {
  lseek(disk_.get(), offset, SEEK_SET);
  posix::check(posix::write_all(disk_.get(), bytes.data(), bytes.size()) ? 0 : -1,
               "cannot write to the guest's disk");
}

Bytes Machine::get(uint64_t offset, uint64_t size) const {
  Bytes bytes(std::min(size, disk_size));
  lseek(disk_.get(), offset, SEEK_SET);
  if (!posix::read_all(disk_.get(), bytes.data(), bytes.size())) {
    throw ConnectionLost("the guest's answer is garbled");
  }
  return bytes;
}

}  // namespace isadiff
