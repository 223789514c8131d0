// The only code that uses protobuf; it is built as a module of its own.
#include <onnx/onnx_pb.h>

#include <climits>

#include "harness/audit/onnx_graph.hpp"

namespace isadiff::onnx_graph {
namespace {

Constant take_constant(onnx::TensorProto& tensor) {
  Constant constant{tensor.data_type(), {tensor.dims().begin(), tensor.dims().end()}, {}, {}};
  if (constant.type < float_type || constant.type > int8_type) return constant;
  if (tensor.data_location() == onnx::TensorProto::EXTERNAL) {
    for (const auto& entry : tensor.external_data()) constant.external[entry.key()] = entry.value();
  } else if (tensor.has_raw_data()) {
    constant.data = std::move(*tensor.mutable_raw_data());
  } else if (constant.type != float_type) {
    constant.data.assign(tensor.int32_data().begin(), tensor.int32_data().end());
  } else if (!tensor.float_data().empty()) {
    constant.data.assign(reinterpret_cast<const char*>(tensor.float_data().data()),
                         tensor.float_data_size() * sizeof(float));
  }
  return constant;
}

void add_constant(const std::string& name, onnx::TensorProto& tensor, Graph& graph) {
  if (!graph.constants.emplace(name, take_constant(tensor)).second) graph.ambiguous.insert(name);
}

void take_graph(onnx::GraphProto& source, Graph& graph);

void take_nodes(google::protobuf::RepeatedPtrField<onnx::NodeProto>& nodes, Graph& graph) {
  for (onnx::NodeProto& proto : nodes) {
    Node node{proto.op_type(),
              proto.name(),
              {proto.input().begin(), proto.input().end()},
              {proto.output().begin(), proto.output().end()},
              {},
              {},
              proto.domain()};
    for (onnx::AttributeProto& attribute : *proto.mutable_attribute()) {
      const std::string& name = attribute.name();
      if (attribute.has_g()) take_graph(*attribute.mutable_g(), graph);
      for (onnx::GraphProto& inner : *attribute.mutable_graphs()) take_graph(inner, graph);
      if (attribute.has_s()) node.texts[name] = attribute.s();
      if (attribute.has_i()) node.integers[name] = {attribute.i()};
      if (!attribute.ints().empty())
        node.integers[name].assign(attribute.ints().begin(), attribute.ints().end());
      if (attribute.has_t() && node.op == "Constant" && !node.outputs.empty()) {
        add_constant(node.outputs[0], *attribute.mutable_t(), graph);
      }
    }
    graph.nodes.push_back(std::move(node));
  }
}

// protobuf limits the depth of this recursion.
void take_graph(onnx::GraphProto& source, Graph& graph) {
  for (onnx::TensorProto& tensor : *source.mutable_initializer()) {
    add_constant(tensor.name(), tensor, graph);
  }
  for (const auto* values : {&source.input(), &source.value_info()}) {
    for (const auto& value : *values)
      graph.declared_types[value.name()] = value.type().tensor_type().elem_type();
  }
  take_nodes(*source.mutable_node(), graph);
}

void take_model(onnx::ModelProto& model, Graph& graph) {
  take_graph(*model.mutable_graph(), graph);
  std::set<std::string> defined;
  for (const Node& node : graph.nodes) {
    for (const std::string& name : node.outputs) {
      const bool also_constant = node.op != "Constant" && graph.constants.contains(name);
      if (!name.empty() && (!defined.insert(name).second || also_constant))
        graph.ambiguous.insert(name);
    }
  }
  for (onnx::FunctionProto& function : *model.mutable_functions()) {
    Graph body;
    take_nodes(*function.mutable_node(), body);
    for (const Node& node : body.nodes) graph.ops_of_functions[function.name()].insert(node.op);
  }
}

}  // namespace
}  // namespace isadiff::onnx_graph

bool isadiff_parse_onnx(std::string_view content, isadiff::onnx_graph::Graph& graph) {
  const google::protobuf::LogSilencer silencer;
  onnx::ModelProto model;
  // The operator sets follow the graph, so a file that is cut between fields lacks them.
  if (content.size() > INT_MAX || !model.ParseFromArray(content.data(), content.size()) ||
      !model.has_graph() || (model.ir_version() >= 3 && model.opset_import().empty())) {
    return false;
  }
  isadiff::onnx_graph::take_model(model, graph);
  return true;
}
