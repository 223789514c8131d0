// The CD that the guest boots from: Linux and isadiff-guest. No target is on it.
#pragma once

#include <string>

#include "harness/worker/posix.hpp"

namespace isadiff {

// The first thing that Bochs needs and this host lacks, or "".
std::string missing_for_bochs();

// A file in memory. Making it takes a tenth of a second, so nothing is kept on disk to go stale.
posix::Descriptor make_boot_image();

}  // namespace isadiff
