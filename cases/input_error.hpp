#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <string_view>

namespace isadiff {

// Bad usage or input: the program prints it and exits with status 2.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

template <class... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> format, Args&&... args) {
  throw InputError(fmt::format(format, std::forward<Args>(args)...));
}

// Runs `action`, and puts `place` (a file, a line, a field) before the message of any refusal.
template <class Action>
decltype(auto) within(std::string_view place, const Action& action) {
  try {
    return action();
  } catch (const InputError& error) {
    refuse("{}: {}", place, error.what());
  }
}

}  // namespace isadiff
