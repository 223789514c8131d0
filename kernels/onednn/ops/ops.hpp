// Each function runs one case through one part of oneDNN's API.
#pragma once

#include "api/library.hpp"

namespace isadiff::onednn {

void run_matmul(const Call& call);
void run_inner_product(const Call& call);
void run_sgemm(const Call& call);
void run_int8_gemm(const Call& call);
void run_convolution(const Call& call);
void run_pooling(const Call& call);
void run_softmax(const Call& call);
void run_eltwise(const Call& call);
void run_reorder(const Call& call);
void run_layer_normalization(const Call& call);
void run_rnn(const Call& call);

}  // namespace isadiff::onednn
