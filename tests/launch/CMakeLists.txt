find_package(Threads REQUIRED)

isadiff_test(launch SOURCES launcher_test.cpp stream_test.cpp undefined_state_test.cpp worker_test.cpp
  USES isadiff_harness test_support)
target_compile_definitions(launch_test PRIVATE PLUGIN_FOLDER="${CMAKE_CURRENT_BINARY_DIR}")

# Builds <name>.so from <name>_plugin.cpp and, with a cross compiler, <name>_arm.so.
function(add_launch_plugin name header)
  add_library(${name} MODULE ${name}_plugin.cpp)
  target_link_libraries(${name} PRIVATE isadiff::plugin Threads::Threads)
  target_compile_options(${name} PRIVATE -O0 -fno-sanitize=all)
  set_target_properties(${name} PROPERTIES PREFIX "")
  add_dependencies(launch_test ${name})

  if(TARGET isadiff_arm)
    set(source ${CMAKE_CURRENT_SOURCE_DIR}/${name}_plugin.cpp)
    set(headers ${PROJECT_SOURCE_DIR}/kernels/include)
    add_custom_command(OUTPUT ${name}_arm.so
      COMMAND ${ISADIFF_ARM_COMPILER} -std=c++23 -shared -fPIC -I${headers} ${source} -o ${name}_arm.so
      DEPENDS ${source} ${header} ${headers}/isadiff/plugin.h ${headers}/isadiff/plugin.hpp)
    add_custom_target(${name}_arm DEPENDS ${name}_arm.so)
    add_dependencies(launch_test ${name}_arm isadiff_arm)
  endif()
endfunction()

add_launch_plugin(misbehaving broken_functions.hpp)
add_launch_plugin(undefined_state undefined_state_functions.hpp)
