isadiff_test(triage
  SOURCES failure_queue_test.cpp known_file_test.cpp needs_test.cpp reduction_test.cpp
  USES isadiff_harness)

isadiff_plugin(fault_pairs fault_pairs_plugin.cpp)
target_compile_definitions(isadiff_plugin_fault_pairs PRIVATE
  PLANTED_PLUGIN="$<TARGET_FILE:isadiff_plugin_planted>"
  PLANTED_OPS_PLUGIN="$<TARGET_FILE:isadiff_plugin_planted_ops>")
isadiff_plugin(misleading_faults misleading_faults_plugin.cpp)

find_package(nlohmann_json REQUIRED)
isadiff_test(findings SOURCES fault_pairs_test.cpp findings_test.cpp
  USES test_support isadiff_reports isadiff::plugin nlohmann_json::nlohmann_json)
target_compile_definitions(findings_test PRIVATE ISADIFF_PROGRAM="$<TARGET_FILE:isadiff>")
add_dependencies(findings_test isadiff_plugin_fault_pairs isadiff_plugin_misleading_faults)
