// Functions that no compiler would write.
#pragma once

#pragma GCC visibility push(hidden)
extern "C" {
void clobber_register();
void unbalance_stack();
void write_callers_stack();
void flush_denormals();
void illegal_instruction();
// On x86 only.
void set_direction_flag();
void set_x87_precision();
void use_avx2();
float gather_element_1(const float* elements);
// These read one element under a mask, with the rest of the vector beyond it.
void masked_load_avx(const void* element);
void masked_load_avx512(const void* element);
}
#pragma GCC visibility pop

#ifdef __aarch64__
asm(R"(
  .pushsection .text
clobber_register: mov x19, #1; fmov d8, xzr; ret
unbalance_stack: sub sp, sp, #16; ret
write_callers_stack: str xzr, [sp]; ret
flush_denormals: mov x0, #(1 << 24); msr fpcr, x0; ret
illegal_instruction: udf #0
  .popsection
)");
#else
asm(R"(
  .pushsection .text
clobber_register: xor %ebx, %ebx; ret
unbalance_stack: ret $16
write_callers_stack: movq $0, 8(%rsp); ret
flush_denormals: movl $0x9fc0, -4(%rsp); ldmxcsr -4(%rsp); ret
illegal_instruction: ud2
set_direction_flag: std; ret
set_x87_precision: movw $0x7f, -2(%rsp); fldcw -2(%rsp); ret
use_avx2: vpaddd %ymm0, %ymm0, %ymm0; vzeroupper; ret
gather_element_1: mov $1, %eax; vmovd %eax, %xmm4; vpcmpeqd %xmm1, %xmm1, %xmm1
  vgatherdps %xmm1, (%rdi, %xmm4, 4), %xmm0; ret
masked_load_avx: mov $-1, %eax; vmovd %eax, %xmm1; vmaskmovps (%rdi), %xmm1, %xmm0; ret
masked_load_avx512: mov $1, %eax; kmovw %eax, %k1; vpmovzxbd (%rdi), %zmm0{%k1}{z}; vzeroupper; ret
  .popsection
)");
#endif
