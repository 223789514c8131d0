find_package(Protobuf REQUIRED)
find_library(ONNX_PROTO_LIBRARY onnx_proto REQUIRED)

add_library(isadiff_onnx_proto INTERFACE)
target_link_libraries(isadiff_onnx_proto INTERFACE ${ONNX_PROTO_LIBRARY} protobuf::libprotobuf)
target_compile_definitions(isadiff_onnx_proto INTERFACE ONNX_ML ONNX_NAMESPACE=onnx)

add_library(isadiff_onnx_reader MODULE parse_model.cpp)
target_include_directories(isadiff_onnx_reader PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(isadiff_onnx_reader PRIVATE isadiff_onnx_proto)
set_target_properties(isadiff_onnx_reader PROPERTIES
  PREFIX "" OUTPUT_NAME onnx
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${ISADIFF_PARTS_DIR}/readers)
