add_library(isadiff_plain_ops STATIC elementwise.cpp pool.cpp rnn.cpp)
target_link_libraries(isadiff_plain_ops PUBLIC isadiff_plain_kernels)
set_target_properties(isadiff_plain_ops PROPERTIES POSITION_INDEPENDENT_CODE ON)

isadiff_plugin(planted_ops planted_ops.cpp large_size_faults.cpp)
isadiff_plugin(unusual_ops unusual_ops.cpp)
foreach(name IN ITEMS planted_ops unusual_ops)
  target_link_libraries(isadiff_plugin_${name} PRIVATE isadiff_plain_ops)
endforeach()
