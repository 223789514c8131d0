#include "primitive.hpp"

#include <algorithm>
#include <cstring>

namespace isadiff::onednn {
namespace {

bool is_output(const isadiff_tensor& tensor) {
  const std::string_view name = tensor.name;
  return name == "dst" || name == "dst_state" || name == "dst_cell";
}

bool reads_dst(const Call& call) {
  return std::ranges::count(call.post_ops(), ISADIFF_POST_SUM, &isadiff_post_op::kind) > 0;
}

Owned<dnnl_memory> memory_at(DescView desc, void* data) {
  return make("memory", DNNL(memory_create), desc, engine(), data);
}

DescView desc_of(const_dnnl_primitive_desc_t chosen, int arg) {
  return DNNL(primitive_desc_query_md)(chosen, dnnl_query_exec_arg_md, arg);
}

void execute(const Call& call, const_dnnl_primitive_desc_t desc,
             std::span<const dnnl_exec_arg_t> args, const char* step) {
  const auto primitive = make("primitive", DNNL(primitive_create), desc);
  check(call.checked(DNNL(primitive_execute), primitive.get(), stream(), args.size(), args.data()),
        step);
  check(DNNL(stream_wait)(stream()), step);
}

}  // namespace

Primitive::Primitive(const Call& call)
    : call_(call), attr_(make("attributes", DNNL(primitive_attr_create))) {
  check(DNNL(primitive_attr_set_scratchpad_mode)(attr(), dnnl_scratchpad_mode_user),
        "asking for a user scratchpad");
  provide(DNNL_ARG_SCRATCHPAD, "scratchpad");
  provide(DNNL_ARG_WORKSPACE, "workspace");
}

DescView Primitive::bind(int arg, std::string_view name) {
  const isadiff_tensor* tensor = call_.find(name);
  return tensor ? bind(arg, *tensor, describe(*tensor)) : nullptr;
}

DescView Primitive::bind(int arg, const isadiff_tensor& tensor, Desc desc) {
  Argument& argument = arguments_.emplace_back(Argument{arg, tensor, std::move(desc)});
  if (!tensor.any_layout) return argument.desc.get();
  argument.any = with_any_layout(argument.desc);
  return argument.any.get();
}

DescView Primitive::bind_vector(int arg, std::string_view name) {
  const isadiff_tensor* tensor = call_.find(name);
  if (!tensor) return nullptr;
  isadiff_tensor vector = *tensor;
  vector.rank = 1;
  vector.dims[0] = element_count(*tensor);
  vector.strides[0] = 1;
  return bind(arg, vector, describe(vector));
}

void Primitive::provide(int arg, const char* name) { provided_.emplace_back(arg, name); }

void Primitive::run(const Creator& create, Training training) {
  const Implementation chosen = choose_implementation(call_, create, training);
  call_.set_implementation(chosen.name.c_str());

  std::vector<dnnl_exec_arg_t> args;
  args.reserve(arguments_.size() + provided_.size());
  for (Argument& argument : arguments_) {
    args.push_back({argument.arg, prepare(argument, chosen.desc.get())});
  }
  std::vector<Owned<dnnl_memory>> provided;
  for (const auto& [arg, name] : provided_) {
    const DescView desc = desc_of(chosen.desc.get(), arg);
    if (rank_of(desc) == 0) continue;
    args.push_back({arg, provided.emplace_back(allocate(name, desc)).get()});
  }
  execute(call_, chosen.desc.get(), args, "execution");
  for (const Argument& argument : arguments_) finish(argument);
}

// An operand ends with its last element, but its descriptor also spans the gap after the last row,
// which oneDNN may therefore read. Such an operand moves to a buffer that has the gap.
void* Primitive::whole_buffer(const Argument& argument) const {
  const isadiff_tensor& tensor = argument.tensor;
  const size_t bytes = DNNL(memory_desc_get_size)(argument.desc.get());
  if (bytes <= tensor.bytes) return tensor.data;
  for (const Argument& other : arguments_) {
    if (other.data && other.tensor.data == tensor.data) return other.data;  // In place.
  }
  const size_t alignment = tensor.dtype == ISADIFF_F64 ? 8 : 4;
  return std::memcpy(call_.allocate<char>(tensor.name, bytes, alignment), tensor.data,
                     tensor.bytes);
}

dnnl_memory_t Primitive::prepare(Argument& argument, const_dnnl_primitive_desc_t chosen) const {
  argument.data = whole_buffer(argument);
  argument.user = memory_at(argument.desc.get(), argument.data);
  const DescView picked = argument.any ? desc_of(chosen, argument.arg) : argument.desc.get();
  if (DNNL(memory_desc_equal)(picked, argument.desc.get())) return argument.user.get();
  argument.copy = allocate(argument.tensor.name, picked);
  if (!is_output(argument.tensor) || reads_dst(call_)) {
    const bool weights = std::string_view(argument.tensor.name).starts_with("weights");
    reorder(argument.user.get(), argument.copy.get(), weights ? weights_attr_ : nullptr);
  }
  return argument.copy.get();
}

void Primitive::finish(const Argument& argument) const {
  const isadiff_tensor& tensor = argument.tensor;
  if (argument.copy && is_output(tensor)) reorder(argument.copy.get(), argument.user.get());
  // Inputs too, so that the worker sees any damage to them.
  if (argument.data != tensor.data && std::memcmp(tensor.data, argument.data, tensor.bytes) != 0) {
    std::memcpy(tensor.data, argument.data, tensor.bytes);
  }
}

Owned<dnnl_memory> Primitive::allocate(const char* name, DescView desc) const {
  return memory_at(desc, call_.allocate<char>(name, DNNL(memory_desc_get_size)(desc)));
}

void Primitive::reorder(dnnl_memory_t from, dnnl_memory_t to,
                        const_dnnl_primitive_attr_t attr) const {
  DescView from_desc = nullptr;
  DescView to_desc = nullptr;
  check(DNNL(memory_get_memory_desc)(from, &from_desc), "querying memory");
  check(DNNL(memory_get_memory_desc)(to, &to_desc), "querying memory");
  const PrimitiveDesc desc =
      make("reorder for the library's layout", DNNL(reorder_primitive_desc_create), from_desc,
           engine(), to_desc, engine(), attr);
  std::vector<dnnl_exec_arg_t> args{{DNNL_ARG_FROM, from}, {DNNL_ARG_TO, to}};
  Owned<dnnl_memory> scratchpad;
  if (attr) {
    scratchpad = allocate("reorder scratchpad", desc_of(desc.get(), DNNL_ARG_SCRATCHPAD));
    args.push_back({DNNL_ARG_SCRATCHPAD, scratchpad.get()});
  }
  execute(call_, desc.get(), args, "the reorder for the library's layout");
}

}  // namespace isadiff::onednn
