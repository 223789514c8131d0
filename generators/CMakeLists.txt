find_package(rapidcheck REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
isadiff_layer(generators SOURCES ${sources} USES isadiff_cases rapidcheck)
