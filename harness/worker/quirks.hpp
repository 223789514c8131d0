// What emulators do otherwise than hardware, so that no kernel is blamed for it.
#pragma once

#include <cstdint>
#include <string_view>

namespace isadiff::worker {

// Whether this load touches a guard page only in the emulator.
using FalseFaultTest = bool (*)(const uint8_t* instruction);

FalseFaultTest false_fault_test(std::string_view via);

// Whether the code that this process has generated holds an instruction which the emulator gets
// wrong.
bool has_generated_misread_code(std::string_view via);

}  // namespace isadiff::worker
