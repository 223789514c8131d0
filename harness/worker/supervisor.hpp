// Takes batches from the harness, has a runner work through them, and outlives its failures.
#pragma once

#include <string>

#include "isadiff/plugin.h"
#include "link.hpp"

namespace isadiff::worker {

// Returns when the harness closes the stream, with no process left behind.
void supervise(const isadiff_plugin& plugin, const std::string& via, Link& link);

}  // namespace isadiff::worker
