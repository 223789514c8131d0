#include "harness/merge/saved_report.hpp"

#include <algorithm>

#include "cases/case_file.hpp"
#include "cases/input_error.hpp"
#include "cases/text.hpp"
#include "harness/triage/finding_writer.hpp"
#include "harness/triage/related_witnesses.hpp"
#include "reports/json.hpp"

namespace isadiff {
namespace {

namespace fs = std::filesystem;

bool is_same_folder(const fs::path& a, const fs::path& b) {
  std::error_code either_missing;
  return fs::equivalent(a.empty() ? "." : a, b, either_missing);
}

// An output folder may hold others, such as the run-2 of a campaign that found it in use. A link is
// followed only if it leads straight to a report, as it may lead anywhere.
void find_reports(const fs::path& folder, const fs::path& out, std::set<fs::path>& visited,
                  std::vector<fs::path>& files) {
  if (!visited.insert(fs::canonical(folder)).second) return;
  if (fs::exists(folder / "report.json")) files.push_back(folder / "report.json");
  std::set<fs::path> folders;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    std::error_code broken_link;
    if (!entry.is_directory(broken_link) || is_same_folder(entry, out)) continue;
    if (!entry.is_symlink() || fs::exists(entry.path() / "report.json")) folders.insert(entry);
  }
  for (const fs::path& inner : folders) find_reports(inner, out, visited, files);
}

// Reports come from other machines; what they name gets copied and published.
void check_case_files(const JsonField& report) {
  for (const JsonField& finding : report.at("findings").items()) {
    const fs::path file = finding.at("case").text();
    if (file.is_absolute() || std::ranges::contains(file, "..")) {
      finding.at("case").refuse("must lie inside the report's folder");
    }
  }
}

}  // namespace

std::vector<SavedReport> read_reports(const std::vector<std::string>& paths, const fs::path& out) {
  std::vector<fs::path> files;
  for (const std::string& path : paths) {
    const size_t before = files.size();
    if (fs::is_directory(path)) {
      std::set<fs::path> visited;
      find_reports(path, out, visited, files);
    } else {
      files.emplace_back(path);
    }
    if (files.size() == before) refuse("{}: there is no report.json in or below it", path);
  }
  std::vector<SavedReport> reports;
  std::set<fs::path> read;
  for (const fs::path& file : files) {
    if (!read.insert(fs::weakly_canonical(file)).second) continue;
    if (is_same_folder(file.parent_path(), out)) {
      refuse("{}: --out would overwrite this report; name another folder", file.string());
    }
    JsonField::read_file(file, [&](const JsonField& report) {
      reports.push_back({file.has_parent_path() ? file.parent_path() : ".", parse_report(report)});
      check_case_files(report);
    });
    for (Run& run : reports.back().result.runs) {
      if (run.source.empty()) run.source = reports.back().folder.string();
    }
  }
  return reports;
}

bool share_known_entry(const Finding& a, const Finding& b) {
  if (a.known.empty() || b.known.empty() || a.op != b.op) return false;
  if (!a.bug.empty() && !b.bug.empty()) return a.bug == b.bug;
  return a.known == b.known && a.verdict == b.verdict;
}

SavedFinding::SavedFinding(Finding given, const fs::path& folder) : finding(std::move(given)) {
  if (!finding.case_file.empty() && fs::exists(folder / finding.case_file)) {
    file = folder / finding.case_file;
    saved_case = load_case(file);
  }
  within((folder / "report.json").string(), [&] {
    if (saved_case && saved_case->op->name != finding.op)
      refuse("{} is no {}", file.string(), finding.op);
    for (const WitnessSummary& summary : finding.witnesses)
      witnesses.push_back(parse_witness(summary, finding));
    if (!witnesses.empty() || !saved_case) return;
    // A report without witnesses has one case, and the conditions that it needs.
    witnesses.push_back(
        parse_witness({.verdict = finding.verdict,
                       .symptom = normalize_symptom(finding.verdict, finding.symptom),
                       .code = finding.code,
                       .wrong_values = is_fault(finding.verdict) && finding.comparison,
                       .needs = finding.needs,
                       .problem = format_case_line(strip_data(*saved_case))},
                      finding));
  });
}

bool SavedFinding::covers(const Witness& witness) const {
  return std::ranges::any_of(witnesses,
                             [&](const Witness& own) { return covers_witness(own, witness); });
}

bool SavedFinding::is_same_bug(const SavedFinding& other) const {
  if (finding.target != other.finding.target || finding.op != other.finding.op) return false;
  if (witnesses.empty() || other.witnesses.empty()) {
    const auto get_key = [](const Finding& f) {
      return std::tie(f.verdict, f.symptom, f.code, f.summary);
    };
    return get_key(finding) == get_key(other.finding);
  }
  return std::ranges::any_of(other.witnesses, [&](const Witness& witness) {
    const auto is_related = [&](const Witness& own) { return are_related(own, witness); };
    return covers(witness) || std::ranges::any_of(witnesses, is_related);
  });
}

void SavedFinding::set_target(const std::string& target) {
  finding.target = target;
  for (Witness& witness : witnesses) witness.signature.target = target;
}

void SavedFinding::point_replay_at(const fs::path& path, const std::string& target) {
  const std::string old_target = " --target " + shell_word(finding.target);
  const size_t at = finding.replay.rfind(old_target + " ");
  if (file.empty() || at == std::string::npos) return;
  finding.replay = replay_command(path, target) + finding.replay.substr(at + old_target.size());
}

void SavedFinding::copy_case_to(const fs::path& folder) {
  finding.case_file.clear();
  if (!saved_case) return;
  file = save_case(*saved_case, folder / "cases");
  finding.case_file = "cases/" + file.filename().string();
  point_replay_at(file, finding.target);
}

std::string counterpart(const std::string& target, const std::vector<std::string>& from,
                        const std::vector<std::string>& to) {
  const auto plugin_of = [](const std::string& name) { return name.substr(0, name.find(':')); };
  const std::string plugin = plugin_of(target);
  const bool only_one_each = std::ranges::count(from, plugin, plugin_of) == 1 &&
                             std::ranges::count(to, plugin, plugin_of) == 1;
  return only_one_each ? *std::ranges::find(to, plugin, plugin_of) : target;
}

}  // namespace isadiff
