// What each op's file in ops/ provides. Each function refuses a case that it cannot express.
#pragma once

#include "reports/export/onednn_call.hpp"

namespace isadiff::exporting {

// `kernel` is as the onednn target names it, where an op has several; "" picks one that fits.
struct OpWriters {
  // benchdnn's arguments, from the driver to the shape.
  std::string (*benchdnn)(const Case&, std::string_view kernel);
  // The statements of one call.
  std::string (*onednn)(OnednnCall&, std::string_view kernel);
  std::string (*cblas)(const Case&) = nullptr;
};

const OpWriters& writers_of(const Op& op);

}  // namespace isadiff::exporting
