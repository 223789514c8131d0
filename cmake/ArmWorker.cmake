# Cross-builds the worker and our own kernels into lib/isadiff/aarch64, for the Arm tiers on x86.
find_program(ISADIFF_ARM_COMPILER aarch64-linux-gnu-g++)
option(ISADIFF_ARM "Cross-build the Arm tiers, if the compiler is installed" ON)
if(NOT ISADIFF_ARM OR NOT ISADIFF_ARM_COMPILER OR NOT CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  return()
endif()

include(ExternalProject)
set(arm_parts ${PROJECT_BINARY_DIR}/${ISADIFF_PARTS_DIR}/aarch64)
ExternalProject_Add(isadiff_arm
  SOURCE_DIR ${PROJECT_SOURCE_DIR}
  PREFIX ${PROJECT_BINARY_DIR}/aarch64
  CMAKE_ARGS
    --toolchain ${PROJECT_SOURCE_DIR}/cmake/aarch64.cmake --log-level=WARNING
    -DISADIFF_WORKER_ONLY=ON -DISADIFF_PARTS_OUTPUT=${arm_parts}
    -DISADIFF_WERROR=${ISADIFF_WERROR} -DCMAKE_CXX_COMPILER_LAUNCHER=${CMAKE_CXX_COMPILER_LAUNCHER}
    # Flags from the environment are meant for the host's compiler.
    -DCMAKE_C_FLAGS= -DCMAKE_CXX_FLAGS= -DCMAKE_EXE_LINKER_FLAGS= -DCMAKE_MODULE_LINKER_FLAGS=
  BUILD_ALWAYS ON
  INSTALL_COMMAND "")
install(DIRECTORY ${arm_parts} DESTINATION ${ISADIFF_PARTS_DIR} USE_SOURCE_PERMISSIONS)
