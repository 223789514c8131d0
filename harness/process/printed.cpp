#include "harness/process/printed.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

namespace isadiff {

std::string signal_name(int signal) {
  const char* name = sigabbrev_np(signal);
  return name == nullptr ? fmt::format("signal {}", signal) : fmt::format("SIG{}", name);
}

std::string ascii_line(std::string_view text) {
  std::string line(text);
  for (char& c : line) {
    if (c < ' ' || c > '~') c = c == '\n' || c == '\t' || c == '\r' ? ' ' : '?';
  }
  line.erase(line.find_last_not_of(' ') + 1);
  return line;
}

std::string printable_end(std::string_view printed) {
  constexpr size_t kept = 320;
  return ascii_line(printed.substr(printed.size() - std::min(printed.size(), kept)));
}

}  // namespace isadiff
