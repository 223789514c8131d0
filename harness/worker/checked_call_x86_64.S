// The stand-ins of checked_call.hpp, for the System V calling convention.
#include "checked_call_layout.h"

// The frame, from the stack pointer up.
#define FRAME_WORDS (ARGUMENT_WORDS + CANARY_WORDS)
#define SELF (8 * FRAME_WORDS)  // The frame's own address.
#define OUTER (SELF + 8)        // The frame of the checked call around this one.
#define MXCSR (SELF + 16)
#define X87 (SELF + 20)
#define SCRATCH (SELF + 24)
#define COPIED (SELF + 28)      // The number of argument words.
#define TARGET (SELF + 32)      // The function to call.
#define TYPED (SELF + 40)       // Nonzero if a signature says that all types are scalar.
#define X87_STATE (SELF + 48)   // As fnstenv stores it.
#define REGISTERS (SELF + 80)
#define FRAME (REGISTERS + REGISTERS_SIZE + 8)
#define ARGUMENTS (FRAME + 6 * 8 + 8)

#define MXCSR_CONTROL_BITS 0xffc0
#define DIRECTION_FLAG 0x400
#define X87_TAGS (X87_STATE + 8)  // Two bits for each register, both set if it is empty.

#define GENERAL_ARGUMENTS rdi, rsi, rdx, rcx, r8, r9
#define VECTOR_ARGUMENTS 0, 1, 2, 3, 4, 5, 6, 7

// Sets a bit of %ecx, in the order of preserved_names, if the last comparison found a difference.
.macro note_damage bit
  jz 9f
  orl $(1 << (\bit)), %ecx
9:
.endm

// Fills vector registers `first` to 15 at their full width, and all that never hold arguments.
.macro poison_vectors first
  cmpl $EXTENSION_AVX, isadiff_vector_extension(%rip)
  ja 7f
  je 6f
  movq isadiff_poison(%rip), %xmm15
  punpcklqdq %xmm15, %xmm15
  .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14
  .if \n >= \first
  movaps %xmm15, %xmm\n
  .endif
  .endr
  jmp 8f
6:
  .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
  .if \n >= \first
  vbroadcastsd isadiff_poison(%rip), %ymm\n
  .endif
  .endr
  jmp 8f
7:
  .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31
  .if \n >= \first
  vbroadcastsd isadiff_poison(%rip), %zmm\n
  .endif
  .endr
  .irp n, 0, 1, 2, 3, 4, 5, 6, 7
  kmovq isadiff_mask_poison(%rip), %k\n
  .endr
8:
.endm

// Sets `bit` of isadiff_damage if an upper half of ymm0 to ymm15 holds neither zero nor poison.
// Unlike XINUSE, values tell the callee's writes from ours, also in emulators. Clobbers r10, r11.
.macro note_dirty_upper_halves bit
  cmpl $EXTENSION_NONE, isadiff_vector_extension(%rip)
  je 8f
  subq $256, %rsp
  .cfi_adjust_cfa_offset 256
  .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
  vextractf128 $1, %ymm\n, 16 * \n(%rsp)
  .endr
  movl $32, %r10d
5:
  movq -8(%rsp, %r10, 8), %r11
  testq %r11, %r11
  jz 6f
  cmpq isadiff_poison(%rip), %r11
  je 6f
  lock orl $(1 << (\bit)), isadiff_damage(%rip)
  jmp 7f
6:
  decl %r10d
  jnz 5b
7:
  addq $256, %rsp
  .cfi_adjust_cfa_offset -256
8:
.endm

  .section .tbss, "awT", @nobits
  .balign 8
innermost_frame:
  .zero 8

  .text
  .globl isadiff_stand_ins
  .hidden isadiff_stand_ins
  .balign STAND_IN_SIZE
isadiff_stand_ins:
  .set index, 0
  .rept STAND_IN_COUNT
  movq isadiff_checked_functions + 8 * index(%rip), %r11
  jmp checked_call
  .balign STAND_IN_SIZE
  .set index, index + 1
  .endr

  .globl isadiff_poison_scratch_registers
  .hidden isadiff_poison_scratch_registers
  .type isadiff_poison_scratch_registers, @function
isadiff_poison_scratch_registers:
  .cfi_startproc
  movq %rdi, %rax
  poison_vectors 0
  .irp reg, GENERAL_ARGUMENTS
  movq isadiff_poison(%rip), %\reg
  .endr
  ret
  .cfi_endproc
  .size isadiff_poison_scratch_registers, . - isadiff_poison_scratch_registers

  .type checked_call, @function
checked_call:
  .cfi_startproc
  .irp reg, rbx, rbp, r12, r13, r14, r15
  pushq %\reg
  .cfi_adjust_cfa_offset 8
  .cfi_rel_offset %\reg, 0
  .endr
  subq $FRAME, %rsp
  .cfi_adjust_cfa_offset FRAME
  movq %rsp, SELF(%rsp)
  movq %fs:innermost_frame@tpoff, %rbx
  movq %rbx, OUTER(%rsp)
  movq %rsp, %fs:innermost_frame@tpoff
  stmxcsr MXCSR(%rsp)
  fnstcw X87(%rsp)
  movq %r11, TARGET(%rsp)
  movl $0, TYPED(%rsp)

  // Copy the arguments, up to the first canary among them, and fill the rest with canaries.
  movabsq $CANARY, %r12
  xorl %ebx, %ebx
1:
  movq ARGUMENTS(%rsp, %rbx, 8), %rbp
  cmpq %r12, %rbp
  je 2f
  movq %rbp, (%rsp, %rbx, 8)
  incl %ebx
  cmpl $ARGUMENT_WORDS, %ebx
  jb 1b
2:
  movl %ebx, COPIED(%rsp)
3:
  movq %r12, (%rsp, %rbx, 8)
  incl %ebx
  cmpl $FRAME_WORDS, %ebx
  jb 3b

  // A signature follows the end markers. Its mark is erased, so that no later call finds it stale.
  movl COPIED(%rsp), %ebx
  leaq ARGUMENTS(%rsp, %rbx, 8), %rbp
  cmpq %r12, (%rbp)
  jne .Luntyped
1:
  addq $8, %rbp
  cmpq %r12, (%rbp)
  je 1b
  movabsq $SIGNATURE_MARK, %r12
  cmpq %r12, (%rbp)
  jne .Luntyped
  movq $0, (%rbp)
  cmpq $0, 8(%rbp)
  jne 1f
  lock orl $(1 << WIDE_ARGUMENTS_BIT), isadiff_damage(%rip)
  jmp .Luntyped
1:
  cmpq $0, isadiff_poison(%rip)
  je .Lcall
  .set offset, REGISTERS
  .irp reg, GENERAL_ARGUMENTS
  movq %\reg, offset(%rsp)
  .set offset, offset + 8
  .endr
  .irp n, VECTOR_ARGUMENTS
  movups %xmm\n, REGISTERS + REGISTERS_VECTOR_OFFSET + 16 * \n(%rsp)
  .endr
  movq 8(%rbp), %rdi
  leaq REGISTERS(%rsp), %rsi
  movq %rsp, %rdx
  movl %ebx, %ecx
  call isadiff_poison_arguments
  movb %al, TYPED(%rsp)
  poison_vectors 0
  .set offset, REGISTERS
  .irp reg, GENERAL_ARGUMENTS
  movq offset(%rsp), %\reg
  .set offset, offset + 8
  .endr
  // Without a VEX prefix, these loads keep the upper halves.
  .irp n, VECTOR_ARGUMENTS
  movups REGISTERS + REGISTERS_VECTOR_OFFSET + 16 * \n(%rsp), %xmm\n
  .endr
  jmp .Lpoison_rest

.Luntyped:
  cmpq $0, isadiff_poison(%rip)
  je .Lcall
  note_dirty_upper_halves WIDE_ARGUMENTS_BIT
  poison_vectors 8

.Lpoison_rest:
  // The free stack, with the stack pointer below it as older Linux kernels require.
  movq %rsp, %rbx
  subq %fs:isadiff_stack_poison_limit@tpoff, %rbx
  movq $0, %fs:isadiff_stack_poison_limit@tpoff
  leaq -MIN_STACK_POISON(%rbx), %rbp
  cmpq $MAX_STACK_POISON, %rbp
  jb 1f
  movl $MIN_STACK_POISON, %ebx
1:
  andq $-128, %rbx
  movq %rsp, %rbp
  .cfi_def_cfa_register %rbp
  subq %rbx, %rsp
1:
  .irp offset, 16, 32, 48, 64, 80, 96, 112, 128
  movups %xmm15, -\offset(%rsp, %rbx)
  .endr
  subq $128, %rbx
  jnz 1b
  movq %rbp, %rsp
  .cfi_def_cfa_register %rsp

  movq isadiff_poison(%rip), %rax
  .irp n, 0, 1, 2, 3, 4, 5, 6, 7
  movq %rax, %mm\n
  .endr
  emms
  movq %rax, %r10
  movq %rax, %r11

.Lcall:
  movb $8, %al  // For a variadic function, an upper bound of its vector arguments.
  .set bit, 5
  .irp reg, rbx, rbp, r12, r13, r14, r15
  movabsq $(CANARY + bit * 0x0101010101010101), %\reg
  .set bit, bit + 1
  .endr
  call *TARGET(%rsp)

  // Results are in %rax, %rdx and vector registers. The thread's record of its innermost frame is
  // only the second choice, since an exception that left an inner call leaves it stale.
  xorl %ecx, %ecx
  cmpq %rsp, SELF(%rsp)
  je 1f
  cmpq %fs:innermost_frame@tpoff, %rsp
  note_damage 0
  movq %fs:innermost_frame@tpoff, %rsp
1:
  movq OUTER(%rsp), %rsi
  movq %rsi, %fs:innermost_frame@tpoff

  .set bit, 5
  .irp reg, rbx, rbp, r12, r13, r14, r15
  movabsq $(CANARY + bit * 0x0101010101010101), %rsi
  cmpq %rsi, %\reg
  note_damage bit
  .set bit, bit + 1
  .endr

  movabsq $CANARY, %rsi
  movl $FRAME_WORDS, %ebx
1:
  cmpq %rsi, -8(%rsp, %rbx, 8)
  jne 2f
  decl %ebx
  jnz 1b
2:
  cmpl COPIED(%rsp), %ebx
  jbe 1f
  note_damage 1
1:

  stmxcsr SCRATCH(%rsp)
  movl MXCSR(%rsp), %esi
  movl SCRATCH(%rsp), %edi
  andl $MXCSR_CONTROL_BITS, %esi
  andl $MXCSR_CONTROL_BITS, %edi
  cmpl %esi, %edi
  je 1f
  note_damage 2
  movl %esi, isadiff_damaged_control(%rip)
  movl %edi, isadiff_damaged_control + 4(%rip)
  ldmxcsr MXCSR(%rsp)
1:
  fnstenv X87_STATE(%rsp)  // It also masks all exceptions.
  movzwl X87(%rsp), %esi
  cmpw %si, X87_STATE(%rsp)
  je 1f
  note_damage 3
  fnclex
1:
  fldcw X87(%rsp)

  // Without a signature, x87 registers may hold the result; but only MMX code leaves none empty.
  // The check of the enclosing call then finds any other value.
  movzwl X87_TAGS(%rsp), %esi
  cmpl $0xffff, %esi
  je 2f
  cmpl $0, TYPED(%rsp)
  jne 1f
  leal (%rsi, %rsi), %edi
  andl %edi, %esi
  testl $0xaaaa, %esi
  jnz 2f
1:
  orl $(1 << 11), %ecx
  emms
2:

  // Likewise, ymm0 may hold the result.
  cmpl $0, TYPED(%rsp)
  je 1f
  note_dirty_upper_halves DIRTY_UPPER_HALVES_BIT
  cmpl $EXTENSION_NONE, isadiff_vector_extension(%rip)
  je 1f
  vzeroupper
1:
  pushfq
  popq %rsi
  testl $DIRECTION_FLAG, %esi
  note_damage 4
  cld

  jrcxz 1f
  lock orl %ecx, isadiff_damage(%rip)
1:
  addq $FRAME, %rsp
  .cfi_adjust_cfa_offset -FRAME
  .irp reg, r15, r14, r13, r12, rbp, rbx
  popq %\reg
  .cfi_adjust_cfa_offset -8
  .endr
  ret
  .cfi_endproc
  .size checked_call, . - checked_call

  .section .note.GNU-stack, "", @progbits
