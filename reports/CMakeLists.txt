file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
isadiff_layer(reports SOURCES ${sources} USES isadiff_cases)
target_compile_definitions(isadiff_reports PRIVATE ISADIFF_VERSION="${PROJECT_VERSION}")
# Formatting a report is never where the time goes, and this builds far sooner.
target_compile_options(isadiff_reports PRIVATE -Og)
