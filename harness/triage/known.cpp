#include "harness/triage/known.hpp"

#include <algorithm>
#include <cmath>

#include "cases/case_file.hpp"
#include "cases/describe.hpp"
#include "cases/input_error.hpp"
#include "cases/json_field.hpp"
#include "cases/ops.hpp"
#include "cases/text.hpp"
#include "cases/validate.hpp"
#include "generators/generate.hpp"

namespace isadiff {
namespace {

constexpr int known_format = 2;

std::string format_wrong_output(const WrongOutput& output) {
  const std::string number = number_text(output.actual, DType::f64);
  return fmt::format(
      R"({{"lane": {}, "implementation": {}, "mismatches": {}, "index": [{}], "got": {}}})",
      json_string(output.lane), json_string(output.implementation), output.mismatch_count,
      join(output.index, ", "), std::isfinite(output.actual) ? number : json_string(number));
}

std::string format_known_entry(const KnownEntry& entry) {
  const Signature& signature = entry.signature;
  const auto format_list = [](const auto& items, const auto& format_item, const char* separator) {
    std::vector<std::string> texts;
    for (const auto& item : items) texts.push_back(format_item(item));
    return "[" + join(texts, separator) + "]";
  };
  const auto format_tier = [](Tier tier) { return json_string(name_of(tier)); };
  const auto format_line = [](const Trigger& line) {
    return json_string(join(line.to_strings(), " "));
  };
  std::vector<std::string> rows{
      fmt::format(R"("target": {}, "op": {}, "verdict": {}, "symptom": {})",
                  json_string(signature.target), json_string(signature.op),
                  json_string(name_of(signature.verdict)), json_string(signature.symptom)),
      fmt::format(R"("code": {}, "tiers": {}{})", json_string(signature.code),
                  format_list(entry.tiers, format_tier, ", "),
                  entry.wrong_values ? R"(, "wrong_values": true)" : ""),
      R"("when": )" + format_list(entry.witness ? std::vector{entry.witness->trigger} : entry.lines,
                                  format_line, ", ")};
  if (const std::optional<Witness>& witness = entry.witness) {
    rows.push_back(R"("witness": )" + format_case_line(witness->c));
    if (witness->is_intermittent) rows.emplace_back(R"("intermittent": true)");
    if (!witness->outputs.empty()) {
      rows.push_back(R"("outputs": )" +
                     format_list(witness->outputs, format_wrong_output, ",\n               "));
    }
  }
  if (!entry.bug.empty()) rows.push_back(R"("bug": )" + json_string(entry.bug));
  rows.push_back(R"("reason": )" + json_string(entry.reason));
  return "\n  {" + join(rows, ",\n   ") + "}";
}

// A name that no target can have would make the entry match nothing, without a word.
std::string read_target(const JsonField& field) {
  std::string text = field.text();
  const std::string name = lowercase(text.substr(0, text.find(':')));
  if (name.empty() ||
      name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") != std::string::npos) {
    field.refuse(fmt::format("'{:.60}' is not a target, such as onednn or plugin:LIB", text));
  }
  return text;
}

WrongOutput read_wrong_output(const JsonField& field) {
  field.allow_only({"lane", "implementation", "mismatches", "index", "got"});
  WrongOutput output{.lane = lowercase(field.at("lane").text()),
                     .implementation = field.at("implementation").text(),
                     .mismatch_count = field.at("mismatches").integer(1, max_case_bytes),
                     .index = {},
                     .actual = field.at("got").number()};
  for (const JsonField& item : field.at("index").items())
    output.index.push_back(item.integer(0, max_case_bytes));
  return output;
}

// Moves the one line of `entry` into the witness.
Witness read_witness(const JsonField& field, const std::filesystem::path& directory,
                     KnownEntry& entry) {
  const JsonField case_field = field.at("witness");
  Witness witness{
      .signature = entry.signature,
      .c = within(case_field.path(), [&] { return case_from_json(case_field, directory); }),
      .wrong_values = entry.wrong_values};
  if (witness.c.op->name != entry.signature.op) {
    case_field.refuse(fmt::format("its op is {}, but the entry's op is {}", witness.c.op->name,
                                  entry.signature.op));
  }
  if (lacks_data(witness.c)) case_field.refuse("every input of a witness needs values or a fill");
  if (entry.lines.size() != 1) {
    field.at("when").refuse(
        fmt::format("an entry with a witness has 1 line, found {}", entry.lines.size()));
  }
  witness.trigger = std::move(std::exchange(entry.lines, {})[0]);
  for (const Need& need : witness.trigger.needs) {
    if (!need.holds(CaseFeatures(witness.c, false)))
      field.at("when").refuse(fmt::format("the witness does not satisfy '{}'", need.text));
  }
  if (const auto flag = field.find("intermittent")) witness.is_intermittent = flag->boolean();
  if (const auto outputs = field.find("outputs")) {
    for (const JsonField& item : outputs->items())
      witness.outputs.push_back(read_wrong_output(item));
  }
  return witness;
}

KnownEntry read_entry(const JsonField& field, const std::filesystem::path& directory) {
  field.allow_only({"target", "op", "verdict", "symptom", "code", "tiers", "when", "wrong_values",
                    "witness", "outputs", "intermittent", "bug", "reason"});
  const std::string op_name = field.at("op").text();
  const Op& op = *within(field.path(), [&] { return &find_op(op_name); });
  const auto verdict =
      static_cast<Verdict>(field.at("verdict").name_among("verdict", verdict_names));
  KnownEntry entry{.signature = {read_target(field.at("target")), std::string(op.name), verdict,
                                 normalize_symptom(verdict, field.at("symptom").text()),
                                 field.at("code").text()},
                   .reason = field.at("reason").text()};
  if (split(entry.reason).empty()) field.at("reason").refuse("say why this finding is accepted");
  if (const auto flag = field.find("wrong_values")) entry.wrong_values = flag->boolean();
  if (const auto tiers = field.find("tiers")) {
    for (const JsonField& tier : tiers->items())
      entry.tiers.push_back(static_cast<Tier>(tier.name_among("tier", tier_names)));
  }
  for (const JsonField& line : field.at("when").items()) {
    const std::vector<std::string> conditions = split(line.text());
    entry.lines.push_back(within(line.path(), [&] { return Trigger(conditions, op); }));
  }
  if (field.find("witness")) entry.witness = read_witness(field, directory, entry);
  for (const char* key : {"outputs", "intermittent"}) {
    if (!entry.witness && field.find(key)) field.at(key).refuse("the entry has no witness");
  }
  if (const auto bug = field.find("bug")) entry.bug = bug->text();
  if (entry.bug.empty()) {
    const std::string content = format_known_entry(entry);
    entry.bug = fmt::format("{:016x}", checksum(std::as_bytes(std::span(content))));
  }
  return entry;
}

// Symptoms and codes are patterns, so a literal text is also compared as it is.
bool matches_text(const std::string& pattern, const std::string& text) {
  return pattern == text || matches_pattern(pattern, text);
}

}  // namespace

bool KnownEntry::applies_to(const std::string& target, const std::string& op, Tier tier) const {
  // "onednn" covers "onednn:LIB", as the library's path differs from machine to machine.
  return lowercase(target + ":").starts_with(lowercase(signature.target) + ":") &&
         op == signature.op && (tiers.empty() || std::ranges::contains(tiers, tier));
}

bool KnownEntry::matches_signature(const Signature& failure_signature, Tier tier,
                                   bool has_wrong_values) const {
  return failure_signature.verdict == signature.verdict && (wrong_values || !has_wrong_values) &&
         matches_text(signature.symptom, failure_signature.symptom) &&
         matches_text(signature.code, failure_signature.code) &&
         applies_to(failure_signature.target, failure_signature.op, tier);
}

std::vector<KnownEntry> read_known(const std::filesystem::path& path) {
  std::vector<KnownEntry> entries;
  JsonField::read_file(path, [&](const JsonField& root) {
    root.allow_only({"format", "note", "known"});
    // Format 2 only adds fields, and users paste new entries into their format 1 files.
    root.at("format").integer(1, known_format);
    for (const JsonField& field : root.at("known").items())
      entries.push_back(read_entry(field, path.parent_path()));
  });
  return entries;
}

std::string format_known_file(std::span<const KnownEntry> entries) {
  std::vector<std::string> texts;
  for (const KnownEntry& entry : entries) texts.push_back(format_known_entry(entry));
  return fmt::format("{{\"format\": {}, \"known\": [{}\n]}}\n", known_format, join(texts, ","));
}

}  // namespace isadiff
