# The build tree has the shape of an installation, so the program finds its parts the same way.
set(ISADIFF_PARTS_DIR lib/isadiff)
if(NOT ISADIFF_PARTS_OUTPUT)
  set(ISADIFF_PARTS_OUTPUT ${PROJECT_BINARY_DIR}/${ISADIFF_PARTS_DIR})
endif()
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# isadiff_layer(<folder> SOURCES ... USES ...) makes the library isadiff_<folder>. Its include path
# holds a link to that folder alone, so including a layer that is not in USES fails to compile.
function(isadiff_layer folder)
  cmake_parse_arguments(PARSE_ARGN ARG "" "" "SOURCES;USES")
  set(view ${PROJECT_BINARY_DIR}/layers/${folder})
  file(MAKE_DIRECTORY ${view})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${view}/${folder} SYMBOLIC)
  add_library(isadiff_${folder} STATIC ${ARG_SOURCES})
  target_include_directories(isadiff_${folder} PUBLIC ${view})
  target_link_libraries(isadiff_${folder} PUBLIC ${ARG_USES})
endfunction()

# isadiff_plugin(<name> <source>...) makes the target isadiff_plugin_<name>, for `--target <name>`.
# Plugins carry their own C++ runtime, so that a library under test can load a newer one.
function(isadiff_plugin name)
  add_library(isadiff_plugin_${name} MODULE ${ARGN})
  target_link_libraries(isadiff_plugin_${name} PRIVATE isadiff::plugin ${CMAKE_DL_LIBS})
  target_link_options(isadiff_plugin_${name} PRIVATE
    -static-libstdc++ -static-libgcc LINKER:--exclude-libs,ALL)
  set_target_properties(isadiff_plugin_${name} PROPERTIES
    PREFIX "" OUTPUT_NAME ${name} CXX_VISIBILITY_PRESET hidden
    LIBRARY_OUTPUT_DIRECTORY ${ISADIFF_PARTS_OUTPUT})
  set_property(GLOBAL APPEND PROPERTY ISADIFF_PLUGINS isadiff_plugin_${name})
endfunction()

# isadiff_test(<name> SOURCES ... USES ...) makes the GoogleTest program <name>_test.
function(isadiff_test name)
  cmake_parse_arguments(PARSE_ARGN ARG "" "" "SOURCES;USES")
  add_executable(${name}_test ${ARG_SOURCES})
  target_link_libraries(${name}_test PRIVATE ${ARG_USES} GTest::gmock_main)
  # Test bodies gain nothing from optimization, and compile twice as fast without.
  target_compile_options(${name}_test PRIVATE -O0)
  set_target_properties(${name}_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  gtest_discover_tests(${name}_test DISCOVERY_MODE PRE_TEST PROPERTIES LABELS ${name})
endfunction()

# Marks source files whose loops over whole tensors must be vectorized; see cases/vectorized.hpp.
set(ISADIFF_VECTORIZE_FLAGS $<IF:$<BOOL:${ISADIFF_SANITIZE}>,-O1,-O3> -fno-math-errno -fno-trapping-math)
function(isadiff_vectorize)
  set_source_files_properties(${ARGN} PROPERTIES COMPILE_OPTIONS "${ISADIFF_VECTORIZE_FLAGS}")
endfunction()
