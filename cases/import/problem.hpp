// A problem in oneDNN's terms. Verbose lines and benchdnn lines are both read into one, so that
// what it means is worked out in one place.
//
// There are two ways to fail. Text that makes no sense is Malformed. A sound problem that a case
// cannot express is refused with an InputError, whose message is the reason for skipping it.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "cases/case.hpp"
#include "cases/input_error.hpp"

namespace isadiff::dnnl {

struct Malformed : std::runtime_error {
  using std::runtime_error::runtime_error;
};

template <class... Args>
[[noreturn]] void malformed(fmt::format_string<Args...> format, Args&&... args) {
  throw Malformed(fmt::format(format, std::forward<Args>(args)...));
}

// Runs `parse`, and takes any refusal to mean that the text is malformed.
template <class Parse>
decltype(auto) well_formed(const Parse& parse) {
  try {
    return parse();
  } catch (const InputError& error) {
    throw Malformed(error.what());
  }
}

struct Operand {
  std::string type{};
  std::string tag = "abx";
  std::string strides{};
};

using Settings = std::map<std::string, std::string, std::less<>>;

struct Driver;

// All in lower case.
struct Problem {
  const Driver* driver = nullptr;
  std::string shape{};
  std::string primitive{};                                 // As a log names it.
  std::map<std::string, Operand, std::less<>> operands{};  // By our names.
  Settings settings{};  // By the names of benchdnn's options. None is empty.

  std::string_view setting(std::string_view name, std::string_view otherwise = "") const;
  double number(std::string_view name, double otherwise) const;
  int64_t integer(std::string_view name, int64_t otherwise) const;
  const Operand& operand(std::string_view name) const;
};

// One of an op's choices: our word, benchdnn's, and the enumerator of oneDNN's C++ API.
struct Choice {
  std::string_view param, ours, benchdnn, api;
};

// A setting that changes the problem in a way that no case can, unless its value is harmless.
struct Restriction {
  std::string_view setting;
  std::string_view harmless;
};

// A benchdnn driver, and the primitive that it tests. Each op's are in its file in ops/.
struct Driver {
  std::string_view name{};
  std::string_view op{};
  std::string_view primitives{};  // As verbose logs of any version name it.
  std::string_view operands{};    // In the order of options that take a value for each.
  std::string_view options{};     // Each as name=default.
  std::vector<Restriction> restrictions{};
  std::vector<Choice> choices{};
  Case (*build)(const Problem&) = nullptr;
  // Adds what benchdnn implies without an option for it.
  void (*add_implied)(Problem&) = [](Problem&) {};
  // Turns the mask of scales or zero points into one over our dims, which for weights may be other
  // than oneDNN's. Null if it is the same, with per_oc as dim 1.
  uint32_t (*quantization_mask)(const Problem&, const Case&, std::string_view operand,
                                std::string_view mask) = nullptr;
  // Where an op has several drivers, a shape that holds this text is of this one.
  std::string_view shape_mark{};
  bool logs_one_tensor = false;     // Where src and dst are alike.
  bool binary_oc_is_last = false;   // What per_oc means in a binary post-op; otherwise dim 1.
  bool transposed_weights = false;  // Its users hold them as (n, k).
};

double parse_real(std::string_view text);

// Refuses the types that oneDNN has and we do not.
DType parse_type(std::string_view name);
bool is_type_name(std::string_view name);

void add_remark(Case& c, std::string_view remark);

}  // namespace isadiff::dnnl
