# Packing, the blocked driver and every tile kernel. This folder needs nothing else of isadiff, so
# another project may add_subdirectory it alone.
add_library(isadiff_exact_gemm STATIC
  core/exact_gemm.cpp core/multiply.cpp core/pack.cpp core/scalar_tier.cpp)
add_library(isadiff::exact_gemm ALIAS isadiff_exact_gemm)
target_compile_features(isadiff_exact_gemm PUBLIC cxx_std_23)
target_include_directories(isadiff_exact_gemm PRIVATE .
  PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
set_target_properties(isadiff_exact_gemm PROPERTIES
  POSITION_INDEPENDENT_CODE ON EXPORT_NAME exact_gemm)
# These rely on the loop vectorizer.
set_source_files_properties(core/multiply.cpp core/pack.cpp PROPERTIES COMPILE_OPTIONS -O3)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  target_sources(isadiff_exact_gemm PRIVATE
    arm/neon.cpp arm/neon_dotprod.cpp arm/neon_i8mm.cpp arm/sve.cpp arm/tiers.cpp)
  foreach(tier IN ITEMS neon_dotprod neon_i8mm sve)
    string(REPLACE neon_ "" feature ${tier})
    set_source_files_properties(arm/${tier}.cpp PROPERTIES
      COMPILE_OPTIONS -march=armv8.2-a+${feature})
  endforeach()
else()
  target_sources(isadiff_exact_gemm PRIVATE
    x86/avx2_packer.cpp x86/avx2_unpacked.cpp x86/tiers.cpp x86/tile_generator.cpp)
endif()
