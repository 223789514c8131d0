add_library(isadiff_plain_kernels STATIC
  plain/conv.cpp plain/gemm.cpp plain/operand.cpp plain/problem.cpp)
target_include_directories(isadiff_plain_kernels PUBLIC .)
target_link_libraries(isadiff_plain_kernels PUBLIC isadiff::plugin)
set_target_properties(isadiff_plain_kernels PROPERTIES POSITION_INDEPENDENT_CODE ON)

isadiff_plugin(planted planted.cpp
  faults/conv.cpp faults/gemm_process.cpp faults/gemm_values.cpp faults/int8.cpp
  faults/large_sizes.cpp)
isadiff_plugin(unusual unusual.cpp)
target_link_libraries(isadiff_plugin_planted PRIVATE isadiff_plain_kernels)
target_link_libraries(isadiff_plugin_unusual PRIVATE isadiff_plain_kernels)
