add_library(test_support STATIC program.cpp)
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR}/..)
target_compile_definitions(test_support
  PRIVATE ISADIFF_PROGRAM="$<TARGET_FILE:isadiff>"
  PUBLIC ISADIFF_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_compile_options(test_support PRIVATE -O0)
target_link_libraries(test_support PUBLIC isadiff_cases GTest::gtest)
get_property(plugins GLOBAL PROPERTY ISADIFF_PLUGINS)
add_dependencies(test_support isadiff ${plugins})
