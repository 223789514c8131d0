#pragma once

// c = a * b, for dense row-major matrices: a is m by k, and b is k by n. n is a multiple of 4.
void my_gemm_avx2(int m, int n, int k, const float* a, const float* b, float* c);
