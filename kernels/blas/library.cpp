#include "library.hpp"

#include <dlfcn.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <system_error>

namespace isadiff::blas {
namespace {

enum Order : int64_t { row_major = 101, column_major = 102 };
enum Transpose : int64_t { as_is = 111, transposed = 112 };

// Every integer argument has a 64-bit slot on x86-64 and AArch64, so this one signature serves
// libraries with 32-bit and with 64-bit indices.
template <class T>
using Gemm = void(Order, Transpose, Transpose, int64_t m, int64_t n, int64_t k, T alpha, const T* a,
                  int64_t lda, const T* b, int64_t ldb, T beta, T* c, int64_t ldc);

template <class T>
constexpr const char* gemm_name = sizeof(T) == sizeof(float) ? "cblas_sgemm" : "cblas_dgemm";

void* library = nullptr;

struct Storage {
  Order order;
  int64_t leading_dimension;
};

Storage storage_of(const isadiff_tensor& matrix) {
  const int64_t rows = std::max<int64_t>(matrix.dims[0], 1);
  const int64_t columns = std::max<int64_t>(matrix.dims[1], 1);
  const int64_t down = matrix.strides[0];
  const int64_t across = matrix.strides[1];
  if (across == 1 && down >= columns) return {row_major, down};
  if (down == 1 && across >= rows) return {column_major, across};
  // The stride of a dim of size 1, or of an empty matrix, is never used.
  if (columns == 1 || matrix.bytes == 0) return {row_major, std::max(down, columns)};
  if (rows == 1) return {column_major, across};
  throw plugin::Unsupported("CBLAS needs a stride of 1 along rows or columns");
}

// The layout of dst picks the storage order, and an input that differs from it is transposed. So
// each of the eight forms of the call is a case of its own, and replays as itself.
template <class T>
void multiply(const plugin::Call& call) {
  static Gemm<T>* const gemm = function<Gemm<T>>(gemm_name<T>);
  const Storage a = storage_of(call.tensor("src"));
  const Storage b = storage_of(call.tensor("weights"));
  const Storage c = storage_of(call.tensor("dst"));
  call.checked(gemm, c.order, a.order == c.order ? as_is : transposed,
               b.order == c.order ? as_is : transposed, call.size("m"), call.size("n"),
               call.size("k"), call.real("alpha"), call.data<T>("src"), a.leading_dimension,
               call.data<T>("weights"), b.leading_dimension, call.real("beta"), call.data<T>("dst"),
               c.leading_dimension);
}

template <class T>
void smoke_test() {
  if (!dlsym(library, gemm_name<T>)) return;
  // Past the paths for small matrices, with a tail of every width.
  constexpr int64_t size = 255;
  const std::vector<T> input(size * size);
  std::vector<T> output(size * size);
  function<Gemm<T>>(gemm_name<T>)(row_major, as_is, as_is, size, size, size, 1, input.data(), size,
                                  input.data(), size, 0, output.data(), size);
}

}  // namespace

void load(const std::string& file) {
  library = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (!library) throw plugin::Unsupported(std::string("cannot load ") + dlerror());
  if (!dlsym(library, gemm_name<float>) && !dlsym(library, gemm_name<double>)) {
    throw plugin::Unsupported(file + " exports neither cblas_sgemm nor cblas_dgemm");
  }
}

void* symbol(const char* name) {
  if (void* address = dlsym(library, name)) return address;
  throw plugin::Unsupported(std::string("the library does not export ") + name);
}

void require_runnable(const std::string& family) {
  const pid_t child = fork();
  if (child == 0) {
    prctl(PR_SET_DUMPABLE, 0);
    std::signal(SIGILL, SIG_DFL);
    std::signal(SIGABRT, SIG_DFL);
    smoke_test<float>();
    smoke_test<double>();
    _exit(0);
  }
  int status = 0;
  if (child < 0 || waitpid(child, &status, 0) < 0) {
    throw std::system_error(errno, std::generic_category(), "cannot try " + family);
  }
  // Any other death is a defect, which the run will find and report.
  const int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  if (signal == SIGILL) throw plugin::Unsupported("this CPU lacks instructions of " + family);
  if (signal == SIGABRT) throw plugin::Unsupported("the library aborts when asked for " + family);
}

void add_kernels(std::vector<plugin::Kernel>& kernels, const Family& family,
                 const std::string& environment, const Threading& threading, const char* limits) {
  const std::string options = "alpha beta empty nan infinity denormals ";
  const auto add = [&](const char* name, const char* types, void (*run)(const plugin::Call&)) {
    kernels.push_back({.name = name,
                       .op = "gemm",
                       .tier = family.tier,
                       .family = family.name,
                       .environment = environment,
                       .contract = {.types = types,
                                    .options = options + threading.option,
                                    .layouts = "permuted padded",
                                    .limits = limits},
                       .run = [setter = threading.setter, run](const plugin::Call& call) {
                         if (setter) function<void(int64_t)>(setter)(call->threads);
                         run(call);
                       }});
  };
  add("sgemm", "f32", multiply<float>);
  add("dgemm", "f64", multiply<double>);
}

}  // namespace isadiff::blas
