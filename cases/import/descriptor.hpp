// benchdnn's two ways to write sizes, "mb1ic3ih14oc16kh3" and "2x3x4", which logs use too.
#pragma once

#include <map>
#include <string_view>

#include "cases/case.hpp"

namespace isadiff::dnnl {

inline constexpr std::string_view window_keys =
    "id od kd sd pd dd ih oh kh sh ph dh iw ow kw sw pw dw";

class Descriptor {
 public:
  // `keys` are those that it may have, with spaces between them. It must outlive the descriptor,
  // as must `text`.
  Descriptor(std::string_view text, std::string_view keys);

  bool has(std::string_view key) const { return values_.contains(key); }
  int64_t get(std::string_view key, int64_t otherwise) const;
  // Must be given, and not 0.
  int64_t at(std::string_view key) const;

  // The spatial dims that are given, as letters of "dhw". Those left out at the end repeat the
  // first.
  std::string spatial_letters() const;

  // Sets the lists of a conv or pool.
  void set_windows(Case& c) const;

 private:
  std::string_view text_;
  std::map<std::string_view, int64_t> values_;
};

Dims parse_sizes(std::string_view text);

// Tells a batch file of bare shapes from other text.
bool looks_like_shape(std::string_view word);

}  // namespace isadiff::dnnl
