if(NOT ISADIFF_FUZZ)
  return()
endif()

foreach(name IN ITEMS import case tensor onnx)
  add_executable(${name}_fuzzer ${name}_fuzzer.cpp)
  target_link_libraries(${name}_fuzzer PRIVATE isadiff_cases)
  target_link_options(${name}_fuzzer PRIVATE -fsanitize=fuzzer)
endforeach()

# These few files of the harness need only the cases and reference layers.
add_subdirectory(${PROJECT_SOURCE_DIR}/reference reference)
add_subdirectory(${PROJECT_SOURCE_DIR}/harness/onnx onnx)
set(sources onnx/parse_model audit/layer audit/onnx_layers audit/onnx_values
  audit/pairing audit/risk audit/witness)
list(TRANSFORM sources REPLACE ".+" "${PROJECT_SOURCE_DIR}/harness/\\0.cpp")
target_sources(onnx_fuzzer PRIVATE ${sources})
target_include_directories(onnx_fuzzer PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(onnx_fuzzer PRIVATE isadiff_onnx_proto isadiff_reference)
