#include "harness/compare/file_pair.hpp"

#include "cases/input_error.hpp"
#include "cases/text.hpp"

namespace isadiff {
namespace {

using std::filesystem::path;

DType type_of_either(const path& got, const path& expected) {
  for (const path& file : {got, expected}) {
    if (is_npy_file(file)) return TensorFile(file).dtype();
  }
  refuse("{} and {} are not .npy files; for raw data give --dtype", got.string(),
         expected.string());
}

Dims without_ones(Dims dims) {
  std::erase(dims, 1);
  return dims;
}

}  // namespace

FilePair::FilePair(const path& got, const path& expected, std::optional<DType> dtype,
                   const std::optional<Dims>& shape)
    : dtype_(dtype ? *dtype : type_of_either(got, expected)),
      got_(got, dtype_),
      expected_(expected, dtype_),
      dims_(shape.value_or(expected_.is_raw() ? got_.dims() : expected_.dims())) {
  const auto both = [&](const auto& of_got, const auto& of_expected) {
    return fmt::format("{} has {}, {} has {}", got.string(), of_got, expected.string(),
                       of_expected);
  };
  if (got_.dtype() != expected_.dtype())
    refuse("the types differ: {}", both(name_of(got_.dtype()), name_of(expected_.dtype())));
  if (got_.dtype() != dtype_)
    refuse("--dtype is {}, but the files hold {}", name_of(dtype_), name_of(got_.dtype()));
  const int64_t count = element_count(got_.dims());
  if (count != element_count(expected_.dims())) {
    refuse("the sizes differ: {} elements",
           both(join(got_.dims(), "x"), join(expected_.dims(), "x")));
  }
  if (!shape && !got_.is_raw() && !expected_.is_raw() &&
      without_ones(got_.dims()) != without_ones(expected_.dims())) {
    refuse("the shapes differ: {}; give --shape to compare them in row-major order",
           both(join(got_.dims(), "x"), join(expected_.dims(), "x")));
  }
  if (element_count(dims_) != count) {
    refuse("--shape {} has {} elements, but the files have {}", join(dims_, "x"),
           element_count(dims_), count);
  }
}

void FilePair::feed(Comparator& comparator) {
  std::span<const std::byte> got = got_.next();
  std::span<const std::byte> expected = expected_.next();
  while (!got.empty()) {
    const size_t bytes = std::min(got.size(), expected.size());
    comparator.add(bytes / size_of(dtype_), got.data(), expected.data());
    got = bytes < got.size() ? got.subspan(bytes) : got_.next();
    expected = bytes < expected.size() ? expected.subspan(bytes) : expected_.next();
  }
}

}  // namespace isadiff
