#include "cases/files.hpp"
#include "cases/input_error.hpp"
#include "cases/text.hpp"
#include "cases/validate.hpp"
#include "harness/cli/campaign_options.hpp"
#include "harness/cli/commands.hpp"
#include "harness/export/exporter.hpp"
#include "reports/printable.hpp"

namespace isadiff {
namespace {

namespace fs = std::filesystem;

struct ExportRequest {
  std::string file;
  std::vector<std::string> formats;
  std::string out;
  Selection selection;
  ToleranceOptions tolerances;
  std::optional<int64_t> threads;
  double timeout = CheckSettings().timeout;
  std::vector<std::string> stable;
  bool bit_exact = false;
};

CampaignSettings settings_of(const ExportRequest& request) {
  CampaignSettings settings{.check = {request.tolerances.rules(), request.timeout},
                            .threads = request.threads,
                            .bit_exact = request.bit_exact};
  settings.check.stable = parse_stabilities(request.stable);
  return settings;
}

int export_case(const ExportRequest& request) {
  std::vector<std::string_view> formats;
  for (const std::string& name : request.formats)
    formats.push_back(export_formats[index_of_name("format", name, export_formats)]);
  const bool every_format = formats.empty() && !request.out.empty();
  Exporter exporter(request.file, request.selection, settings_of(request));
  if (every_format) formats.assign(export_formats.begin(), export_formats.end());
  if (formats.empty()) formats = {exporter.default_format()};
  if (request.out.empty() && (formats.size() > 1 || formats[0] == "npy"))
    refuse("that makes several files; give --out DIR");

  for (const std::string_view format : formats) {
    std::vector<ExportedFile> files;
    try {
      files = exporter.write(format);
    } catch (const InputError& error) {
      if (!every_format) refuse("{} as {}: {}", request.file, format, error.what());
      fmt::print("not as {}: {}\n", format, printable(error.what()));
    }
    for (const ExportedFile& file : files) {
      if (request.out.empty()) {
        fmt::print("{}", file.content);
      } else {
        const fs::path path =
            fs::path(request.out) / (fs::path(request.file).stem().string() + file.suffix);
        fmt::print("{}\n", printable(create_file(path, file.content).string()));
      }
    }
  }
  if (!exporter.report_is_unchecked()) return 0;
  fmt::print(
      stderr,
      "isadiff: the bug report lacks a result that was asked for; isadiff replay says why\n");
  return every_format ? 0 : 3;
}

}  // namespace

Action declare_export(Options& options) {
  const auto request = std::make_shared<ExportRequest>();
  options.text("FILE", "FILE", request->file, "A case file");
  options.set(
      "--format", "NAME", request->formats,
      "onednn (default) or cblas for a C++ program; benchdnn; npy; or markdown for a bug report, "
      "which replays on onednn unless --target is given. With --out, all by default");
  options.text("--out", "DIR", request->out, "Write files there, in place of printing");
  // With these, a finding's replay command becomes its export by changing one word.
  declare_selection(options, request->selection);
  options.integer("--threads", request->threads, 1, max_threads,
                  "Threads for the call (default: as the case says)");
  options.custom(
      "--timeout", "TIME",
      [=](const std::string& text) { request->timeout = parse_duration(text); },
      "For markdown: when a small case counts as hung (default 10s)");
  options.flag("--bit-exact", request->bit_exact, "For markdown: also compare the tiers' bits");
  options.set("--stable", "WHAT", request->stable,
              "For markdown: also vary repeats, threads, alignment or batch");
  request->tolerances.declare(options);
  return [request] { return export_case(*request); };
}

}  // namespace isadiff
