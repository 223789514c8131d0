// Shell completion, for the scripts in scripts/completion, which call `isadiff --complete WORD...`.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace isadiff {

// For each command, its options with their dashes.
using CommandOptions = std::map<std::string, std::vector<std::string>>;

// What the last of `words`, which follow the program's name, may become. Nothing if it is a file.
std::vector<std::string> completions(const CommandOptions& commands,
                                     std::vector<std::string> words);

}  // namespace isadiff
