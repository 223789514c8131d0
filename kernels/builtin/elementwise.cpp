#include "elementwise.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "core/scratch.hpp"
#include "lane_kernels.hpp"
#include "operand.hpp"

namespace isadiff::builtin {
namespace {

// One line of src at a time, copied out as floats and padded to whole blocks.
class Line {
 public:
  Line(const LaneKernels& kernels, const plugin::Call& call, int dim)
      : kernels_(kernels),
        shape_(call.tensor("dst")),
        src_(call.find("src")),
        dst_(call.find("dst")),
        src_scales_(call.find("src_scales")),
        src_zero_points_(call.find("src_zero_points")),
        dst_scales_(call.find("dst_scales")),
        dst_zero_points_(call.find("dst_zero_points")),
        dim_(dim),
        size_(shape_.dims[dim]),
        padded_size_(round_up(size_, kLaneBlock)) {
    thread_local Scratch<float> scratch;
    values_ = scratch.reserve(2 * padded_size_);
    operand_ = values_ + padded_size_;
  }

  // Reads each line of src, lets `compute` change it, and quantizes it into dst.
  template <class Compute>
  void transform_each(const Compute& compute) {
    if (is_empty(shape_)) return;
    Index dims;
    std::copy_n(shape_.dims, dims.size(), dims.begin());
    dims[dim_] = 1;
    do {
      read();
      compute();
      write();
    } while (advance(index_, dims.data(), 0, shape_.rank));
  }

  void read() const { src_.read(index_, dim_, size_, values_); }

  void dequantize() const {
    apply(Pass::subtract, src_zero_points_);
    apply(Pass::multiply, src_scales_);
  }

  void apply(Pass pass) const { kernels_(pass, values_, operand_, padded_size_ / kLaneBlock); }

  void apply(Pass pass, float operand) const {
    std::fill_n(operand_, padded_size_, operand);
    apply(pass);
  }

  float maximum() const {
    reduce(Pass::maximum, -std::numeric_limits<float>::infinity());
    return *std::max_element(operand_, operand_ + kLaneBlock);
  }

  double sum() const {
    reduce(Pass::sum, 0);
    return std::accumulate(operand_, operand_ + kLaneBlock, 0.0);
  }

 private:
  void apply(Pass pass, const Operand& operand) const {
    if (!operand) return;
    operand.read(index_, dim_, size_, operand_);
    apply(pass);
  }

  void reduce(Pass pass, float neutral) const {
    std::fill(values_ + size_, values_ + padded_size_, neutral);
    apply(pass);
  }

  void write() const {
    apply(Pass::divide, dst_scales_);
    apply(Pass::add, dst_zero_points_);
    if (dst_.dtype() == ISADIFF_S8) apply(Pass::round_to_s8);
    if (dst_.dtype() == ISADIFF_U8) apply(Pass::round_to_u8);
    dst_.write(index_, dim_, size_, values_);
  }

  const LaneKernels& kernels_;
  const isadiff_tensor& shape_;
  Operand src_, dst_, src_scales_, src_zero_points_, dst_scales_, dst_zero_points_;
  int dim_;
  int64_t size_, padded_size_;
  Index index_{};
  float* values_;
  float* operand_;
};

int longest_dim(const plugin::Call& call) {
  const isadiff_tensor& dst = call.tensor("dst");
  return static_cast<int>(std::max_element(dst.dims, dst.dims + dst.rank) - dst.dims);
}

void run_softmax(const LaneKernels& kernels, const plugin::Call& call) {
  const int rank = call.tensor("dst").rank;
  const bool is_log = call.choice("algorithm") == "log_softmax";
  Line line(kernels, call, static_cast<int>((call.size("axis") + rank) % rank));
  line.transform_each([&] {
    const float maximum = line.maximum();
    line.apply(Pass::subtract, maximum);
    line.apply(Pass::exp);
    const double sum = line.sum();
    if (is_log) {
      line.read();
      line.apply(Pass::subtract, maximum);
      line.apply(Pass::subtract, static_cast<float>(std::log(sum)));
    } else {
      line.apply(Pass::divide, static_cast<float>(sum));
    }
    line.dequantize();  // Softmax scales its result, not its input.
  });
}

void run_eltwise(const LaneKernels& kernels, const plugin::Call& call) {
  const Pass pass = call.choice("function") == "exp" ? Pass::exp : Pass::relu;
  Line line(kernels, call, longest_dim(call));
  line.transform_each([&] { line.apply(pass); });
}

void run_reorder(const LaneKernels& kernels, const plugin::Call& call) {
  Line line(kernels, call, longest_dim(call));
  line.transform_each([&] { line.dequantize(); });
}

}  // namespace

void add_elementwise_rows(std::vector<plugin::Kernel>& rows) {
  for (const Isa& isa : {kSse41, kAvx, kAvx2, kAvx2Vnni, kAvx512, kAvx512Vnni}) {
    const LaneKernels kernels = jit_lane_kernels(isa);
    const auto add = [&](const char* op, const char* types, const char* limits, auto run) {
      rows.push_back(
          {.name = op,
           .op = op,
           .tier = isa.tier,
           .contract = {.types = types,
                        .options = "* -grouped -post_ops -threads -implementations",
                        .layouts = "permuted strided",
                        .limits = limits,
                        .accuracy = "exp:2"},
           .run = [kernels, run, name = std::string("jit:") + isa.tier](const plugin::Call& call) {
             call.set_implementation(name.c_str());
             run(kernels, call);
           }});
    };
    // An s32 source is left out: it would lose bits on its way through f32.
    const char* f32_and_bytes = "f32 f32s8 f32u8 s8f32 s8s8 s8u8 u8f32 u8s8 u8u8";
    add("softmax", f32_and_bytes, "", run_softmax);
    add("eltwise", "f32", "function==relu|exp", run_eltwise);
    add("reorder", f32_and_bytes, "", run_reorder);
  }
}

}  // namespace isadiff::builtin
