#include "cases/import/descriptor.hpp"

#include <algorithm>

#include "cases/import/problem.hpp"
#include "cases/ops/parts.hpp"
#include "cases/validate.hpp"
#include "cases/words.hpp"

namespace isadiff::dnnl {
namespace {

constexpr std::string_view digits = "0123456789";
constexpr std::string_view signed_digits = "-0123456789";

}  // namespace

Descriptor::Descriptor(std::string_view text, std::string_view keys) : text_(text) {
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view key = rest.substr(0, rest.find_first_of(signed_digits));
    const std::string_view number =
        rest.substr(0, rest.find_first_not_of(signed_digits, key.size())).substr(key.size());
    if (!is_among(key, keys) || number.empty()) {
      malformed("cannot read '{:.40}' in the shape '{:.100}'; each size is one of {} and a number",
                rest, text, keys);
    }
    // Logs print the negative padding that benchdnn can only deduce.
    const int64_t lowest = key[0] == 'p' ? -max_size : 0;
    const int64_t value = well_formed(
        [&] { return within(key, [&] { return parse_integer(number, lowest, INT64_MAX); }); });
    if (value > max_size) refuse("has a size over {}", max_size);
    values_[key] = value;
    rest.remove_prefix(key.size() + number.size());
    if (rest.starts_with('_')) rest.remove_prefix(1);
  }
}

int64_t Descriptor::get(std::string_view key, int64_t otherwise) const {
  const auto found = values_.find(key);
  return found == values_.end() ? otherwise : found->second;
}

int64_t Descriptor::at(std::string_view key) const {
  if (!has(key)) malformed("the shape '{:.100}' lacks {}", text_, key);
  if (get(key, 0) == 0) refuse("has {}0", key);
  return get(key, 0);
}

std::string Descriptor::spatial_letters() const {
  std::string letters;
  for (const char letter : {'d', 'h', 'w'}) {
    const auto given = [&](char key) { return get(std::string{key, letter}, 0) != 0; };
    if (given('i') || given('o') || given('k')) letters += letter;
  }
  if (letters == "dh" || letters == "dw") {
    malformed("the shape '{:.100}' has a depth, so needs both height and width or neither", text_);
  }
  return letters == "d" ? "ddd" : letters == "h" ? "hh" : letters;
}

void Descriptor::set_windows(Case& c) const {
  std::vector<Window> windows;
  for (const char letter : spatial_letters()) {
    const auto key = [&](char first) { return std::string{first, letter}; };
    Window window{at(key('i')),         at(key('k')),     has(key('s')) ? at(key('s')) : 1,
                  get(key('d'), 0) + 1, get(key('p'), 0), get(key('p'), 0)};
    // Without an output size, benchdnn rounds as C does and then pads to fit.
    const int64_t output = get(key('o'), 0) != 0 ? at(key('o')) : window.output();
    if (output < 1 || window.extent() > max_size) refuse("has a window wider than its input");
    const int64_t padding = (output - 1) * window.stride + window.extent() - window.input;
    if (get(key('o'), 0) != 0 && !has(key('p'))) window.pad_before = padding / 2;
    window.pad_after = padding - window.pad_before;
    windows.push_back(window);
  }
  if (windows.empty()) malformed("the shape '{:.100}' lacks ih and kh, or the like", text_);
  isadiff::set_windows(c, windows);
}

Dims parse_sizes(std::string_view text) {
  if (text.contains('*')) refuse("has sizes that are only known at run time");
  return well_formed([&] {
    return within(fmt::format("the shape '{:.100}'", text), [&] { return parse_dims(text); });
  });
}

bool looks_like_shape(std::string_view word) {
  const size_t digit = word.find_first_of(digits);
  if (digit == std::string_view::npos) return false;
  if (digit == 0) {
    const size_t end = word.find_first_not_of(digits);
    return end == std::string_view::npos || (word[end] == 'x' && word[0] != '0') ||
           word[end] == 'n' || word.substr(end, 2) == "_n";
  }
  const std::string_view key = word.substr(0, digit);
  return is_among(key, "g mb ic oc l t sic slc dhc") || is_among(key, window_keys);
}

}  // namespace isadiff::dnnl
