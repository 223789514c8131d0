#include "my_gemm.hpp"

#include <immintrin.h>

void my_gemm_avx2(int m, int n, int k, const float* a, const float* b, float* c) {
  for (int i = 0; i < m; ++i, a += k, c += n) {
    int j = 0;
    for (; j + 8 <= n; j += 8) {
      __m256 sum = _mm256_setzero_ps();
      for (int p = 0; p < k; ++p) {
        sum = _mm256_fmadd_ps(_mm256_set1_ps(a[p]), _mm256_loadu_ps(b + p * n + j), sum);
      }
      _mm256_storeu_ps(c + j, sum);
    }
    if (j < n) {
      __m128 sum = _mm_setzero_ps();
      for (int p = 0; p < k; ++p) {
        sum = _mm_fmadd_ps(_mm_set1_ps(a[p]), _mm_loadu_ps(b + p * n + j), sum);
      }
      _mm_storeu_ps(c + j, sum);
    }
  }
}
