#include "cases/words.hpp"

#include <charconv>

#include "cases/input_error.hpp"

namespace isadiff {

std::vector<std::string_view> fields_of(std::string_view text, char separator) {
  std::vector<std::string_view> fields;
  for (size_t end = 0; end != std::string_view::npos; text.remove_prefix(end + 1)) {
    end = text.find(separator);
    fields.push_back(text.substr(0, end));
  }
  return fields;
}

bool is_among(std::string_view word, std::string_view list) {
  if (word.empty() || word.contains(' ')) return false;
  for (size_t at = list.find(word); at != std::string_view::npos; at = list.find(word, at + 1)) {
    const size_t end = at + word.size();
    if ((at == 0 || list[at - 1] == ' ') && (end == list.size() || list[end] == ' ')) return true;
  }
  return false;
}

int64_t parse_integer(std::string_view text, int64_t low, int64_t high) {
  int64_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size() || value < low || value > high) {
    refuse("'{:.40}' is not a whole number from {} to {}", text, low, high);
  }
  return value;
}

Dims parse_dims(std::string_view text) {
  Dims dims;
  for (const std::string_view size : fields_of(text, text.contains(',') ? ',' : 'x')) {
    if (dims.size() == max_rank) refuse("over the limit of {} dims", max_rank);
    dims.push_back(parse_integer(size, 0, int64_t{1} << 48));
  }
  return dims;
}

}  // namespace isadiff
