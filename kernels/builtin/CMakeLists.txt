# gemm and conv on the tile kernels of the int8 library, whose inner headers only these targets see.
add_library(isadiff_builtin_ops STATIC contractions.cpp conv.cpp epilogue.cpp gemm.cpp operand.cpp)
target_include_directories(isadiff_builtin_ops PUBLIC ../exact_gemm)
target_link_libraries(isadiff_builtin_ops PUBLIC isadiff::exact_gemm isadiff::plugin)
set_target_properties(isadiff_builtin_ops PROPERTIES POSITION_INDEPENDENT_CODE ON)

function(isadiff_builtin_plugin name)
  isadiff_plugin(${name} ${name}.cpp)
  target_link_libraries(isadiff_plugin_${name} PRIVATE isadiff_builtin_ops)
endfunction()

isadiff_builtin_plugin(builtin)
isadiff_builtin_plugin(classic)
if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  target_sources(isadiff_plugin_builtin PRIVATE elementwise.cpp lane_kernels.cpp)
  isadiff_builtin_plugin(planted_isa)
endif()
