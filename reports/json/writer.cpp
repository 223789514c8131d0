#include <cmath>
#include <nlohmann/json.hpp>

#include "cases/describe.hpp"
#include "reports/json.hpp"
#include "reports/json/fields.hpp"

namespace isadiff {
namespace {

using Json = nlohmann::ordered_json;

class Writer {
 public:
  void operator()(const char* key, const auto& value) { object_[key] = json_of(value); }
  void optional(const char* key, const auto& value) { (*this)(key, value); }
  void derived(const char* key, const auto& value) { (*this)(key, value); }

  std::string text() const {
    return object_.dump(1, ' ', false, Json::error_handler_t::replace) + "\n";
  }

 private:
  static Json json_of(double value) {
    if (!std::isfinite(value)) return number_text(value, DType::f64);
    const bool negative_zero = value == 0 && std::signbit(value);
    const bool whole = value == std::trunc(value) && std::abs(value) < 0x1p53 && !negative_zero;
    return whole ? Json(static_cast<int64_t>(value)) : Json(value);
  }

  static Json json_of(const std::map<Verdict, int64_t>& counts) {
    Json object = Json::object();
    for (const auto& [verdict, count] : counts) object[std::string(name_of(verdict))] = count;
    return object;
  }

  // Not an object, since keys are read in any letter case and these names are not ours.
  static Json json_of(const Counts& counts) {
    Json list = Json::array();
    for (const auto& [name, count] : counts) list.push_back({{"name", name}, {"count", count}});
    return list;
  }

  static Json json_of(const OutputDigest& digest) { return digest.text(); }

  template <class T>
  static Json json_of(const T& value) {
    if constexpr (std::is_integral_v<T> || std::is_same_v<T, std::string>) {
      return value;
    } else if constexpr (std::is_enum_v<T>) {
      return std::string(name_of(value));
    } else if constexpr (requires { value.has_value(); }) {
      return value ? json_of(*value) : Json();
    } else if constexpr (requires { value.begin(); }) {
      Json list = Json::array();
      for (const auto& item : value) list.push_back(json_of(item));
      return list;
    } else {
      Writer writer;
      list_fields(writer, value);
      return std::move(writer.object_);
    }
  }

  Json object_ = Json::object();
};

}  // namespace

std::string report_json(const Result& result) {
  Writer writer;
  list_fields(writer, result);
  return writer.text();
}

std::string comparison_json(const Comparison& comparison, Verdict verdict,
                            const std::vector<ToleranceUsage>& tolerances) {
  Writer writer;
  writer("verdict", verdict);
  writer("tolerances", tolerances);
  list_fields(writer, comparison);
  return writer.text();
}

}  // namespace isadiff
