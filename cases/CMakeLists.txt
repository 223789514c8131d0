find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(RE2 REQUIRED IMPORTED_TARGET GLOBAL re2)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
isadiff_layer(cases SOURCES ${sources} USES fmt::fmt nlohmann_json::nlohmann_json)
target_link_libraries(isadiff_cases PUBLIC PkgConfig::RE2)
isadiff_vectorize(dtype.cpp fill.cpp layout.cpp tensor.cpp)
