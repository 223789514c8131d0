// Assembly functions that return the initial value of an accumulator, which should be zero. The
// wrong ones take it from state that the ABI leaves undefined, or leave state dirty.
#pragma once

#include <cstdint>

// Every argument is zero. `on_stack` is passed on the stack.
using InitialValue = uint32_t(int8_t byte, int word, float real, long, long, long, long, long, long,
                              long, int on_stack);

// X(name, tier, assembly). Names that begin with correct_ must pass.
#ifdef __aarch64__
#define INITIAL_VALUE_FUNCTIONS(X)                                                                \
  X(correct_narrow_arguments, "neon",                                                             \
    "sxtb w0, w0; orr w0, w0, w1; fmov w1, s0; orr w0, w0, w1; ldr w1, [sp, #8]; orr w0, w0, w1") \
  X(general_register, "neon", "mov w0, w11")                                                      \
  X(result_address_register, "neon", "mov w0, w8")                                                \
  X(unused_argument_vector, "neon", "fmov w0, s1")                                                \
  X(scratch_vector, "neon", "mov w0, v20.s[3]")                                                   \
  X(upper_half_of_saved_vector, "neon", "mov w0, v9.s[2]")                                        \
  X(float_argument_lane, "neon", "mov w0, v0.s[1]")                                               \
  X(upper_bits_of_byte, "neon", "nop")                                                            \
  X(upper_half_of_int, "neon", "lsr x0, x1, #32")                                                 \
  X(upper_half_on_stack, "neon", "ldr w0, [sp, #12]")                                             \
  X(near_stack, "neon", "sub sp, sp, #16; ldr w0, [sp]; add sp, sp, #16")                         \
  X(deep_stack, "neon", "sub sp, sp, #0x30000; ldr w0, [sp]; add sp, sp, #0x30000")               \
  X(upper_lanes_of_argument, "sve", "dup z1.s, z0.s[5]; fmov w0, s1")                             \
  X(upper_lanes_of_saved_vector, "sve", "dup z1.s, z9.s[7]; fmov w0, s1")                         \
  X(predicate, "sve", "ptrue p0.b; cntp x0, p0, p5.s")
#define ASSEMBLY_PREAMBLE ".arch armv8-a+sve\n"
#else
#define INITIAL_VALUE_FUNCTIONS(X)                                                                 \
  X(correct_narrow_arguments, "scalar",                                                            \
    "movd %xmm0, %eax; or %edi, %eax; or %esi, %eax; or 32(%rsp), %eax")                           \
  X(correct_mmx, "scalar", "pxor %mm0, %mm0; movd %mm0, %eax; emms")                               \
  X(correct_with_vzeroupper, "avx", "vcmpps $15, %ymm3, %ymm3, %ymm3; vzeroupper; xor %eax, %eax") \
  X(correct_with_xmm_only, "avx", "vcmpps $15, %xmm3, %xmm3, %xmm3; xor %eax, %eax")               \
  X(correct_without_vzeroupper, "avx", "vcmpps $15, %ymm3, %ymm3, %ymm3; xor %eax, %eax")          \
  X(general_register, "scalar", "mov %r10d, %eax")                                                 \
  X(result_register, "scalar", "nop")                                                              \
  X(unused_argument_vector, "scalar", "movd %xmm1, %eax")                                          \
  X(scratch_vector, "scalar", "movhlps %xmm9, %xmm9; movd %xmm9, %eax")                            \
  X(mmx_register, "scalar", "movd %mm2, %eax; emms")                                               \
  X(float_argument_lane, "scalar", "psrlq $32, %xmm0; movd %xmm0, %eax")                           \
  X(upper_half_of_int, "scalar", "mov %rsi, %rax; shr $32, %rax")                                  \
  X(upper_half_on_stack, "scalar", "mov 36(%rsp), %eax")                                           \
  X(near_stack, "scalar", "mov -8(%rsp), %eax")                                                    \
  X(deep_stack, "scalar", "sub $0x30000, %rsp; mov (%rsp), %eax; add $0x30000, %rsp")              \
  X(abi_missing_emms, "scalar", "pxor %mm0, %mm0; movd %mm0, %eax")                                \
  X(abi_x87_value_left, "scalar", "fld1; xor %eax, %eax")                                          \
  X(upper_lanes, "avx", "xorps %xmm2, %xmm2; vextractf128 $1, %ymm2, %xmm2; vmovd %xmm2, %eax")    \
  X(upper_lanes_of_argument, "avx", "vextractf128 $1, %ymm0, %xmm2; vmovd %xmm2, %eax")            \
  X(highest_lanes, "avx512_core", "vextractf32x4 $3, %zmm1, %xmm2; vmovd %xmm2, %eax")             \
  X(extended_vector, "avx512_core", "vmovd %xmm21, %eax")                                          \
  X(mask_register, "avx512_core", "kmovd %k3, %eax")
#define ASSEMBLY_PREAMBLE ""
#endif

#define DEFINE_FUNCTION(name, tier, assembly)                                 \
  extern "C" [[gnu::visibility("hidden")]] InitialValue name;                 \
  asm(ASSEMBLY_PREAMBLE ".pushsection .text\n.balign 4\n" #name ": " assembly \
                        "; "                                                  \
                        "ret\n.popsection");
INITIAL_VALUE_FUNCTIONS(DEFINE_FUNCTION)
