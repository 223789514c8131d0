# find_package(isadiff [COMPONENTS gtest]); docs/plugins.md lists what it gives.
include(CMakeFindDependencyMacro)
include(${CMAKE_CURRENT_LIST_DIR}/isadiffTargets.cmake)

# isadiff_add_plugin(<name> <source>...) makes a library for `--target plugin:LIB`.
function(isadiff_add_plugin name)
  add_library(${name} MODULE ${ARGN})
  target_link_libraries(${name} PRIVATE isadiff::plugin)
  set_target_properties(${name} PROPERTIES PREFIX "" CXX_STANDARD 23)
  # A kernel that was left out fails the build rather than the run.
  target_link_options(${name} PRIVATE LINKER:--no-undefined)
endfunction()

foreach(isadiff_component IN LISTS isadiff_FIND_COMPONENTS)
  if(NOT isadiff_component STREQUAL "gtest")
    set(isadiff_FOUND FALSE)
    set(isadiff_NOT_FOUND_MESSAGE "isadiff has no component ${isadiff_component}, only gtest")
  elseif(NOT TARGET isadiff::gtest)
    # The project may have built either itself.
    if(NOT TARGET GTest::gtest)
      find_dependency(GTest)
    endif()
    if(NOT TARGET nlohmann_json::nlohmann_json)
      find_dependency(nlohmann_json)
    endif()
    add_library(isadiff::gtest INTERFACE IMPORTED)
    target_link_libraries(isadiff::gtest INTERFACE
      isadiff::plugin GTest::gtest nlohmann_json::nlohmann_json)
    target_compile_features(isadiff::gtest INTERFACE cxx_std_23)
    target_compile_definitions(isadiff::gtest INTERFACE
      ISADIFF_PROGRAM="$<TARGET_FILE:isadiff::isadiff>")
  endif()
endforeach()
