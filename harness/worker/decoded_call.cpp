#include "decoded_call.hpp"

namespace isadiff::worker {
namespace {

isadiff_tensor read_tensor(wire::Reader& reader, const wire::Operand& operand) {
  isadiff_tensor tensor{};
  tensor.name = reader.get_text();
  tensor.bytes = operand.bytes;
  tensor.dtype = static_cast<isadiff_dtype>(operand.dtype);
  tensor.rank = operand.rank;
  tensor.block_count = operand.block_count;
  tensor.any_layout = operand.any_layout;
  reader.get(tensor.dims, operand.rank);
  reader.get(tensor.strides, operand.rank);
  reader.get(tensor.blocks, operand.block_count);
  return tensor;
}

isadiff_param read_param(wire::Reader& reader) {
  isadiff_param param{};
  param.name = reader.get_text();
  param.choice = reader.get_text();
  param.count = reader.get<int32_t>();
  reader.get(param.values, param.count);
  return param;
}

}  // namespace

void DecodedCall::read(wire::Reader& reader) {
  const auto header = reader.get<wire::Call>();
  call.op = reader.get_text();
  call.implementation = reader.get_text();
  call.implementation_index = header.implementation_index;
  call.threads = header.threads;

  operands.resize(header.tensor_count);
  tensors.clear();
  for (wire::Operand& operand : operands) {
    operand = reader.get<wire::Operand>();
    tensors.push_back(read_tensor(reader, operand));
  }
  params.resize(header.param_count);
  for (isadiff_param& param : params) param = read_param(reader);
  post_ops.resize(header.post_op_count);
  for (isadiff_post_op& post_op : post_ops) {
    const auto sent = reader.get<wire::PostOp>();
    post_op = {static_cast<isadiff_post_op_kind>(sent.kind), reader.get_text(), sent.alpha,
               sent.beta, sent.operand < 0 ? nullptr : &tensors[sent.operand]};
  }

  call.tensors = tensors.data();
  call.tensor_count = header.tensor_count;
  call.params = params.data();
  call.param_count = header.param_count;
  call.post_ops = post_ops.data();
  call.post_op_count = header.post_op_count;
}

}  // namespace isadiff::worker
