isadiff_test(files
  SOURCES import_test.cpp tensor_file_test.cpp audit_test.cpp export_test.cpp
  USES test_support isadiff_harness isadiff_onnx_proto)

# Exported programs are compiled against the oneDNN that the onednn target uses.
if(TARGET isadiff_onednn_library)
  get_target_property(folder isadiff_onednn_library ONEDNN_FOLDER)
  get_target_property(include isadiff_onednn_library INTERFACE_SYSTEM_INCLUDE_DIRECTORIES)
  target_compile_definitions(files_test PRIVATE ONEDNN_FOLDER="${folder}" ONEDNN_INCLUDE="${include}")
endif()
