#pragma once

#include <cstdint>

#include "cases/case.hpp"

namespace isadiff {

inline constexpr int64_t max_size = int64_t{1} << 31;         // Of one parameter.
inline constexpr int64_t max_case_bytes = int64_t{16} << 30;  // Of all operands, with gaps.
inline constexpr double max_case_work = 1e13;
inline constexpr int max_threads = 256;
inline constexpr int max_placement_offset = 4096;
inline constexpr size_t max_earlier_calls = 1024;

// Both refuse with a message that names the field. Inputs may still lack data.
void validate_params(const Case& c);
void validate(const Case& c);

bool is_valid(const Case& c);

}  // namespace isadiff
