// Reads JSON files so that every refusal names the field. Keys may be in any letter case.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace isadiff {

inline constexpr uint64_t max_json_bytes = uint64_t{256} << 20;
inline constexpr size_t max_json_depth = 32;

class JsonField {
 public:
  // Takes a BOM and comments. Refuses repeated keys and deep nesting.
  static JsonField parse(std::string_view text);

  // Calls `read` on the file's content, and puts the file's name before any refusal.
  static void read_file(const std::filesystem::path& path,
                        const std::function<void(const JsonField&)>& read);

  std::optional<JsonField> find(std::string_view key) const;
  JsonField at(std::string_view key) const;
  // Keys come in lower case.
  std::vector<std::pair<std::string, JsonField>> members() const;
  void allow_only(std::span<const std::string_view> keys) const;
  void allow_only(std::initializer_list<std::string_view> keys) const;

  size_t size() const;
  JsonField operator[](size_t index) const;
  std::vector<JsonField> items() const;

  bool is_array() const;
  bool is_text() const;
  bool is_null() const;
  std::string text() const;
  bool boolean() const;
  // Also a number in quotes, as "nan", "inf" and "-inf" have to be.
  double number() const;
  int64_t integer(int64_t low, int64_t high) const;
  // The index of its text among `names`.
  size_t name_among(std::string_view kind, std::span<const std::string_view> names) const;

  const std::string& path() const { return path_; }
  [[noreturn]] void refuse(std::string_view cause) const;

 private:
  JsonField(std::shared_ptr<const nlohmann::ordered_json> value, std::string path);
  JsonField child(const nlohmann::ordered_json& value, std::string path) const;
  void expect(bool holds, std::string_view what) const;

  std::shared_ptr<const nlohmann::ordered_json> value_;
  std::string path_;
};

// `text` as a JSON string; bytes that are not UTF-8 are replaced.
std::string json_string(std::string_view text);

}  // namespace isadiff
