file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
isadiff_layer(reference SOURCES ${sources} USES isadiff_cases)
target_compile_options(isadiff_reference PRIVATE ${ISADIFF_VECTORIZE_FLAGS})
# Products of floats are exact in the type that sums them, so fusing changes only the speed.
set_property(SOURCE product_core.cpp APPEND PROPERTY COMPILE_OPTIONS -ffp-contract=fast)
