// Runs loops with the widest vectors that this CPU has, in a program that starts on any CPU.
#pragma once

namespace isadiff {

#ifdef __x86_64__
template <class Loops>
[[gnu::target("avx2,fma"), gnu::flatten]] void run_with_avx2(const Loops& loops) {
  // gcc keeps what a local copy captured by value in registers. A load of it under a condition
  // would stop it from vectorizing.
  const Loops copy = loops;
  copy();
}
#endif

// `loops` is compiled once for each width. Multiply-adds are not fused, so both give the same bits.
template <class Loops>
void vectorized(const Loops& loops) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return run_with_avx2(loops);
#endif
  loops();
}

}  // namespace isadiff
