#include "cases/import/problem.hpp"

#include "cases/text.hpp"
#include "cases/validate.hpp"
#include "cases/words.hpp"

namespace isadiff::dnnl {
namespace {

constexpr std::string_view our_types = "f32 f64 bf16 f16 s32 s8 u8";
constexpr std::string_view other_types = "s4 u4 s64 e8m0 f8_e5m2 f8_e4m3 f4_e2m1 f4_e3m0 boolean";

}  // namespace

std::string_view Problem::setting(std::string_view name, std::string_view otherwise) const {
  const auto found = settings.find(name);
  return found == settings.end() ? otherwise : found->second;
}

double Problem::number(std::string_view name, double otherwise) const {
  return settings.contains(name) ? parse_real(setting(name)) : otherwise;
}

int64_t Problem::integer(std::string_view name, int64_t otherwise) const {
  if (!settings.contains(name)) return otherwise;
  return well_formed(
      [&] { return within(name, [&] { return parse_integer(setting(name), 0, max_size); }); });
}

const Operand& Problem::operand(std::string_view name) const {
  const auto found = operands.find(name);
  if (found == operands.end()) malformed("{} lacks its {} tensor", driver->name, name);
  return found->second;
}

double parse_real(std::string_view text) {
  const std::optional<double> value = parse_number(text);
  if (!value) malformed("'{:.40}' is not a number", text);
  return *value;
}

bool is_type_name(std::string_view name) {
  return is_among(name, our_types) || is_among(name, other_types);
}

DType parse_type(std::string_view name) {
  if (is_among(name, other_types)) refuse("has the type {}", name);
  return well_formed([&] { return parse_dtype(name); });
}

void add_remark(Case& c, std::string_view remark) {
  c.note += fmt::format("{}{}", c.note.empty() ? "" : " ", remark);
}

}  // namespace isadiff::dnnl
