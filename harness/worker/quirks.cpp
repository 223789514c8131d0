#include "quirks.hpp"

#include <cstdio>
#include <fstream>
#include <string>

#include "cpu.hpp"

namespace isadiff::worker {
namespace {

// qemu loads the whole vector for vmaskmovps, vmaskmovpd and vpmaskmov, and masks it afterwards.
bool is_vex_masked_load(const uint8_t* code) {
  const bool vex_0f38 = code[0] == 0xc4 && (code[1] & 0x1f) == 2;
  return vex_0f38 && (code[3] == 0x2c || code[3] == 0x2d || code[3] == 0x8c);
}

// Bochs 2.7 does the same for masked vpmovsx, vpmovzx, vcvtph2ps and vexpand.
bool is_evex_masked_widening_load(const uint8_t* code) {
  const bool masked_evex_0f38 = code[0] == 0x62 && (code[1] & 7) == 2 && (code[3] & 7) != 0;
  if (!masked_evex_0f38) return false;
  const uint8_t opcode = code[4];
  return (opcode >= 0x20 && opcode <= 0x25) || (opcode >= 0x30 && opcode <= 0x35) ||
         opcode == 0x13 || opcode == 0x88 || opcode == 0x89;
}

// Bochs 2.7 doubles the short displacement of an EVEX vpinsrb, and so loads another byte.
bool is_evex_displaced_byte_insert(const uint8_t* code) {
  const bool evex_66_0f3a = code[0] == 0x62 && (code[1] & 0xf) == 3 && (code[2] & 7) == 5;
  return evex_66_0f3a && code[4] == 0x20 && code[5] >> 6 == 1;
}

}  // namespace

FalseFaultTest false_fault_test(std::string_view via) {
  if (!host_is_arm && via == "qemu") return is_vex_masked_load;
  if (via == "bochs") return is_evex_masked_widening_load;
  return [](const uint8_t*) { return false; };
}

bool has_generated_misread_code(std::string_view via) {
  if (via != "bochs") return false;
  std::ifstream maps("/proc/self/maps");
  for (std::string line; std::getline(maps, line);) {
    void* begin = nullptr;
    void* end = nullptr;
    const bool generated =
        line.find_first_of("/[") == std::string::npos &&
        (line.find(" r-x") != std::string::npos || line.find(" rwx") != std::string::npos);
    if (!generated || std::sscanf(line.c_str(), "%p-%p", &begin, &end) != 2) continue;
    for (const auto* code = static_cast<const uint8_t*>(begin); code + 6 <= end; ++code) {
      if (is_evex_displaced_byte_insert(code)) return true;
    }
  }
  return false;
}

}  // namespace isadiff::worker
