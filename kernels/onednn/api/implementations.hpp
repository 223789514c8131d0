// Picks one of the implementations that oneDNN has for a problem.
#pragma once

#include <functional>
#include <span>

#include "library.hpp"

namespace isadiff::onednn {

using PrimitiveDesc = Owned<dnnl_primitive_desc>;

// Creates the descriptor of a problem, at the library's own pick.
using Creator = std::function<PrimitiveDesc(dnnl_prop_kind_t)>;

// Whether an op runs other code for training, which also saves what a backward pass would need.
enum class Training : uint8_t { same_code, own_code };

struct Implementation {
  std::string name;
  PrimitiveDesc desc;
};

// The one that `call` asks for. Those for training come last, and their names end in "(training)".
Implementation choose_implementation(const Call& call, const Creator& create, Training training);

}  // namespace isadiff::onednn
