// .npy and safetensors files.
#include <sys/mman.h>
#include <unistd.h>

#include "cases/safetensors.hpp"
#include "cases/tensor.hpp"
#include "cases/tensor_file.hpp"
#include "fuzzer.hpp"

namespace isadiff {

void check_input(std::string_view input) {
  if (!is_npy(input)) {
    for (const StoredTensor& tensor : integer_safetensors(input)) checksum(tensor.data);
    return;
  }
  const TensorHeader header = parse_npy(input);
  static const int scratch = memfd_create("input", 0);
  require(ftruncate(scratch, 0) == 0 && pwrite(scratch, input.data(), input.size(), 0) > 0);
  const Bytes values = TensorFile(fmt::format("/proc/self/fd/{}", scratch)).read_all();
  require(values.size() == input.size() - header.data_offset);
  require(parse_npy(npy_content(header.dtype, header.dims, values)).dims == header.dims);
}

}  // namespace isadiff
