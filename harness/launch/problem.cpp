#include <cstring>
#include <ranges>
#include <utility>

#include "cases/image.hpp"
#include "harness/launch/problem.hpp"
#include "harness/worker/wire.hpp"
#include "isadiff/plugin.h"

namespace isadiff {
namespace {

static_assert(max_rank == ISADIFF_MAX_RANK && max_blocks == ISADIFF_MAX_BLOCKS);

int position_of(const Case& c, std::string_view name) {
  return static_cast<int>(&c.tensor(name) - c.tensors.data());
}

wire::Operand operand_of(const Tensor& tensor, const Geometry& geometry) {
  wire::Operand operand;
  operand.element_size = size_of(tensor.dtype);
  operand.bytes = geometry.span() * operand.element_size;
  poison(tensor.dtype, std::as_writable_bytes(std::span(&operand.poison, 1)));
  operand.distance = uint64_t{operand.element_size} * tensor.placement.offset;
  operand.dtype = static_cast<uint8_t>(tensor.dtype);
  operand.rank = tensor.dims.size();
  operand.block_count = tensor.layout.blocks.size();
  operand.any_layout = tensor.layout.any;
  operand.at_start = tensor.placement.at_start;
  operand.output = is_output(tensor.name);
  return operand;
}

void put_params(const Case& c, wire::Writer& out) {
  for (const auto& [spec, values] : std::views::zip(c.op->params, c.params)) {
    const bool is_choice = spec.kind == ParamKind::choice;
    const int32_t count = is_choice ? 0 : values.size();
    out.put_text(spec.name);
    out.put_text(is_choice ? spec.choices[static_cast<size_t>(values[0])] : "");
    out.put(count);
    out.put(values.data(), count);
  }
}

void put_post_ops(const Case& c, wire::Writer& out) {
  for (size_t index = 0; index < c.post_ops.size(); ++index) {
    const auto [function, alpha, beta] = c.post_ops[index];
    wire::PostOp post_op{is_eltwise(function) ? ISADIFF_POST_ELTWISE : ISADIFF_POST_SUM, -1, alpha,
                         beta};
    if (is_binary(function)) {
      post_op.kind = ISADIFF_POST_BINARY;
      post_op.operand = position_of(c, post_operand_name(index));
    }
    out.put(post_op);
    out.put_text(name_of(function));
  }
}

}  // namespace

Problem::Problem(const Case& c) : work_(c.work()) {
  const auto same_op = [&](const Case& earlier) { return earlier.op == c.op; };
  wire::Writer calls;
  calls.bytes.reserve(1024);
  calls.put<uint64_t>(std::ranges::count_if(c.earlier, same_op) + 1);
  for (const Case& earlier : c.earlier) {
    if (same_op(earlier)) add_call(earlier, calls);
  }
  add_call(c, calls);
  calls_ = std::move(calls.bytes);
}

void Problem::add_call(const Case& c, wire::Writer& calls) {
  calls.put(wire::Call{static_cast<int32_t>(c.tensors.size()),
                       static_cast<int32_t>(c.params.size()),
                       static_cast<int32_t>(c.post_ops.size()), c.threads, c.implementation_index});
  calls.put_text(c.op->name);
  calls.put_text(c.implementation);
  output_sizes_.clear();
  for (const Tensor& tensor : c.tensors) {
    const Geometry geometry(tensor.dims, tensor.layout);
    wire::Operand operand = operand_of(tensor, geometry);
    if (c.in_place && tensor.name == "src") {
      operand.alias = position_of(c, "dst");
    } else {
      operand.image =
          add_image(c.in_place && tensor.name == "dst" ? c.tensor("src") : tensor, geometry);
    }
    if (operand.output) output_sizes_.push_back(operand.bytes);
    calls.put(operand);
    calls.put_text(tensor.name);
    calls.put(tensor.dims.data(), operand.rank);
    calls.put(geometry.strides().data(), operand.rank);
    for (const Block block : tensor.layout.blocks) calls.put(isadiff_block{block.dim, block.size});
  }
  put_params(c, calls);
  put_post_ops(c, calls);
}

uint64_t Problem::add_image(const Tensor& tensor, const Geometry& geometry) {
  if (geometry.span() == 0 || (!tensor.has_data() && tensor.layout.blocks.empty())) {
    return wire::no_image;
  }
  if (tensor.has_data() && geometry.is_row_major() && geometry.span() == tensor.count()) {
    images_.push_back(values_of(tensor));
  } else {
    Bytes image(geometry.span() * size_of(tensor.dtype));
    write_image(tensor, image.data());
    images_.push_back(share(std::move(image)));
  }
  return std::exchange(image_bytes_, image_bytes_ + wire::padded(images_.back()->size()));
}

size_t Problem::images_offset() const { return wire::padded(calls_.size()); }

void Problem::write(std::byte* destination) const {
  std::memcpy(destination, calls_.data(), calls_.size());
  destination += images_offset();
  for (const Values& image : images_) {
    std::memcpy(destination, image->data(), image->size());
    destination += wire::padded(image->size());
  }
}

}  // namespace isadiff
