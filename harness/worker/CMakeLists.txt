find_package(Threads REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(isadiff-worker ${sources} checked_call_${CMAKE_SYSTEM_PROCESSOR}.S)
target_link_libraries(isadiff-worker PRIVATE isadiff::plugin Threads::Threads ${CMAKE_DL_LIBS})
# With the system's C++ runtime loaded, a library under test could not bring a newer one. Binding
# at start-up spares every forked runner from doing it again.
target_link_options(isadiff-worker PRIVATE
  -static-libstdc++ -static-libgcc LINKER:--exclude-libs,ALL LINKER:-z,now)
# Instrumented plugins find their callbacks here.
target_link_options(isadiff-worker PRIVATE "LINKER:--export-dynamic-symbol=__sanitizer_cov_trace_*")
set_target_properties(isadiff-worker PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${ISADIFF_PARTS_OUTPUT})

if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  # The first process of the Bochs guest, which has no libraries until it has fetched them.
  add_executable(isadiff-guest guest/disk.cpp guest/init.cpp)
  target_link_options(isadiff-guest PRIVATE -static -s)
  set_target_properties(isadiff-guest PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${ISADIFF_PARTS_OUTPUT})
  add_dependencies(isadiff-worker isadiff-guest)
  install(TARGETS isadiff-guest DESTINATION ${ISADIFF_PARTS_DIR})
endif()
