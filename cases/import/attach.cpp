#include "cases/import/attach.hpp"

#include <algorithm>
#include <cmath>

#include "cases/image.hpp"
#include "cases/import/tags.hpp"
#include "cases/tensor_file.hpp"
#include "cases/text.hpp"

namespace isadiff {
namespace {

Dims running_products(const Dims& dims) {
  Dims products{1};
  for (const int64_t size : dims) {
    if (size != 1) products.push_back(products.back() * size);
  }
  return products;
}

// True if one only splits dims of the other, so that no order of dims can be mistaken.
bool is_reshape(const Dims& a, const Dims& b) {
  if (element_count(a) != element_count(b)) return false;
  const Dims of_a = running_products(a);
  const Dims of_b = running_products(b);
  return std::ranges::includes(of_a, of_b) || std::ranges::includes(of_b, of_a);
}

// NumPy has no bf16 and makes f64 by default, so another type is welcome if nothing is lost.
Bytes converted(Bytes bytes, DType from, DType to) {
  if (from == to) return bytes;
  std::vector<double> numbers(bytes.size() / size_of(from));
  load(from, bytes.data(), numbers);
  for (const double number : numbers) {
    if (round_to(to, number) == number || (std::isnan(number) && !is_integer(to))) continue;
    refuse("holds {}, and its value {} is no {}", name_of(from), number, name_of(to));
  }
  return *make_values(to, numbers);
}

Bytes from_image(const Tensor& tensor, const Bytes& image) {
  Bytes values(tensor.count() * size_of(tensor.dtype));
  Geometry(tensor.dims, tensor.layout).gather(image.data(), values.data(), size_of(tensor.dtype));
  return values;
}

Bytes read_values(Tensor tensor, bool transposed, TensorFile& file) {
  const Layout by_columns = dnnl::with_dims_renamed({}, {1, 0});
  if (!file.is_raw() || tensor.layout.any) tensor.layout = transposed ? by_columns : Layout{};
  if (file.is_raw()) {
    const size_t bytes = file.dims()[0] * size_of(tensor.dtype);
    // The last row of a padded buffer may come with its padding.
    const bool padded = !tensor.layout.stride_padding.empty();
    if (bytes < image_size(tensor) || bytes > image_size(tensor) * (padded ? 2 : 1)) {
      refuse("has {} bytes, but {} {} in layout {} takes {}", bytes, name_of(tensor.dtype),
             join(tensor.dims, "x"), tag_of(tensor.layout, tensor.dims.size()), image_size(tensor));
    }
    return from_image(tensor, file.read_all());
  }
  const Dims dims = transposed ? Dims(tensor.dims.rbegin(), tensor.dims.rend()) : tensor.dims;
  if (!is_reshape(file.dims(), dims)) {
    refuse("has the shape {}, but {} is {}, in that order whatever its layout",
           join(file.dims(), "x"), tensor.name, join(dims, "x"));
  }
  return from_image(tensor, converted(file.read_all(), file.dtype(), tensor.dtype));
}

}  // namespace

void attach_data(ImportedCase& imported, std::string_view name, const std::filesystem::path& path) {
  Case& c = imported.c;
  std::vector<std::string_view> inputs;
  for (const Tensor& tensor : c.tensors) {
    if (c.reads(tensor)) inputs.push_back(tensor.name);
  }
  const std::string_view ours = name == "wei" ? "weights" : name == "bia" ? "bias" : name;
  Tensor& tensor = c.tensor(inputs[index_of_name("input", ours, inputs)]);
  TensorFile file(path, tensor.dtype);
  const bool transposed = imported.transposed_weights && tensor.name == "weights";
  tensor.data = share(within(path.string(), [&] { return read_values(tensor, transposed, file); }));
}

}  // namespace isadiff
