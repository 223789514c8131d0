find_package(CLI11 REQUIRED)
find_package(Threads REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/harness/(worker/|onnx/|cli/main.cpp|cli/huge_pages.cpp)")
isadiff_layer(harness SOURCES ${sources} worker/trace.cpp
  USES isadiff_reference isadiff_generators isadiff_reports isadiff::plugin Threads::Threads)
target_link_libraries(isadiff_harness PRIVATE CLI11::CLI11)
isadiff_vectorize(compare/comparator.cpp sweep/errors.cpp sweep/inputs.cpp)

# CLI11 is slow to optimize, and runs once.
set_source_files_properties(cli/options.cpp PROPERTIES COMPILE_OPTIONS -Og)

add_subdirectory(onnx)

add_executable(isadiff cli/main.cpp)
if(NOT ISADIFF_SANITIZE) # ASan must keep its own allocator.
  target_sources(isadiff PRIVATE cli/huge_pages.cpp)
  # Where it can inline only one of new and delete, GCC warns that they do not match.
  set_target_properties(isadiff PROPERTIES UNITY_BUILD OFF)
endif()
add_dependencies(isadiff isadiff_onnx_reader)
target_link_libraries(isadiff PRIVATE isadiff_harness)
target_compile_definitions(isadiff PRIVATE ISADIFF_VERSION="${PROJECT_VERSION}")
