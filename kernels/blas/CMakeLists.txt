add_library(isadiff_blas STATIC library.cpp)
target_link_libraries(isadiff_blas PUBLIC isadiff::plugin)
set_target_properties(isadiff_blas PROPERTIES POSITION_INDEPENDENT_CODE ON)

foreach(target IN ITEMS cblas openblas blis)
  isadiff_plugin(${target} ${target}.cpp)
  target_link_libraries(isadiff_plugin_${target} PRIVATE isadiff_blas)
endforeach()
