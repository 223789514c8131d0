#include <limits>

#include "cases/input_error.hpp"
#include "cases/text.hpp"
#include "reports/json.hpp"
#include "reports/json/fields.hpp"

namespace isadiff {
namespace {

// Small enough that the counts of any number of reports add up without overflow.
constexpr int64_t largest_count = int64_t{1} << 44;

// Unlisted fields are ignored, so that a later release can add some.
class Reader {
 public:
  explicit Reader(JsonField object) : object_(std::move(object)) {}

  void operator()(const char* key, auto& member) const { read(object_.at(key), member); }
  void optional(const char* key, auto& member) const {
    if (const std::optional<JsonField> json = object_.find(key)) read(*json, member);
  }
  void derived(const char*, const auto&) const {}

 private:
  static void read(const JsonField& json, std::string& text) { text = json.text(); }
  static void read(const JsonField& json, bool& flag) { flag = json.boolean(); }
  static void read(const JsonField& json, double& number) { number = json.number(); }
  static void read(const JsonField& json, int& count) { count = json.integer(0, INT32_MAX); }
  static void read(const JsonField& json, int64_t& count) {
    count = json.integer(0, largest_count);
  }
  static void read(const JsonField& json, uint64_t& seed) {
    seed = json.integer(0, std::numeric_limits<int64_t>::max());
  }
  static void read(const JsonField& json, Tier& tier) {
    tier = static_cast<Tier>(json.name_among("tier", tier_names));
  }
  static void read(const JsonField& json, Verdict& verdict) {
    verdict = static_cast<Verdict>(json.name_among("verdict", verdict_names));
  }
  static void read(const JsonField& json, ChangeKind& kind) {
    kind = static_cast<ChangeKind>(json.name_among("change", change_kind_names));
  }
  static void read(const JsonField& json, OutputDigest& digest) {
    const std::string text = json.text();
    digest = within(json.path(), [&] { return OutputDigest::parse(text); });
  }
  static void read(const JsonField& json, DType& dtype) {
    const std::string name = json.text();
    dtype = within(json.path(), [&] { return parse_dtype(name); });
  }

  static void read(const JsonField& json, std::map<Verdict, int64_t>& counts) {
    for (const auto& member : json.members()) {
      const size_t verdict = within(
          json.path(), [&] { return index_of_name("verdict", member.first, verdict_names); });
      read(member.second, counts[static_cast<Verdict>(verdict)]);
    }
  }

  static void read(const JsonField& json, Counts& counts) {
    for (const JsonField& item : json.items()) {
      read(item.at("count"), counts[item.at("name").text()]);
    }
  }

  static void read(const JsonField& json, ErrorHistogram& histogram) {
    if (json.size() != histogram.size()) {
      json.refuse(fmt::format("expected {} numbers, found {}", histogram.size(), json.size()));
    }
    for (size_t bucket = 0; bucket < histogram.size(); ++bucket) {
      read(json[bucket], histogram[bucket]);
    }
  }

  template <class T>
  static void read(const JsonField& json, std::optional<T>& value) {
    if (!json.is_null()) read(json, value.emplace());
  }

  template <class T>
  static void read(const JsonField& json, std::vector<T>& list) {
    for (size_t index = 0; index < json.size(); ++index) read(json[index], list.emplace_back());
  }

  template <class T>
  static void read(const JsonField& json, T& record) {
    const Reader reader(json);
    list_fields(reader, record);
  }

  JsonField object_;
};

}  // namespace

Result parse_report(const JsonField& report) {
  const JsonField format = report.at("format");
  if (format.number() != report_format) {
    format.refuse(fmt::format("this release reads format {} only", report_format));
  }
  Result result;
  const Reader reader(report);
  list_fields(reader, result);
  for (size_t index = 0; index < result.runs.size(); ++index) {
    report.at("runs")[index].at("shard").integer(1, result.runs[index].shard_count);
  }
  return result;
}

}  // namespace isadiff
