find_package(nlohmann_json REQUIRED)

isadiff_test(planted SOURCES blas_test.cpp large_sizes_test.cpp planted_test.cpp
  USES test_support isadiff::plugin nlohmann_json::nlohmann_json)
target_compile_definitions(planted_test PRIVATE ISADIFF_PROGRAM="$<TARGET_FILE:isadiff>")
