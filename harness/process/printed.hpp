// What a process printed or died of, as text that is safe to show.
#pragma once

#include <string>
#include <string_view>

namespace isadiff {

// "SIGSEGV".
std::string signal_name(int signal);

// As one line of ASCII, safe for a terminal or a report.
std::string ascii_line(std::string_view text);

// The end of what a process printed, made printable.
std::string printable_end(std::string_view printed);

}  // namespace isadiff
