# What a nightly job needs beside the program, and the Debian package: `cpack` in the build folder.
install(PROGRAMS scripts/nightly DESTINATION bin RENAME isadiff-nightly)
install(PROGRAMS scripts/nightly-slurm DESTINATION bin RENAME isadiff-nightly-slurm)
install(DIRECTORY cases/saved DESTINATION share/isadiff)
install(FILES docs/report.schema.json .github/workflows/nightly.yml DESTINATION share/isadiff)
install(FILES scripts/completion/isadiff.bash DESTINATION share/bash-completion/completions
  RENAME isadiff)
install(FILES scripts/completion/_isadiff DESTINATION share/zsh/vendor-completions)
install(FILES LICENSE DESTINATION share/doc/isadiff RENAME copyright)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The isadiff project" CACHE STRING "The package's Maintainer field")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Differential tests for every ISA tier of a kernel library")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "isadiff gives the same problems to a reference and to each tier of a library,
and says whether a difference is rounding, a hardware behaviour or a defect.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/PackageDepends.cmake)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "qemu-user, bochs, libopenblas0-pthread, libblis4-openmp")
set(CPACK_STRIP_FILES ON)
include(CPack)
