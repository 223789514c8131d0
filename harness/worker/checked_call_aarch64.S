// The stand-ins of checked_call.hpp, for the AArch64 procedure call standard.
#include "checked_call_layout.h"

// The frame, from the stack pointer up.
#define FRAME_WORDS (ARGUMENT_WORDS + CANARY_WORDS)
#define SELF (8 * FRAME_WORDS)  // The frame's own address.
#define OUTER (SELF + 8)        // The frame of the checked call around this one.
#define CONTROL (SELF + 16)
#define COPIED (SELF + 24)      // The number of argument words.
#define TARGET (SELF + 32)      // The function to call.
#define REGISTERS (SELF + 48)
#define SAVED (REGISTERS + REGISTERS_SIZE)
#define FRAME (SAVED + 20 * 8)

#define INTEGER_REGISTERS x19, x20, x21, x22, x23, x24, x25, x26, x27, x28, x29
#define FLOAT_REGISTERS d8, d9, d10, d11, d12, d13, d14, d15

#define ARGUMENT_NUMBERS 0, 1, 2, 3, 4, 5, 6, 7

  .arch armv8-a+sve

// Sets a bit of w15, in the order of preserved_names, if the last comparison found a difference.
.macro note_damage bit
  b.eq 9f
  orr w15, w15, #(1 << (\bit))
9:
.endm

.macro address_of_innermost_frame reg
  mrs \reg, tpidr_el0
  add \reg, \reg, #:tprel_hi12:innermost_frame, lsl #12
  add \reg, \reg, #:tprel_lo12_nc:innermost_frame
.endm

.macro load_global reg, name
  adrp \reg, \name
  ldr \reg, [\reg, #:lo12:\name]
.endm

// Branches to `label` if the CPU lacks SVE. Clobbers x10.
.macro branch_unless_sve label
  adrp x10, isadiff_vector_extension
  ldr w10, [x10, #:lo12:isadiff_vector_extension]
  cmp w10, #EXTENSION_SVE
  b.ne \label
.endm

.macro poison_sve_vector n
  dup z\n\().d, x9
.endm

.macro poison_neon_vector n
  dup v\n\().2d, x9
.endm

// Fills the numbered vector registers with x9 at their full width.
.macro poison_vectors numbers:vararg
  branch_unless_sve 7f
  .irp n, \numbers
  poison_sve_vector \n
  .endr
  b 8f
7:
  .irp n, \numbers
  poison_neon_vector \n
  .endr
8:
.endm

// Fills the predicate registers through z31, and clears the first-fault register.
.macro poison_predicates
  branch_unless_sve 8f
  load_global x10, isadiff_mask_poison
  dup z31.d, x10
  addvl sp, sp, #-1
  str z31, [sp]
  pfalse p0.b
  wrffr p0.b
  .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
  ldr p\n, [sp]
  .endr
  addvl sp, sp, #1
8:
.endm

// Sets the low 64 bits of vector register `n` to `reg`, and keeps poison in the rest.
.macro insert_low_word n, reg
  branch_unless_sve 7f
  insr z\n\().d, \reg
  b 8f
7:
  mov v\n\().d[0], \reg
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
  adrp x16, isadiff_checked_functions + 8 * index
  ldr x16, [x16, #:lo12:isadiff_checked_functions + 8 * index]
  b checked_call
  .balign STAND_IN_SIZE
  .set index, index + 1
  .endr

  .globl isadiff_poison_scratch_registers
  .hidden isadiff_poison_scratch_registers
  .type isadiff_poison_scratch_registers, @function
isadiff_poison_scratch_registers:
  .cfi_startproc
  load_global x9, isadiff_poison
  poison_predicates
  poison_vectors ARGUMENT_NUMBERS, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31
  .irp n, 1, 2, 3, 4, 5, 6, 7, 8
  mov x\n, x9
  .endr
  ret
  .cfi_endproc
  .size isadiff_poison_scratch_registers, . - isadiff_poison_scratch_registers

  .type checked_call, @function
checked_call:
  .cfi_startproc
  mov x14, sp
  sub sp, sp, #FRAME
  .cfi_adjust_cfa_offset FRAME
  .set offset, SAVED
  .irp reg, INTEGER_REGISTERS, x30, FLOAT_REGISTERS
  str \reg, [sp, #offset]
  .cfi_rel_offset \reg, offset
  .set offset, offset + 8
  .endr
  address_of_innermost_frame x9
  ldr x10, [x9]
  mov x11, sp
  stp x11, x10, [sp, #SELF]
  str x16, [sp, #TARGET]
  str x11, [x9]
  mrs x9, fpcr
  str x9, [sp, #CONTROL]

  // Copy the arguments, up to the first canary among them, and fill the rest with canaries.
  ldr x12, =CANARY
  mov x9, #0
1:
  ldr x10, [x14, x9, lsl #3]
  cmp x10, x12
  b.eq 2f
  str x10, [sp, x9, lsl #3]
  add x9, x9, #1
  cmp x9, #ARGUMENT_WORDS
  b.lo 1b
2:
  str x9, [sp, #COPIED]
3:
  str x12, [sp, x9, lsl #3]
  add x9, x9, #1
  cmp x9, #FRAME_WORDS
  b.lo 3b

  // A signature follows the end markers. Its mark is erased, so that no later call finds it stale.
  ldr x11, [sp, #COPIED]
  add x14, x14, x11, lsl #3
  load_global x9, isadiff_poison
  ldr x10, [x14]
  cmp x10, x12
  b.ne .Luntyped
1:
  ldr x10, [x14, #8]!
  cmp x10, x12
  b.eq 1b
  ldr x13, =SIGNATURE_MARK
  cmp x10, x13
  b.ne .Luntyped
  str xzr, [x14]
  ldr x13, [x14, #8]
  cbz x13, .Luntyped
  cbz x9, .Lcall
  .irp n, ARGUMENT_NUMBERS
  str x\n, [sp, #REGISTERS + 8 * \n]
  str q\n, [sp, #REGISTERS + REGISTERS_VECTOR_OFFSET + 16 * \n]
  .endr
  mov x0, x13
  add x1, sp, #REGISTERS
  mov x2, sp
  mov x3, x11
  bl isadiff_poison_arguments
  load_global x9, isadiff_poison
  mov x8, x9
  poison_predicates
  poison_vectors ARGUMENT_NUMBERS, 16, 17, 18, 19, 20, 21, 22, 23
  .irp n, ARGUMENT_NUMBERS
  ldr x\n, [sp, #REGISTERS + 8 * \n]
  ldr x11, [sp, #REGISTERS + REGISTERS_VECTOR_OFFSET + 16 * \n]
  insert_low_word \n, x11
  .endr

  // Without a signature, the vector calling conventions may apply: they pass arguments in p0 to p3,
  // and preserve the other predicates and z16 to z23.
.Luntyped:
  cbz x9, .Lcall
  poison_vectors 8, 9, 10, 11, 12, 13, 14, 15, 24, 25, 26, 27, 28, 29, 30, 31

  // The free stack, with the stack pointer below it.
  mrs x10, tpidr_el0
  add x10, x10, #:tprel_hi12:isadiff_stack_poison_limit, lsl #12
  add x10, x10, #:tprel_lo12_nc:isadiff_stack_poison_limit
  ldr x11, [x10]
  str xzr, [x10]
  mov x13, sp
  .cfi_def_cfa_register x13
  sub x11, x13, x11
  sub x10, x11, #MIN_STACK_POISON
  cmp x10, #MAX_STACK_POISON
  mov x10, #MIN_STACK_POISON
  csel x11, x11, x10, lo
  and x11, x11, #-128
  sub sp, sp, x11
  mov x10, x13
1:
  .rept 4
  stp q31, q31, [x10, #-32]!
  .endr
  subs x11, x11, #128
  b.ne 1b
  mov sp, x13
  .cfi_def_cfa_register sp

.Lcall:
  ldr x12, =CANARY
  .irp reg, INTEGER_REGISTERS
  ror x12, x12, #3
  mov \reg, x12
  .endr
  .irp n, 8, 9, 10, 11, 12, 13, 14, 15
  ror x12, x12, #3
  insert_low_word \n, x12
  .endr
  .irp n, 10, 11, 12, 13, 14, 15, 16, 17, 18
  mov x\n, x9
  .endr
  ldr x30, [sp, #TARGET]
  blr x30

  // Results are in x0, x1 and v0 to v3. The thread's record of its innermost frame is only the
  // second choice, since an exception that left an inner call leaves it stale.
  mov w15, #0
  address_of_innermost_frame x9
  mov x11, sp
  ldr x10, [x11, #SELF]
  cmp x10, x11
  b.eq 1f
  ldr x10, [x9]
  cmp x10, x11
  note_damage 0
  mov sp, x10
1:
  ldr x10, [sp, #OUTER]
  str x10, [x9]

  ldr x12, =CANARY
  ldr x9, [sp, #COPIED]
1:
  ldr x10, [sp, x9, lsl #3]
  cmp x10, x12
  note_damage 1
  add x9, x9, #1
  cmp x9, #FRAME_WORDS
  b.lo 1b

  .set bit, 3
  .irp reg, INTEGER_REGISTERS
  ror x12, x12, #3
  cmp \reg, x12
  note_damage bit
  .set bit, bit + 1
  .endr
  .irp reg, FLOAT_REGISTERS
  ror x12, x12, #3
  fmov x10, \reg
  cmp x10, x12
  note_damage bit
  .set bit, bit + 1
  .endr

  ldr x9, [sp, #CONTROL]
  mrs x10, fpcr
  cmp x9, x10
  b.eq 1f
  note_damage 2
  adrp x11, isadiff_damaged_control
  add x11, x11, #:lo12:isadiff_damaged_control
  stp w9, w10, [x11]
  msr fpcr, x9
1:
  cbz w15, 2f
  adrp x9, isadiff_damage
  add x9, x9, #:lo12:isadiff_damage
1:
  ldxr w10, [x9]
  orr w10, w10, w15
  stxr w11, w10, [x9]
  cbnz w11, 1b
2:
  .set offset, SAVED
  .irp reg, INTEGER_REGISTERS, x30, FLOAT_REGISTERS
  ldr \reg, [sp, #offset]
  .set offset, offset + 8
  .endr
  add sp, sp, #FRAME
  .cfi_adjust_cfa_offset -FRAME
  ret
  .cfi_endproc
  .size checked_call, . - checked_call

  .section .note.GNU-stack, "", @progbits
