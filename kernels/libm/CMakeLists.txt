# Its two code paths are those of glibc on x86.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  isadiff_plugin(libm libm.cpp cpu_features.c)
endif()
