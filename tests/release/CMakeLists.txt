find_package(nlohmann_json REQUIRED)

# Not linked to isadiff::plugin: the fixture must see only its own copy of plugin.h.
add_library(release_plugin MODULE format-1/plugin/plugin.c)

isadiff_test(release SOURCES release_test.cpp
  USES test_support isadiff_reports nlohmann_json::nlohmann_json)
target_compile_definitions(release_test PRIVATE RELEASE_PLUGIN="$<TARGET_FILE:release_plugin>")
add_dependencies(release_test release_plugin)
