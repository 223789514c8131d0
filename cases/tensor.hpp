#pragma once

#include <memory>
#include <string>
#include <variant>

#include "cases/dtype.hpp"
#include "cases/fill.hpp"
#include "cases/layout.hpp"

namespace isadiff {

// Elements of the tensor's type in row-major order, whatever its layout. Shared between copies.
using Values = std::shared_ptr<const Bytes>;

// An output that is not read has no data; nor has an input imported from a log.
using Data = std::variant<std::monostate, Fill, Values>;

// Which of its two guard regions a tensor lies against, and how many elements away from it.
struct Placement {
  bool at_start = false;
  int offset = 0;
  bool operator==(const Placement&) const = default;
};

struct Tensor {
  std::string name{};
  DType dtype = DType::f32;
  Dims dims{};
  Layout layout{};
  Placement placement{};
  Data data{};

  int64_t count() const { return element_count(dims); }
  bool has_data() const { return !std::holds_alternative<std::monostate>(data); }
};

Values share(Bytes bytes);
Values make_values(DType dtype, std::span<const double> numbers);

// The tensor's explicit values, or those that its fill makes. It must have data.
Values values_of(const Tensor& tensor);
std::vector<double> numbers_of(const Tensor& tensor);

// What the data may hold. `low` and `high` cover the finite values.
struct ValueRange {
  double low = 0;
  double high = 0;
  bool nan = false;
  bool infinity = false;
  bool denormals = false;
};
ValueRange range_of(const Tensor& tensor);

uint64_t checksum(std::span<const std::byte> bytes);

}  // namespace isadiff
