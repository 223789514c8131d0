/* The interface between isadiff and a kernel library. A plugin is a shared library that exports
 * isadiff_plugin_entry. docs/plugins.md is the guide; docs/ops.md names each op's operands.
 *
 * Within one ISADIFF_PLUGIN_VERSION nothing here moves or changes meaning. */
#ifndef ISADIFF_PLUGIN_H
#define ISADIFF_PLUGIN_H

/* NOLINTBEGIN(modernize-*,readability-identifier-naming,performance-enum-size): this is C. */
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define ISADIFF_PLUGIN_VERSION 1
#define ISADIFF_MAX_RANK 12
#define ISADIFF_MAX_BLOCKS 6

typedef enum isadiff_dtype {
  ISADIFF_F32,
  ISADIFF_F64,
  ISADIFF_BF16,
  ISADIFF_F16,
  ISADIFF_S32,
  ISADIFF_S8,
  ISADIFF_U8
} isadiff_dtype;

typedef struct isadiff_block {
  int32_t dim;
  int32_t size;
} isadiff_block;

typedef struct isadiff_tensor {
  const char* name;
  void* data; /* For an in-place call, src and dst share it. */
  size_t bytes;
  isadiff_dtype dtype;
  int32_t rank;
  int64_t dims[ISADIFF_MAX_RANK];
  int64_t strides[ISADIFF_MAX_RANK]; /* In elements; along a blocked dim, from block to block. */
  int32_t block_count;
  isadiff_block blocks[ISADIFF_MAX_BLOCKS]; /* Dense inner blocks, outermost first. */
  int32_t any_layout; /* Nonzero: copy to or from the layout that the library likes best. */
} isadiff_tensor;

/* A number, a list of numbers, or a named choice (then `count` is 0). */
typedef struct isadiff_param {
  const char* name;
  const char* choice;
  int32_t count;
  double values[ISADIFF_MAX_RANK];
} isadiff_param;

typedef enum isadiff_post_op_kind {
  ISADIFF_POST_ELTWISE, /* y = function(y; alpha, beta) */
  ISADIFF_POST_SUM,     /* y += alpha * (dst before the call - beta) */
  ISADIFF_POST_BINARY   /* y = function(y, operand) */
} isadiff_post_op_kind;

typedef struct isadiff_post_op {
  isadiff_post_op_kind kind;
  const char* function;
  float alpha;
  float beta;
  const isadiff_tensor* operand;
} isadiff_post_op;

typedef void (*isadiff_function)(void);

/* A function may change its own stack arguments, so a stand-in from `checked` leaves the first 16
 * words of the stack unchecked. Pass it this nine times after the last argument, enough to reach
 * the stack, and it checks from there on. */
#define ISADIFF_END_OF_ARGUMENTS UINT64_C(0x15ad1ff5ca9a21e5)

/* One problem, and the services of the worker. Nothing in it outlives the call. */
typedef struct isadiff_call isadiff_call;
struct isadiff_call {
  const char* op;
  const isadiff_tensor* tensors; /* Optional operands that the case lacks are left out. */
  int32_t tensor_count;
  const isadiff_param* params; /* Every parameter of the op. */
  int32_t param_count;
  const isadiff_post_op* post_ops;
  int32_t post_op_count;
  int32_t threads;
  /* For libraries with several implementations: the one named, if it is not "" and exists; else
   * number `implementation_index`, modulo their count, where 0 is the library's own pick. */
  const char* implementation;
  int32_t implementation_index;

  /* Poisoned memory between guard regions, for scratchpads and packed copies. `name` appears in
   * findings; `alignment` is a power of two. */
  void* (*allocate)(isadiff_call* call, const char* name, size_t bytes, size_t alignment);
  /* Says which implementation runs. Call it before running, so that a crash can name it. */
  void (*set_implementation)(isadiff_call* call, const char* name);
  /* Gives the reason for ISADIFF_UNSUPPORTED or ISADIFF_ERROR. */
  void (*set_message)(isadiff_call* call, const char* message);
  /* Returns a stand-in for `function`, to be cast to its type and called once, that checks the
   * callee-saved registers, the stack and the floating-point control state. */
  isadiff_function (*checked)(isadiff_call* call, isadiff_function function);
};

typedef enum isadiff_status { ISADIFF_OK, ISADIFF_UNSUPPORTED, ISADIFF_ERROR } isadiff_status;

/* What a kernel accepts and promises. Strings are lists of words; NULL or "" is the narrowest. */
typedef struct isadiff_contract {
  const char* types;    /* "f32 u8s8s32 s8s8*": src, weights and dst types. Default: f32. */
  const char* options;  /* "alpha beta bias nan", or "* -post_ops". Default: none. */
  const char* layouts;  /* "permuted padded", or "weights=ab|ba". Default: dense row-major. */
  const char* limits;   /* "n%8==0 k<=512 weights>=-64 function==exp|log" */
  const char* accuracy; /* "exp:4 log:2:1e-7": ulps, then absolute error, of approximations. */
  uint32_t alignment;   /* Bytes that every operand's address is a multiple of. */
  uint32_t overread;    /* Bytes past the end of an operand that it may read. */
} isadiff_contract;

typedef struct isadiff_kernel isadiff_kernel;
struct isadiff_kernel {
  const char* name; /* Kernels of different tiers may share one. */
  const char* op;
  const char* tier;
  /* Tells apart code paths of one tier that a library fixes at start-up; each gets a process. */
  const char* family;
  /* "NAME=value NAME=value", set before that process starts. */
  const char* environment;
  isadiff_contract contract;
  isadiff_status (*run)(const isadiff_kernel* kernel, isadiff_call* call);
  const void* user;
};

typedef struct isadiff_plugin isadiff_plugin;
struct isadiff_plugin {
  uint32_t version; /* ISADIFF_PLUGIN_VERSION */
  /* Every kernel, whatever this CPU can run. */
  const isadiff_kernel* kernels;
  size_t kernel_count;
  /* Optional; called once, before any kernel, in a process that is forked afterwards. Loads the
   * library and checks that it runs `tier`. Sets `*text` to the library's name and version, or,
   * when it does not return ISADIFF_OK, to the reason. `argument` is LIB of `--target NAME:LIB`. */
  isadiff_status (*start)(const isadiff_plugin* plugin, const char* argument, const char* tier,
                          const char* family, const char** text);
  const void* user;
};

/* Must run on any CPU of its architecture. */
__attribute__((visibility("default"))) const isadiff_plugin* isadiff_plugin_entry(void);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*,readability-identifier-naming,performance-enum-size) */

#endif
