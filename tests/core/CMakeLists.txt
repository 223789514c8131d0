file(GLOB sources CONFIGURE_DEPENDS *.cpp)
isadiff_test(core SOURCES ${sources} USES isadiff_harness)
target_compile_definitions(core_test PRIVATE ISADIFF_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
