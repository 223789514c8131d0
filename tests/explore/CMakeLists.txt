isadiff_plugin(planted_needle needle.cpp)
target_compile_options(isadiff_plugin_planted_needle PRIVATE ${ISADIFF_TRACE_FLAGS})

isadiff_test(explore SOURCES explore_test.cpp USES test_support)
add_dependencies(explore_test isadiff_plugin_planted_needle)
