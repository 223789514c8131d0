#include "cases/json_field.hpp"

#include <cmath>
#include <nlohmann/json.hpp>
#include <set>

#include "cases/files.hpp"
#include "cases/input_error.hpp"
#include "cases/text.hpp"

namespace isadiff {
namespace {

using Json = nlohmann::ordered_json;

// A first pass, which refuses what the parser would accept or would spend too much on.
class StructureCheck : public Json::json_sax_t {
 public:
  bool null() override { return true; }
  bool boolean(bool) override { return true; }
  bool number_integer(number_integer_t) override { return true; }
  bool number_unsigned(number_unsigned_t) override { return true; }
  bool number_float(number_float_t, const string_t&) override { return true; }
  bool string(string_t&) override { return true; }
  bool binary(binary_t&) override { return true; }
  bool start_array(size_t) override { return enter(); }
  bool start_object(size_t) override { return enter(); }
  bool end_array() override { return leave(); }
  bool end_object() override { return leave(); }

  bool key(string_t& key) override {
    constexpr size_t max_keys = 10000;
    if (!keys_.back().insert(lowercase(key)).second) refuse("'{:.60}' is given twice", key);
    if (keys_.back().size() > max_keys) refuse("an object has over {} keys", max_keys);
    return true;
  }

  bool parse_error(size_t, const std::string&, const Json::exception& error) override {
    const std::string_view message = error.what();
    refuse("not JSON in UTF-8: {:.200}", message.substr(message.find("] ") + 2));
  }

 private:
  bool enter() {
    if (keys_.size() == max_json_depth) refuse("nested over {} levels deep", max_json_depth);
    keys_.emplace_back();
    return true;
  }
  bool leave() {
    keys_.pop_back();
    return true;
  }

  std::vector<std::set<std::string>> keys_;
};

}  // namespace

JsonField::JsonField(std::shared_ptr<const Json> value, std::string path)
    : value_(std::move(value)), path_(std::move(path)) {}

JsonField JsonField::parse(std::string_view text) {
  constexpr bool comments = true;
  StructureCheck check;
  Json::sax_parse(text, &check, Json::input_format_t::json, true, comments);
  return {std::make_shared<const Json>(Json::parse(text, nullptr, true, comments)), ""};
}

void JsonField::read_file(const std::filesystem::path& path,
                          const std::function<void(const JsonField&)>& read) {
  const std::string text = isadiff::read_file(path, max_json_bytes);
  within(path.string(), [&] { read(parse(text)); });
}

JsonField JsonField::child(const Json& value, std::string path) const {
  return {std::shared_ptr<const Json>(value_, &value), std::move(path)};
}

void JsonField::refuse(std::string_view cause) const {
  isadiff::refuse("{}{}{}", path_, path_.empty() ? "" : ": ", cause);
}

void JsonField::expect(bool holds, std::string_view what) const {
  if (!holds) refuse(fmt::format("expected {}, found {}", what, value_->type_name()));
}

std::vector<std::pair<std::string, JsonField>> JsonField::members() const {
  expect(value_->is_object(), "an object");
  std::vector<std::pair<std::string, JsonField>> members;
  for (const auto& [key, value] : value_->get_ref<const Json::object_t&>()) {
    members.emplace_back(lowercase(key), child(value, path_.empty() ? key : path_ + "." + key));
  }
  return members;
}

std::optional<JsonField> JsonField::find(std::string_view key) const {
  expect(value_->is_object(), "an object");
  for (const auto& [name, value] : value_->get_ref<const Json::object_t&>()) {
    if (name.size() != key.size() || lowercase(name) != key) continue;
    return child(value, path_.empty() ? name : path_ + "." + name);
  }
  return std::nullopt;
}

JsonField JsonField::at(std::string_view key) const {
  if (std::optional<JsonField> member = find(key)) return *member;
  refuse(fmt::format("the field '{}' is missing", key));
}

void JsonField::allow_only(std::span<const std::string_view> keys) const {
  for (const auto& member : members()) {
    within(member.second.path_, [&] { index_of_name("field", member.first, keys); });
  }
}

void JsonField::allow_only(std::initializer_list<std::string_view> keys) const {
  allow_only(std::span(keys.begin(), keys.size()));
}

size_t JsonField::size() const {
  expect(is_array(), "a list");
  return value_->size();
}

JsonField JsonField::operator[](size_t index) const {
  return child(value_->at(index), fmt::format("{}[{}]", path_, index));
}

std::vector<JsonField> JsonField::items() const {
  std::vector<JsonField> items;
  for (size_t index = 0; index < size(); ++index) items.push_back((*this)[index]);
  return items;
}

bool JsonField::is_array() const { return value_->is_array(); }
bool JsonField::is_text() const { return value_->is_string(); }
bool JsonField::is_null() const { return value_->is_null(); }

std::string JsonField::text() const {
  expect(is_text(), "text in quotes");
  return value_->get<std::string>();
}

bool JsonField::boolean() const {
  expect(value_->is_boolean(), "true or false");
  return value_->get<bool>();
}

double JsonField::number() const {
  if (const std::optional<double> quoted = is_text() ? parse_number(text()) : std::nullopt) {
    return *quoted;
  }
  expect(value_->is_number(), "a number");
  return value_->get<double>();
}

int64_t JsonField::integer(int64_t low, int64_t high) const {
  const double value = number();
  if (!(value >= low && value <= high && value < 0x1p63 && value == std::trunc(value))) {
    refuse(fmt::format("{} is not a whole number from {} to {}", value, low, high));
  }
  return value_->is_number_integer() ? value_->get<int64_t>() : static_cast<int64_t>(value);
}

size_t JsonField::name_among(std::string_view kind, std::span<const std::string_view> names) const {
  const std::string name = text();
  return within(path_, [&] { return index_of_name(kind, name, names); });
}

std::string json_string(std::string_view text) {
  return Json(text).dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace isadiff
