#include "harness/launch/worker.hpp"

#include "harness/worker/posix.hpp"

namespace isadiff {

std::shared_ptr<Exchange> make_exchange() {
  return std::make_shared<Exchange>(posix::memory_file("isadiff-exchange"));
}

}  // namespace isadiff
