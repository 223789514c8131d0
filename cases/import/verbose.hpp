// Lines that oneDNN 1.0 to 3.x prints under ONEDNN_VERBOSE.
#pragma once

#include <optional>

#include "cases/import/problem.hpp"

namespace isadiff::dnnl {

struct VerboseLine {
  bool executed = false;    // Otherwise the primitive was created.
  std::string_view fields;  // From the engine to the shape: what is the same for each repeat.
};

// What follows oneDNN's marker, wherever in the line that is; empty if there is none.
std::optional<std::string_view> after_verbose_marker(std::string_view line);

// Empty for headers, diagnostics and lines of the graph API. Quick, as logs are long.
std::optional<VerboseLine> split_verbose_line(std::string_view after_marker);

Problem parse_verbose_fields(std::string_view fields);

}  // namespace isadiff::dnnl
