#include "harness/audit/model_file.hpp"

#include <dlfcn.h>

#include "cases/input_error.hpp"
#include "cases/safetensors.hpp"
#include "cases/tensor_file.hpp"
#include "harness/audit/onnx_layers.hpp"
#include "harness/process/parts.hpp"

namespace isadiff {
namespace {

Layer layer_of(const StoredTensor& tensor, std::string_view order) {
  Layer layer{.name = tensor.name};
  if (tensor.dims.size() > 5) {
    layer.unchecked = "its weights have over 5 dims";
  } else if (tensor.dims.size() < 2) {
    layer.set_weights(tensor.data, {1, element_count(tensor.dims)}, "oix");
  } else {
    layer.set_weights(tensor.data, tensor.dims, order);
  }
  return layer;
}

bool may_be_weights(const StoredTensor& tensor) {
  for (const char* ending : {"zero_point", "zero_points", "zeros"}) {
    if (tensor.name.ends_with(ending)) return false;
  }
  const bool of_bytes = tensor.type.ends_with('8');
  return tensor.dims.size() >= 2 ||
         (of_bytes && element_count(tensor.dims) > 1 && !tensor.name.ends_with("bias"));
}

Layer stored_layer(const StoredTensor& tensor, std::string_view order) {
  if (tensor.type != "I8") {
    return {.name = tensor.name,
            .unchecked = fmt::format("holds {}, which may be packed, or multiplied in several ways",
                                     tensor.type)};
  }
  if (tensor.dims.size() < 2)
    return {.name = tensor.name, .unchecked = "has one dim, so its filters are not known"};
  return layer_of(tensor, order);
}

// Loading protobuf takes longer than most commands do, so it is in a module that only this loads.
onnx_graph::Graph parse_onnx(std::string_view content) {
  void* module = dlopen((parts_folder() / "readers/onnx.so").c_str(), RTLD_NOW);
  void* entry = module ? dlsym(module, "isadiff_parse_onnx") : nullptr;
  if (!entry) refuse("cannot load the ONNX reader: {}", dlerror());
  onnx_graph::Graph graph;
  if (!reinterpret_cast<decltype(&isadiff_parse_onnx)>(entry)(content, graph)) {
    refuse("is not a whole .npy, safetensors or ONNX file");
  }
  return graph;
}

}  // namespace

bool read_layers(const std::filesystem::path& path, std::string_view order,
                 const LayerVisitor& visit) {
  if (is_npy_file(path)) {
    TensorFile file(path);
    if (file.dtype() != DType::s8)
      refuse("{}: holds {}, not int8 weights", path.string(), name_of(file.dtype()));
    visit(layer_of({path.stem().string(), file.dims(), file.read_all()}, order));
    return true;
  }
  const MappedFile file(path);
  if (is_safetensors(file.content()) || path.extension() == ".safetensors") {
    for (const StoredTensor& tensor :
         within(path.string(), [&] { return integer_safetensors(file.content()); })) {
      if (may_be_weights(tensor)) visit(stored_layer(tensor, order));
      file.release_pages();
    }
    return true;
  }
  within(path.string(), [&] {
    const onnx_graph::Graph graph = parse_onnx(file.content());
    file.release_pages();
    find_onnx_layers(graph, path.parent_path(), visit);
  });
  return false;
}

}  // namespace isadiff
