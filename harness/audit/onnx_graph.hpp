// What we need of an ONNX model, free of protobuf. Subgraphs are merged into the main graph.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace isadiff::onnx_graph {

// The values of TensorProto.DataType.
inline constexpr int float_type = 1;
inline constexpr int uint8_type = 2;
inline constexpr int int8_type = 3;

// Only those of the three types above have their data.
struct Constant {
  int type = 0;
  std::vector<int64_t> dims;
  std::string data;
  std::map<std::string, std::string> external;  // location, offset and length, if it is in a file.
};

struct Node {
  std::string op;
  std::string name;
  std::vector<std::string> inputs;
  std::vector<std::string> outputs;
  std::map<std::string, std::vector<int64_t>> integers;
  std::map<std::string, std::string> texts;
  std::string domain;
};

struct Graph {
  std::vector<Node> nodes;
  std::map<std::string, Constant> constants;
  std::map<std::string, int> declared_types;
  std::set<std::string> ambiguous;  // Names that several subgraphs define.
  std::map<std::string, std::set<std::string>> ops_of_functions;
};

}  // namespace isadiff::onnx_graph

// False if `content` is no ONNX model.
extern "C" bool isadiff_parse_onnx(std::string_view content, isadiff::onnx_graph::Graph& graph);
