# The language standards, and the compilers that have them.
set(CMAKE_C_STANDARD 23)
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

# Debian's cross-compiler is older, so the worker and the kernels keep to what GCC 12 has of C++23.
if(ISADIFF_WORKER_ONLY)
  return()
endif()

set(oldest_GNU 16)
set(oldest_Clang 22)
if(CMAKE_CXX_COMPILER_VERSION VERSION_LESS "${oldest_${CMAKE_CXX_COMPILER_ID}}")
  message(FATAL_ERROR "isadiff needs GCC ${oldest_GNU} or Clang ${oldest_Clang}, but "
    "${CMAKE_CXX_COMPILER} is version ${CMAKE_CXX_COMPILER_VERSION}. "
    "Put a newer one first on PATH, or in CC and CXX, and delete ${PROJECT_BINARY_DIR}.")
endif()

if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  # Left alone, Clang takes the distribution's libstdc++, which may be older than that of g++.
  execute_process(COMMAND g++ -print-libgcc-file-name
    OUTPUT_VARIABLE libgcc COMMAND_ERROR_IS_FATAL ANY)
  cmake_path(GET libgcc PARENT_PATH gcc_folder)
  add_compile_options(--gcc-install-dir=${gcc_folder})
  add_link_options(--gcc-install-dir=${gcc_folder})
  # Loops that must vectorize join conditions without branching, and RapidCheck uses
  # std::aligned_storage.
  add_compile_options(-Wno-bitwise-instead-of-logical -Wno-deprecated-declarations)
endif()
