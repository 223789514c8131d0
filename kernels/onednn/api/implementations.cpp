#include "implementations.hpp"

#include <algorithm>
#include <vector>

namespace isadiff::onednn {
namespace {

// "brg_matmul:avx2" and "brg_matmul:avx512_core" are one family.
std::string family_of(std::string name) {
  for (const char* isa : {":sse", ":avx"}) {
    if (const size_t start = name.find(isa); start != std::string::npos) {
      name.erase(start, name.find_first_of(": ", start + 1) - start);
    }
  }
  return name;
}

// Each step costs the library a search, so the list grows only as far as it is read.
class ImplementationList {
 public:
  ImplementationList(const Creator& create, Training training)
      : create_(create), training_left_(training == Training::own_code) {
    cursor_ = create_(dnnl_forward_inference);
    add_current();
  }

  bool has(size_t index) {
    while (cursor_ && index >= found_.size()) advance();
    return index < found_.size();
  }
  size_t wrapped(size_t index) { return has(index) ? index : index % found_.size(); }
  Implementation& operator[](size_t index) { return found_[index]; }

 private:
  void add_current() {
    const char* name = nullptr;
    check(DNNL(primitive_desc_query)(cursor_.get(), dnnl_query_impl_info_str, 0,
                                     static_cast<void*>(&name)),
          "querying the implementation");
    found_.push_back(
        {name + suffix_, make("descriptor", DNNL(primitive_desc_clone), cursor_.get())});
  }

  void advance() {
    if (DNNL(primitive_desc_next_impl)(cursor_.get()) != dnnl_success) {
      cursor_ = std::exchange(training_left_, false) ? for_training() : nullptr;
    }
    if (cursor_) add_current();
  }

  PrimitiveDesc for_training() try {
    suffix_ = " (training)";
    return create_(dnnl_forward_training);
  } catch (const Unsupported&) {
    return nullptr;
  }

  const Creator& create_;
  bool training_left_;
  std::string suffix_;
  PrimitiveDesc cursor_;
  std::vector<Implementation> found_;
};

}  // namespace

Implementation choose_implementation(const Call& call, const Creator& create, Training training) {
  ImplementationList list(create, training);
  const std::string wanted = call->implementation ? call->implementation : "";
  // Several implementations may share a name; then the index tells them apart.
  const size_t numbered = list.wrapped(std::max(call->implementation_index, 0));
  if (wanted.empty() || list[numbered].name == wanted) return std::move(list[numbered]);
  for (size_t index = 0; list.has(index); ++index) {
    if (list[index].name == wanted) return std::move(list[index]);
  }
  for (size_t index = 0; list.has(index); ++index) {
    if (family_of(list[index].name) == family_of(wanted)) return std::move(list[index]);
  }
  return std::move(list[numbered]);
}

}  // namespace isadiff::onednn
