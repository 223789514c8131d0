if(NOT TARGET isadiff_plugin_onednn)
  return()
endif()

isadiff_test(onednn SOURCES format_tags_test.cpp USES isadiff_cases isadiff_onednn_library)
# oneDNN may come with a newer C++ runtime than the system's, which must then be loaded first.
get_target_property(folder isadiff_onednn_library ONEDNN_FOLDER)
set_target_properties(onednn_test PROPERTIES BUILD_RPATH ${folder})

isadiff_plugin(onednn_with_fault added_fault_plugin.cpp)
target_compile_definitions(isadiff_plugin_onednn_with_fault PRIVATE
  ONEDNN_PLUGIN="$<TARGET_FILE:isadiff_plugin_onednn>")

isadiff_test(onednn_target SOURCES target_test.cpp deviations_test.cpp known_file_test.cpp
  USES test_support isadiff_reports)
add_dependencies(onednn_target_test isadiff_plugin_onednn_with_fault)
