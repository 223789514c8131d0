// A case is one call of an op: parameters, operands, data, and the circumstances of the call.
// An op describes its parameters and operands once; validation, JSON, printing, contracts and
// shrinking all work from that description.
#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cases/tensor.hpp"

namespace isadiff {

struct Case;

enum class ParamKind : uint8_t {
  size,    // An integer, from `minimum` up.
  axis,    // An index into the op's lists, from the end if negative.
  real,    // Always a value of f32, so that every kernel gets the same number.
  choice,  // Stored as an index into `choices`.
};

struct ParamSpec {
  std::string_view name{};
  ParamKind kind = ParamKind::size;
  bool list = false;      // All lists of an op have the same length.
  bool optional = false;  // Contracts must name it to get anything but `simplest`.
  double simplest = 1;
  double minimum = 0;
  std::vector<std::string_view> choices{};
};

enum class Role : uint8_t {
  input,
  side,  // An input such as a bias or scales, which is dense unless a contract asks otherwise.
  output,
};

// Sets of dims are bit masks: bit d stands for dim d.
inline constexpr uint32_t all_dims = ~0U;

struct OperandSpec {
  std::string name{};
  Role role = Role::input;
  Dims dims{};
  bool optional = false;
  uint32_t broadcast_dims = 0;  // Where its size may be 1 instead.
  uint32_t grouped_dims = 0;    // Where its size may be any divisor.
  std::vector<DType> dtypes{};  // Empty for src, weights and dst, which Op::types covers.
};

struct Op {
  std::string_view name{};
  std::vector<ParamSpec> params{};
  std::vector<std::string_view> types{};  // Simplest first.
  // The lengths that its lists may have, and the dim of every operand that their first entry sizes.
  size_t min_list_length = 0;
  size_t max_list_length = 0;
  size_t first_list_dim = 0;
  bool in_place = false;  // May src and dst be one buffer?
  bool post_ops = true;
  // Given parameters and main types, every operand but those of post-ops. Refuses parameters that
  // do not fit together.
  std::vector<OperandSpec> (*operands)(const Case&) = nullptr;
  // Multiply-adds, or the like, for each element of dst.
  double (*work_per_output)(const Case&) = [](const Case&) { return 1.0; };
  bool (*reads_dst)(const Case&) = [](const Case&) { return false; };
  // The size parameter (for a list, its first entry) whose items do not affect each other, or "".
  std::string_view (*batch_param)(const Case&) = [](const Case&) { return std::string_view(); };
};

// The eltwise functions come first. docs/ops.md defines them all.
// clang-format off
enum class Function : uint8_t {
  relu, leaky_relu, clip, linear, abs, sqrt, exp, log, tanh, logistic, elu, swish, hardswish,
  gelu_erf, gelu_tanh, sum, add, sub, mul, div, min, max,
};
inline constexpr std::array<std::string_view, 22> function_names{
  "relu", "leaky_relu", "clip", "linear", "abs", "sqrt", "exp", "log", "tanh", "logistic", "elu",
  "swish", "hardswish", "gelu_erf", "gelu_tanh", "sum", "add", "sub", "mul", "div", "min", "max"};
// clang-format on

constexpr std::string_view name_of(Function f) { return function_names[static_cast<size_t>(f)]; }
constexpr bool is_eltwise(Function function) { return function < Function::sum; }
constexpr bool is_binary(Function function) { return function > Function::sum; }

struct PostOp {
  Function function = Function::relu;
  float alpha = 0;
  float beta = 0;
  bool operator==(const PostOp&) const = default;
};

inline constexpr size_t max_post_ops = 32;

// "post0" for the first post-op.
std::string post_operand_name(size_t position);

struct Case {
  // Has the simplest value of every parameter, and no operands yet.
  explicit Case(const Op& op);

  const Op* op;
  std::vector<std::vector<double>> params;  // In the order of op->params.
  std::vector<PostOp> post_ops;
  std::vector<Tensor> tensors;
  bool in_place = false;
  int threads = 1;
  std::string implementation;    // See isadiff_call.
  int implementation_index = 0;  // See isadiff_call.
  std::vector<Case> earlier;     // Calls made first, in the same process and memory.
  std::string note;              // Where the case comes from, for people.

  int64_t size(std::string_view name) const;
  Dims sizes(std::string_view name) const;
  double real(std::string_view name) const;
  std::string_view choice(std::string_view name) const;
  size_t list_length() const;

  void set(std::string_view name, double value);
  void set_list(std::string_view name, const Dims& values);
  void set_choice(std::string_view name, std::string_view choice);

  const Tensor* find(std::string_view name) const;
  Tensor* find(std::string_view name);
  const Tensor& tensor(std::string_view name) const;
  Tensor& tensor(std::string_view name);

  // Adds the operands that are not optional, dense and without data, once the parameters are set.
  // `types` is one of op->types.
  void add_main_operands(std::string_view types);
  // Adds an optional operand, dense and without data, at its full size along `varying_dims`.
  Tensor& add_operand(std::string_view name, DType dtype, uint32_t varying_dims = all_dims);

  // Every operand that it may have, those of post-ops included.
  std::vector<OperandSpec> operand_specs() const;
  // "u8s8s32", or "f32" when src, weights and dst all are.
  std::string types() const;
  // Is the content of dst before the call an input?
  bool reads_dst() const;
  // Does the kernel read this operand? Then it needs data.
  bool reads(const Tensor& tensor) const;
  int64_t input_elements() const;
  // Multiply-adds and elements moved, with those of earlier calls: a measure of cost.
  double work() const;
};

// Outputs are the operands whose names begin with "dst", other than its scales and zero points.
bool is_output(std::string_view name);

const OperandSpec* find_spec(std::span<const OperandSpec> specs, std::string_view name);

// The same case with every fill turned into explicit values.
Case materialized(Case c);

}  // namespace isadiff
