// The Worker behind every launcher.
#pragma once

#include <functional>

#include "harness/launch/worker.hpp"
#include "harness/process/connection.hpp"

namespace isadiff {

// Starts a worker process. `exchange` is -1 unless the launcher shares memory.
using Connect = std::function<std::unique_ptr<Connection>(int exchange)>;

// Connects when first used, and again whenever the connection is lost.
std::unique_ptr<Worker> make_worker(Settings settings, Connect connect, double slowdown,
                                    std::shared_ptr<Exchange> exchange);

}  // namespace isadiff
