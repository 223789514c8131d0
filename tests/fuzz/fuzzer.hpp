// Each fuzzer defines check_input. A refusal is a right answer to any input.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <string_view>

#include "cases/input_error.hpp"

namespace isadiff {

void check_input(std::string_view input);

inline void require(bool holds) {
  if (!holds) std::abort();
}

// Inputs may name other files. Here they find none.
inline const std::filesystem::path& empty_folder() {
  static const std::filesystem::path folder = [] {
    std::filesystem::create_directory("empty");
    return "empty";
  }();
  return folder;
}

}  // namespace isadiff

// NOLINTNEXTLINE(misc-definitions-in-headers): each fuzzer is one source file.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) try {
  isadiff::check_input({reinterpret_cast<const char*>(data), size});
  return 0;
} catch (const isadiff::InputError&) {
  return 0;
}
