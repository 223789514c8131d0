/* glibc's header for this compiles only as C. */
#include <sys/platform/x86.h>

/* The condition on which glibc picks its variants with fused multiply-add. */
int glibc_uses_fma(void) {
  return (CPU_FEATURE_ACTIVE(FMA) && CPU_FEATURE_ACTIVE(AVX2)) || CPU_FEATURE_ACTIVE(FMA4);
}
