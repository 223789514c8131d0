#include "reports/content/document.hpp"

namespace isadiff {

std::string text_of(const Line& line) {
  std::string text;
  for (const Phrase& phrase : line) {
    if (!text.empty() && !phrase.text.empty()) text += "  ";
    text += phrase.text;
  }
  return text;
}

}  // namespace isadiff
