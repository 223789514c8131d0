cmake_minimum_required(VERSION 4.4)
project(isadiff VERSION 0.1.0 LANGUAGES C CXX ASM)

set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2")

option(ISADIFF_TESTS "Build the tests" ON)
option(ISADIFF_WORKER_ONLY "Build only the worker and our own kernels, as a cross-build does" OFF)
option(ISADIFF_FUZZ "Build only the fuzzers; needs Clang" OFF)
option(ISADIFF_TRACE "Instrument the reference and the built-in kernels for isadiff explore" OFF)
option(ISADIFF_COVERAGE "Build for scripts/coverage; needs Clang" OFF)
option(ISADIFF_SANITIZE "Build with ASan and UBSan, for the unit tests" OFF)
option(ISADIFF_WERROR "Treat warnings as errors; by default as the environment says" $ENV{ISADIFF_WERROR})

# Fusing a*b+c would make generated data and references depend on the compiler and CPU.
add_compile_options(-Wall -Wextra $<$<BOOL:${ISADIFF_WERROR}>:-Werror> -ffp-contract=off)

# Parsing headers once for many files cuts a full build to a third.
set(CMAKE_UNITY_BUILD ON CACHE BOOL "Compile several source files as one")
set(CMAKE_UNITY_BUILD_BATCH_SIZE 20)

include(cmake/Compiler.cmake)
include(cmake/Targets.cmake)

if(ISADIFF_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all
    -gline-tables-only)
  add_link_options(-fsanitize=address,undefined)
  set(CMAKE_CXX_FLAGS_RELEASE "-O1")
  add_subdirectory(cases)
  add_subdirectory(tests/fuzz)
  return()
endif()

if(ISADIFF_SANITIZE)
  # Optimizing would take longer than it saves in the tests.
  set(CMAKE_CXX_FLAGS_RELEASE "-O0")
endif()

# Kernels and their worker are never sanitized: they are watched by guard pages instead.
add_subdirectory(kernels)
add_subdirectory(harness/worker)
if(ISADIFF_WORKER_ONLY)
  return()
endif()

if(ISADIFF_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()

foreach(folder IN ITEMS cases reference generators reports harness)
  add_subdirectory(${folder})
endforeach()
add_dependencies(isadiff isadiff-worker)
include(cmake/ArmWorker.cmake)
include(cmake/Install.cmake)

include(cmake/Package.cmake)

set(ISADIFF_TRACE_FLAGS -fsanitize-coverage=trace-pc,trace-cmp CACHE STRING "What ISADIFF_TRACE adds")
if(ISADIFF_TRACE)
  foreach(target IN ITEMS reference exact_gemm builtin_ops plugin_builtin plugin_classic)
    target_compile_options(isadiff_${target} PRIVATE ${ISADIFF_TRACE_FLAGS})
  endforeach()
elseif(ISADIFF_COVERAGE)
  include(cmake/Coverage.cmake)
endif()

if(ISADIFF_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
