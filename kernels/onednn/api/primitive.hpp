// One call of a oneDNN primitive: its arguments, attributes and memory.
#pragma once

#include <vector>

#include "implementations.hpp"
#include "memory.hpp"

namespace isadiff::onednn {

class Primitive {
 public:
  explicit Primitive(const Call& call);

  const Call& call() const { return call_; }
  dnnl_primitive_attr_t attr() const { return attr_.get(); }

  // Passes an operand as argument `arg`, and returns the descriptor to create the primitive with:
  // null if the case lacks the operand.
  DescView bind(int arg, std::string_view name);
  // The same for an operand that oneDNN sees as `desc`.
  DescView bind(int arg, const isadiff_tensor& tensor, Desc desc);
  // Passes the elements of a dense operand as a vector.
  DescView bind_vector(int arg, std::string_view name);

  // Gives the primitive guarded memory for this argument, if it wants any.
  void provide(int arg, const char* name);
  // For weights whose copy in the library's layout depends on the primitive's attributes.
  void copy_weights_with_attributes() { weights_attr_ = attr_.get(); }

  void run(const Creator& create, Training training = Training::same_code);

 private:
  struct Argument {
    int arg;
    isadiff_tensor tensor;
    Desc desc;
    Desc any{};                 // Set if the library picks the layout.
    void* data = nullptr;       // Where `desc` lies during the call.
    Owned<dnnl_memory> user{};  // `desc` at `data`.
    Owned<dnnl_memory> copy{};  // In the library's layout, if that is another.
  };

  void* whole_buffer(const Argument& argument) const;
  dnnl_memory_t prepare(Argument& argument, const_dnnl_primitive_desc_t chosen) const;
  void finish(const Argument& argument) const;
  Owned<dnnl_memory> allocate(const char* name, DescView desc) const;
  void reorder(dnnl_memory_t from, dnnl_memory_t to,
               const_dnnl_primitive_attr_t attr = nullptr) const;

  Call call_;
  Owned<dnnl_primitive_attr> attr_;
  const_dnnl_primitive_attr_t weights_attr_ = nullptr;
  std::vector<Argument> arguments_;
  std::vector<std::pair<int, const char*>> provided_;
};

}  // namespace isadiff::onednn
