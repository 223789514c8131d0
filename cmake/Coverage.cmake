# The build of scripts/coverage: the reference and the code generators are traced for `explore`,
# and count their branches. Needs Clang.
set(flags -O1 ${ISADIFF_TRACE_FLAGS} -fprofile-instr-generate -fcoverage-mapping
  # An atomic counter keeps its branch from being optimized away, so `explore` sees what is counted.
  -fprofile-update=atomic
  # The counters then live in the profile file, and survive a worker's _exit or crash.
  -mllvm -runtime-counter-relocation)

target_compile_options(isadiff_reference PRIVATE ${flags})
set_property(SOURCE kernels/exact_gemm/x86/tile_generator.cpp kernels/builtin/lane_kernels.cpp
  DIRECTORY kernels/exact_gemm kernels/builtin APPEND PROPERTY COMPILE_OPTIONS ${flags})
foreach(target IN ITEMS reference exact_gemm)
  target_link_options(isadiff_${target} INTERFACE -fprofile-instr-generate)
endforeach()

# Counters cannot leave the Bochs guest. So this worker takes any tier, and generates its code on
# the host, even if the CPU then refuses to run it.
target_compile_options(isadiff-worker PRIVATE "-D__builtin_cpu_supports(feature)=true")
