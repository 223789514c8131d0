// The first process of the Bochs guest. It carries out the orders of mailbox.hpp.
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include <csignal>
#include <map>
#include <vector>

#include "../posix.hpp"
#include "../wire.hpp"
#include "disk.hpp"
#include "mailbox.hpp"

namespace isadiff::guest {
namespace {

using mailbox::Header;
using mailbox::Order;

alignas(4096) char buffer[max_transfer];
std::map<uint64_t, posix::Descriptor> workers;

template <class Action>
void for_each_chunk(uint64_t size, const Action& action) {
  for (uint64_t done = 0; done < size; done += max_transfer) {
    action(done, std::min<uint64_t>(size - done, max_transfer));
    if (done != 0) ring(mailbox::ring_alive);
  }
}

std::string read_text(const Header& order) {
  std::string text;
  for_each_chunk(order.text_size, [&](uint64_t done, size_t size) {
    read_disk(mailbox::sector + done, buffer, size);
    text.append(buffer, size);
  });
  return text;
}

void copy_data(const Header& order, int file, const char* failure) {
  for_each_chunk(order.data_size, [&](uint64_t done, size_t size) {
    read_disk(order.data_offset() + done, buffer, size);
    if (!posix::write_all(file, buffer, size)) throw std::runtime_error(failure);
  });
}

void make_folders_above(const std::string& path) {
  for (size_t end = 0; (end = path.find('/', end + 1)) != std::string::npos;) {
    mkdir(path.substr(0, end).c_str(), 0755);
  }
}

void store(const Header& order, const char* path) {
  make_folders_above(path);
  // The path may be another name for a file that workers have mapped.
  unlink(path);
  const posix::Descriptor file(open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0755), path);
  copy_data(order, file.get(), "the guest's memory is full");
}

void spawn(uint64_t worker, std::string text) {
  std::vector<char*> words;
  for (size_t at = 0; at < text.size(); at = text.find('\0', at) + 1) words.push_back(&text[at]);
  words.push_back(nullptr);
  make_folders_above(std::string(words[0]) + "/");
  posix::check(chdir(words[0]), words[0]);
  auto [ours, theirs] = posix::socket_pair();
  if (posix::check(fork(), "fork") == 0) {
    dup2(theirs.get(), STDIN_FILENO);
    dup2(theirs.get(), STDOUT_FILENO);
    execle(words[1], words[1], nullptr, &words[2]);
    _exit(1);
  }
  workers[worker] = std::move(ours);
}

// Returns the size of the answer's data.
uint64_t exchange(const Header& order) {
  constexpr const char* ended = "the worker in the guest has ended";
  const int stream = workers.at(order.worker).get();
  const auto receive = [&](void* data, size_t size) {
    if (!posix::read_all(stream, data, size)) throw std::runtime_error(ended);
  };
  copy_data(order, stream, ended);
  wire::Frame frame;
  for (receive(&frame, sizeof frame); frame.kind == wire::Kind::alive;
       receive(&frame, sizeof frame)) {
    ring(mailbox::ring_alive);
  }
  std::memcpy(buffer, &frame, sizeof frame);
  for_each_chunk(sizeof frame + frame.size, [&](uint64_t done, size_t size) {
    const size_t present = done == 0 ? sizeof frame : 0;
    receive(buffer + present, size - present);
    write_disk(mailbox::sector + done, buffer, size);
  });
  return sizeof frame + frame.size;
}

Header carry_out(const Header& order) {
  Header answer{.turn = order.turn};
  try {
    const std::string text = read_text(order);
    if (order.order == Order::store) store(order, text.c_str());
    if (order.order == Order::spawn) spawn(order.worker, text);
    if (order.order == Order::exchange) answer.data_size = exchange(order);
    if (order.order == Order::close) workers.erase(order.worker);
  } catch (const std::exception& error) {
    answer.text_size = std::string_view(error.what()).copy(buffer, sizeof buffer);
    write_disk(mailbox::sector, buffer, answer.text_size);
  }
  while (waitpid(-1, nullptr, WNOHANG) > 0) continue;
  return answer;
}

void mount_system_folders() {
  for (const auto& [type, folder] : {std::pair{"proc", "/proc"},
                                     {"sysfs", "/sys"},
                                     {"devtmpfs", "/dev"},
                                     {"tmpfs", "/dev/shm"}}) {
    mkdir(folder, 0755);
    posix::check(mount(type, folder, type, 0, nullptr), folder);
  }
  mkdir("/tmp", 01777);
}

}  // namespace
}  // namespace isadiff::guest

int main() {
  using namespace isadiff;
  using namespace isadiff::guest;
  // On a real machine, it would write to a real disk.
  if (getpid() != 1 || std::getenv("isadiff_guest") == nullptr) return 2;
  mount_system_folders();
  claim_ports();
  std::signal(SIGPIPE, SIG_IGN);
  // Polling costs nothing, since the host stops Bochs between orders.
  for (Header header;;) {
    const uint64_t last_turn = header.turn;
    read_disk(0, buffer, sizeof header);
    std::memcpy(&header, buffer, sizeof header);
    if (header.turn == last_turn) continue;
    header = carry_out(header);
    std::memcpy(buffer, &header, sizeof header);
    write_disk(0, buffer, sizeof header);
    ring(mailbox::ring_answered);
  }
}
