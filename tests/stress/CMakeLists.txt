find_package(nlohmann_json REQUIRED)

add_library(unruly MODULE unruly_plugin.cpp)
target_link_libraries(unruly PRIVATE isadiff::plugin)
target_compile_options(unruly PRIVATE -O0 -fno-sanitize=all)
set_target_properties(unruly PROPERTIES PREFIX "")

isadiff_test(stress
  SOURCES folder_test.cpp gtest_layer_test.cpp killing_test.cpp plugin_test.cpp stress.cpp
  USES test_support isadiff::plugin nlohmann_json::nlohmann_json)
target_compile_definitions(stress_test
  PRIVATE ISADIFF_PROGRAM="$<TARGET_FILE:isadiff>" UNRULY_PLUGIN="$<TARGET_FILE:unruly>")
add_dependencies(stress_test unruly)
