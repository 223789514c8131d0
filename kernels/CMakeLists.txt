add_library(isadiff_plugin_header INTERFACE)
add_library(isadiff::plugin ALIAS isadiff_plugin_header)
target_include_directories(isadiff_plugin_header INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)

file(GLOB targets CONFIGURE_DEPENDS */CMakeLists.txt)
if(ISADIFF_WORKER_ONLY)
  list(FILTER targets INCLUDE REGEX "/(builtin|exact_gemm)/CMakeLists.txt$")
endif()
foreach(target IN LISTS targets)
  cmake_path(GET target PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
