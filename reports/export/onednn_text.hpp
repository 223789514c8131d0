// The fixed parts of a program for oneDNN. It gets those that it uses.
#pragma once

#include <array>
#include <string_view>

namespace isadiff::onednn_text {

inline constexpr std::string_view includes = R"code(
#include <dlfcn.h>

#include <algorithm>
#include <dnnl.hpp>
#include <dnnl_debug.h>
#include <string>

using namespace dnnl;
using type = memory::data_type;
using dims = memory::dims;
)code";

struct Helper {
  std::string_view use;
  std::string_view code;
};

inline constexpr std::array<Helper, 5> helpers{{
    {"use_threads(", R"code(
void use_threads(int count) {
  void* set = dlsym(RTLD_DEFAULT, "omp_set_num_threads");
  if (set) reinterpret_cast<void (*)(int)>(set)(count);
}
)code"},
    {"any(", R"code(
memory::desc any(const memory::desc& md) {
  return {md.get_dims(), md.get_data_type(), memory::format_tag::any};
}
)code"},
    {"blocked(", R"code(
// The format tag that has these inner blocks and outer strides.
memory::desc blocked(const dims& sizes, type data, const std::string& blocks, const dims& strides) {
  for (int tag = dnnl_format_tag_any + 1; tag < dnnl_format_tag_last; ++tag) {
    const std::string name = dnnl_fmt_tag2str(static_cast<dnnl_format_tag_t>(tag));
    if (name.find_first_of("123456789") != sizes.size() || name.substr(sizes.size()) != blocks) continue;
    const memory::desc md(sizes, data, static_cast<memory::format_tag>(tag));
    if (md.get_strides() == strides) return md;
  }
  throw error(dnnl_unimplemented, "no format tag has this layout");
}
)code"},
    {"pick(", R"code(
// The implementation of that name, or of its family on another tier, or else at that index.
template <class Create>
auto pick(const Create& create, const std::string& name, size_t index) {
  std::vector<std::string> names;
  auto pd = create();
  do names.push_back(pd.impl_info_str()); while (pd.next_impl());
  index %= names.size();
  for (const std::string& start : {name, name.substr(0, name.find(':') + 1)}) {
    const auto fits = [&](const std::string& other) {
      return start == name ? other == name : other.rfind(start, 0) == 0;
    };
    const auto found = std::find_if(names.begin(), names.end(), fits);
    if (start.empty() || found == names.end()) continue;
    if (!fits(names[index])) index = found - names.begin();
    break;
  }
  for (pd = create(); index > 0; --index) pd.next_impl();
  return pd;
}
)code"},
    {"execute(", R"code(
// With `any`, the primitive works on a copy in the layout that it chose.
struct Argument {
  int id;
  memory::desc md;
  void* data;
  bool any = false;
};

void execute(const primitive_desc_base& pd, const engine& cpu, const std::vector<Argument>& arguments,
             const primitive_attr& weights_attr = {}) {
  std::printf("implementation: %s\n", pd.impl_info_str());
  std::fflush(stdout);
  stream queue(cpu);
  const auto allocate = [&](const char* name, const memory::desc& md) {
    const std::vector<char> poison(md.get_size(), -1);
    const size_t to_align = (64 - poison.size() % 64) % 64;
    return memory(md, cpu, place(name, output, poison, near_end, to_align));
  };
  std::unordered_map<int, memory> given, used;
  for (const Argument& a : arguments) {
    used[a.id] = given[a.id] = memory(a.md, cpu, a.data);
    if (!a.any || pd.query_md(query::exec_arg_md, a.id) == a.md) continue;
    used[a.id] = allocate("a copy in the chosen layout", pd.query_md(query::exec_arg_md, a.id));
    const bool weights = a.id == DNNL_ARG_WEIGHTS_LAYER || a.id == DNNL_ARG_WEIGHTS_ITER;
    reorder(given[a.id], used[a.id], weights ? weights_attr : primitive_attr())
        .execute(queue, given[a.id], used[a.id]);
  }
  for (const int id : {DNNL_ARG_SCRATCHPAD, DNNL_ARG_WORKSPACE, DNNL_ARG_MEAN, DNNL_ARG_VARIANCE}) {
    const memory::desc md = pd.query_md(query::exec_arg_md, id);
    if (!used.count(id) && md.get_size() > 0) used[id] = allocate("scratch memory", md);
  }
  primitive(pd.get()).execute(queue, used);
  for (const int id : {DNNL_ARG_DST, DNNL_ARG_DST_ITER, DNNL_ARG_DST_ITER_C}) {
    if (!given.count(id) || given[id] == used[id]) continue;
    reorder(used[id], given[id]).execute(queue, used[id], given[id]);
  }
  queue.wait();
}
)code"},
}};

}  // namespace isadiff::onednn_text
