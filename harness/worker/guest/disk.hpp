// The guest's disk and doorbell, driven through their ports. Linux's own drivers are modules, which
// would tie the image to one build of the kernel and take seconds to find the disk.
#pragma once

#include <cstddef>
#include <cstdint>

namespace isadiff::guest {

inline constexpr size_t max_transfer = size_t{128} << 10;

void claim_ports();

// These move whole sectors, at most max_transfer bytes, from an offset at the start of a sector.
// `buffer` must have room for the rounding up.
void read_disk(uint64_t offset, void* buffer, size_t size);
void write_disk(uint64_t offset, const void* buffer, size_t size);

void ring(char signal);

}  // namespace isadiff::guest
