set(ISADIFF_ONEDNN_PREFIX "" CACHE PATH
  "Where oneDNN 3.x is installed; default: that environment variable, .deps/onednn, the system")

set(prefixes ${ISADIFF_ONEDNN_PREFIX} $ENV{ISADIFF_ONEDNN_PREFIX} ${PROJECT_SOURCE_DIR}/.deps/onednn)
find_path(onednn_include oneapi/dnnl/dnnl_version.h HINTS ${prefixes} PATH_SUFFIXES include NO_CACHE)
find_library(onednn_library libdnnl.so.3 HINTS ${prefixes} PATH_SUFFIXES lib lib64 NO_CACHE)
if(onednn_include)
  file(STRINGS ${onednn_include}/oneapi/dnnl/dnnl_version.h version_3
    REGEX "define DNNL_VERSION_MAJOR +3$")
endif()
if(NOT onednn_library OR NOT version_3 OR NOT CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  message(STATUS "No oneDNN 3.x for x86, so no onednn target: run scripts/setup, or set ISADIFF_ONEDNN_PREFIX")
  return()
endif()
message(STATUS "oneDNN: ${onednn_library}")

# The library is loaded at run time, so that `onednn:LIB` can name another build.
add_library(isadiff_onednn_library STATIC api/library.cpp api/memory.cpp)
target_include_directories(isadiff_onednn_library PUBLIC .)
target_include_directories(isadiff_onednn_library SYSTEM PUBLIC ${onednn_include})
target_link_libraries(isadiff_onednn_library PUBLIC isadiff::plugin ${CMAKE_DL_LIBS})
cmake_path(GET onednn_library PARENT_PATH folder)
set_target_properties(isadiff_onednn_library PROPERTIES
  POSITION_INDEPENDENT_CODE ON ONEDNN_FOLDER ${folder})

isadiff_plugin(onednn onednn.cpp api/attributes.cpp api/implementations.cpp api/primitive.cpp
  ops/blas.cpp ops/matmul.cpp ops/rnn.cpp ops/unary.cpp ops/windows.cpp)
target_link_libraries(isadiff_plugin_onednn PRIVATE isadiff_onednn_library)

# Plain `onednn` follows this link. An installation outlives the checkout, so it gets none into it.
file(MAKE_DIRECTORY ${ISADIFF_PARTS_OUTPUT})
file(CREATE_LINK ${folder} ${ISADIFF_PARTS_OUTPUT}/onednn SYMBOLIC)
cmake_path(IS_PREFIX PROJECT_SOURCE_DIR ${folder} NORMALIZE in_checkout)
if(NOT in_checkout)
  install(FILES ${ISADIFF_PARTS_OUTPUT}/onednn DESTINATION ${ISADIFF_PARTS_DIR})
endif()
