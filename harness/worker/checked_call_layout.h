/* What checked_call.cpp, poison.cpp and the assembly for each architecture agree on. */
#pragma once

#define STAND_IN_COUNT 256
#define STAND_IN_SIZE 16

/* The callee finds on the stack a copy of its arguments, then canaries. */
#define ARGUMENT_WORDS 16
#define CANARY_WORDS 32

/* ISADIFF_END_OF_ARGUMENTS, which the assembler cannot take from plugin.h. */
#define CANARY 0x15ad1ff5ca9a21e5

/* ISADIFF_SIGNATURE_FOLLOWS. */
#define SIGNATURE_MARK 0x15ad1ff5519a7e5

/* struct ArgumentRegisters: 8 general registers, then 8 vector registers of 16 bytes. */
#define REGISTERS_VECTOR_OFFSET 64
#define REGISTERS_SIZE 192

/* Bytes of free stack that a call poisons, if it has no thread-local limit; and at most. */
#define MIN_STACK_POISON 1024
#define MAX_STACK_POISON 0x80000

/* Values of isadiff_vector_extension. */
#define EXTENSION_NONE 0
#define EXTENSION_AVX 1
#define EXTENSION_AVX512 2
#define EXTENSION_SVE 3

/* Bits of isadiff_damage that are no damage. */
#define DIRTY_UPPER_HALVES_BIT 29
#define WIDE_ARGUMENTS_BIT 30
