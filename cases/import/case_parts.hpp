// Steps from a problem to a case that several drivers take.
#pragma once

#include "cases/import/problem.hpp"

namespace isadiff::dnnl {

// benchdnn's --mb, --l and --t replace a size unless they are 0.
int64_t overridden(const Problem& problem, std::string_view setting, int64_t size);

// A case of the driver's op, whose list `dims` is the problem's shape.
Case of_dims(const Problem& problem);

// Sets the choice that oneDNN calls `word`. Refuses one that we lack.
void set_choice(const Problem& problem, Case& c, std::string_view param, std::string_view word);

// The driver's operands, dense, once the parameters are set.
void add_main_operands(const Problem& problem, Case& c);
void set_layout(const Problem& problem, std::string_view name, Case& c);
// Both, for an op whose operands have the same dims for oneDNN as for us.
Case with_operands(const Problem& problem, Case c);

// If the problem has one. `mask` has the dims of dst along which it varies.
void add_bias(const Problem& problem, uint32_t mask, Case& c);

// For a driver whose --tag, given one value, means src alone.
void leave_dst_layout_open(Problem& problem);

}  // namespace isadiff::dnnl
