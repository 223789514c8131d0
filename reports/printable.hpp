#pragma once

#include <string>
#include <string_view>

namespace isadiff {

// Valid UTF-8 that a terminal, a browser or an XML parser takes as one line of text. Control
// characters, direction overrides and bytes that are not UTF-8 become "\x1b" and the like.
std::string printable(std::string_view text);

// As printable, for the text or a quoted attribute of an HTML or XML element.
std::string markup_text(std::string_view text);

}  // namespace isadiff
