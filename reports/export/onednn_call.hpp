// Writes the statements that describe a case's operands and attributes to oneDNN, and run it.
#pragma once

#include <string>
#include <vector>

#include "cases/case.hpp"

namespace isadiff::exporting {

using Words = std::vector<std::string>;

class OnednnCall {
 public:
  explicit OnednnCall(const Case& c);

  const Case& c;

  // Each declares the operand's descriptor and makes it an argument. It returns the expression to
  // create the primitive with, which is an empty descriptor if the case lacks the operand.
  // `change` is a member call to apply, such as ".reshape({2, 3})".
  std::string bind(std::string_view arg, std::string_view name, std::string_view change = "");
  std::string bind(std::string_view arg, const Tensor& tensor, std::string_view change = "");
  std::string bind_vector(std::string_view arg, std::string_view name);

  void add(std::string_view statement);

  // Weights may have other dims for oneDNN than for us; then `channel_mask` is that of per-channel
  // scales.
  void add_attributes(int channel_mask = 0);

  std::string prop_kind() const;
  std::string algorithm(std::string_view param) const;
  std::string real(std::string_view param) const;
  std::string list(std::string_view param, int64_t added = 0) const;

  // All statements, ending with the creation and execution of the primitive.
  std::string finish(std::string_view primitive, const Words& parameters,
                     std::string_view weights_attr = "");
  // The same for a primitive of src and dst, with `before` and `after` around their descriptors.
  std::string finish_unary(std::string_view primitive, const Words& before, const Words& after);

 private:
  void add_post_ops();
  void add_quantization(const std::string& parent, std::string_view arg, int channel_mask);

  std::string text_;
  std::vector<std::string> arguments_;
};

}  // namespace isadiff::exporting
