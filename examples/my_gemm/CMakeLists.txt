cmake_minimum_required(VERSION 4.4)
project(my_gemm LANGUAGES CXX)

find_package(isadiff REQUIRED COMPONENTS gtest)

# Only the kernel gets the flags of its tier: the plugin must load on any CPU.
set_source_files_properties(my_gemm.cpp PROPERTIES COMPILE_OPTIONS "-O2;-mavx2;-mfma")
isadiff_add_plugin(my_gemm_plugin plugin.cpp my_gemm.cpp)

add_executable(my_gemm_test my_gemm_test.cpp)
target_link_libraries(my_gemm_test PRIVATE isadiff::gtest GTest::gtest_main)
target_compile_definitions(my_gemm_test PRIVATE
  PLUGIN="$<TARGET_FILE:my_gemm_plugin>" SAVED_CASES="${PROJECT_SOURCE_DIR}/cases")
add_dependencies(my_gemm_test my_gemm_plugin)

enable_testing()
include(GoogleTest)
gtest_discover_tests(my_gemm_test DISCOVERY_MODE PRE_TEST)
