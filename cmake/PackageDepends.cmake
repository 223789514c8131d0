# Sets the package's Depends from the staged programs and plugins. CPack's own search would include
# the Arm worker, and so ask an x86 machine for libc6:arm64.
cmake_policy(VERSION 4.4) # The search must not follow the link to oneDNN.
set(staged ${CPACK_TEMPORARY_DIRECTORY}/usr)
file(GLOB_RECURSE plugins ${staged}/lib/isadiff/*.so)
list(FILTER plugins EXCLUDE REGEX "/isadiff/aarch64/")

# dpkg-shlibdeps insists on a source package around it.
file(WRITE ${CPACK_TOPLEVEL_DIRECTORY}/debian/control "")
# GCC 16's runtime may come from no package.
execute_process(
  COMMAND dpkg-shlibdeps -O --ignore-missing-info
    ${staged}/bin/isadiff ${staged}/lib/isadiff/isadiff-worker ${plugins}
  WORKING_DIRECTORY ${CPACK_TOPLEVEL_DIRECTORY}
  OUTPUT_VARIABLE depends OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
string(REPLACE "shlibs:Depends=" "" CPACK_DEBIAN_PACKAGE_DEPENDS "${depends}")
