#pragma once

#include <optional>
#include <string>

#include "cases/case.hpp"
#include "cases/tier.hpp"

namespace isadiff {

// The problem without its data, which benchdnn makes up itself. `kernel` may be "inner_product".
// Refuses what benchdnn cannot be asked for.
std::string benchdnn_line(const Case& c, std::string_view kernel = "",
                          std::optional<Tier> tier = {});

}  // namespace isadiff
