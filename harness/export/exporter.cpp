#include "harness/export/exporter.hpp"

#include <algorithm>

#include "cases/case_file.hpp"
#include "cases/input_error.hpp"
#include "cases/npy.hpp"
#include "cases/text.hpp"
#include "cases/words.hpp"
#include "generators/generate.hpp"
#include "harness/export/tolerance_bounds.hpp"
#include "reference/reference.hpp"
#include "reports/export/benchdnn_line.hpp"
#include "reports/export/bug_report.hpp"
#include "reports/printable.hpp"

namespace isadiff {
namespace {

std::string plugin_name(const std::string& target) {
  return lowercase(target.substr(0, target.find(':')));
}
bool is_blas(const std::string& target) {
  return is_among(plugin_name(target), "openblas blis cblas");
}
bool is_onednn(const std::string& target) { return plugin_name(target) == "onednn"; }

// The text, or "" if the case cannot be put that way.
template <class Write>
std::string if_possible(const Write& write) try {
  return write();
} catch (const InputError&) {
  return "";
}

// A replay command names one tier, but a maintainer wants to know which others are right.
void add_native_tiers(Selection& selection) {
  const Roster native({.targets = selection.targets, .kernels = selection.kernels});
  for (const Seat& seat : native.seats()) {
    const std::string name(name_of(seat.lane.tier));
    if (seat.obstacle.empty() && !std::ranges::contains(selection.tiers, name))
      selection.tiers.push_back(name);
  }
}

// The other tiers are only for contrast: they need not take the case, and their faults come second.
void focus_on(Tier tier, Result& result) {
  result.named_but_unchecked = std::ranges::none_of(result.cells, [&](const Cell& cell) {
    return cell.lane.tier == tier && count_of(cell, is_checked) > 0;
  });
  std::ranges::stable_partition(result.findings, [&](const Finding& finding) {
    return std::ranges::contains(finding.lanes, tier, &Lane::tier);
  });
}

}  // namespace

Exporter::Exporter(std::string file, Selection selection, CampaignSettings settings)
    : file_(std::move(file)),
      selection_(std::move(selection)),
      settings_(std::move(settings)),
      case_(load_case(file_)) {
  if (lacks_data(case_)) case_ = with_fill(std::move(case_), 0);
  if (settings_.threads) case_.threads = *settings_.threads;
  settings_.triage.shrinking = Shrinking::none;
}

std::string_view Exporter::default_format() const {
  return !selection_.targets.empty() && is_blas(selection_.targets[0]) ? "cblas" : "onednn";
}

std::vector<ExportedFile> Exporter::write(std::string_view format) {
  if (format == "benchdnn")
    return {{"-benchdnn.txt", benchdnn_line(case_, kernel(), tier()) + "\n"}};
  if (format == "onednn")
    return {{"-onednn.cpp", onednn_program(reproducer(given_target(is_onednn, "onednn")))}};
  if (format == "cblas")
    return {{"-cblas.cpp", cblas_program(reproducer(given_target(is_blas, "")))}};
  if (format == "npy") return tensors();
  return {{".md", markdown()}};
}

std::string Exporter::kernel() const {
  return selection_.kernels.empty() ? "" : lowercase(selection_.kernels[0]);
}

std::optional<Tier> Exporter::tier() const {
  std::optional<Tier> first;
  for (const std::string& name : selection_.tiers) {
    // oneDNN has no cap for scalar, which is often named beside another tier.
    if (lowercase(name) != "all" && first.value_or(Tier::scalar) == Tier::scalar)
      first = static_cast<Tier>(index_of_name("tier", name, tier_names));
  }
  return first;
}

std::string Exporter::given_target(bool (*is_of_kind)(const std::string&),
                                   const char* otherwise) const {
  const auto found = std::ranges::find_if(selection_.targets, is_of_kind);
  return found == selection_.targets.end() ? otherwise : *found;
}

// A program must not blame an approximation that its library documents. Only the target knows
// of those, but a program is often written on a machine that lacks the library.
Accuracy Exporter::accuracy_of(const std::string& target) const try {
  if (target.empty()) return {};
  const Roster roster({.targets = {target}});
  for (const Contract* contract : roster.contracts()) {
    if (!contract->objection(case_)) return contract->accuracy();
  }
  return roster.contracts().empty() ? Accuracy() : roster.contracts().front()->accuracy();
} catch (const InputError& error) {
  fmt::print(stderr,
             "isadiff: the program's bounds allow for none of the library's documented "
             "approximations: {}\n",
             printable(error.what()));
  return {};
}

Reproduction Exporter::reproducer(const std::string& target) const {
  Reproduction reproducer{case_, {}, kernel(), tier()};
  const ToleranceRules::Scope scope{std::string(case_.op->name), case_.types(), target,
                                    std::string(reproducer.tier ? name_of(*reproducer.tier) : "")};
  const ToleranceRules& rules = settings_.check.tolerances;
  const Tolerance tolerance = rules.at(scope);
  // A program has a bound for each element, and tolerates no outliers.
  const Tolerance applied{.atol = tolerance.atol, .rtol = tolerance.rtol, .ulp = tolerance.ulp};
  if (applied.has_limits())
    reproducer.tolerance = format_limits(applied) + " from " +
                           rules.describe_at(scope).value_or(ToleranceUsage()).source;
  for (ExpectedTensor& output :
       compute_reference(materialized(case_), {.accuracy = accuracy_of(target)})) {
    reproducer.outputs.push_back(
        {output.name, std::move(output.value), std::move(output.low), std::move(output.high)});
    set_bounds(tolerance, case_.tensor(output.name).dtype, reproducer.outputs.back());
  }
  return reproducer;
}

std::vector<ExportedFile> Exporter::tensors() const {
  std::vector<ExportedFile> files;
  const auto add = [&](const Tensor& tensor, std::string_view role, const Bytes& values) {
    files.push_back({fmt::format("-{}{}.npy", role, tensor.name),
                     npy_content(tensor.dtype, tensor.dims, values)});
  };
  for (const Tensor& tensor : case_.tensors) {
    if (tensor.has_data()) add(tensor, "", *values_of(tensor));
  }
  for (const RightOutput& output : reproducer("").outputs)
    add(case_.tensor(output.name), "expected-", output.value);
  return files;
}

Result Exporter::replay(const Selection& selection) const {
  Roster roster(selection);
  Result heading;
  heading.command = "export";
  heading.cpu = describe_cpu();
  const Source source{
      .entry = [&](int64_t) { return Entry{case_, file_}; }, .count = 1, .lists_rows = true};
  return run_campaign(heading, roster, source, settings_);
}

std::string Exporter::markdown() {
  Selection selection = selection_;
  if (selection.targets.empty()) selection.targets = {"onednn"};
  const bool widened = tier() && !settings_.bit_exact;
  if (widened) add_native_tiers(selection);
  Result result = replay(selection);
  if (widened) focus_on(*tier(), result);
  report_is_unchecked_ = exit_status(result) == 3;
  const std::string& target = selection.targets[0];
  if (!is_onednn(target)) {
    const Reproduction plain = reproducer(target);
    return bug_report(plain, result,
                      is_blas(target) ? if_possible([&] { return cblas_program(plain); }) : "", "");
  }
  Reproduction failing = reproducer(target);
  if (!result.findings.empty()) {
    failing.kernel = result.findings[0].kernel;
    // Unless one is named, the lowest, which most readers can run.
    const std::vector<Lane>& lanes = result.findings[0].lanes;
    if (!std::ranges::contains(lanes, failing.tier, &Lane::tier)) failing.tier = lanes.front().tier;
  }
  return bug_report(
      failing, result, if_possible([&] { return onednn_program(failing); }),
      if_possible([&] { return benchdnn_line(case_, failing.kernel, failing.tier); }));
}

}  // namespace isadiff
