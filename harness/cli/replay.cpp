// replay and shrink: the cases come from files.
#include <algorithm>

#include "cases/case_file.hpp"
#include "cases/input_error.hpp"
#include "cases/text.hpp"
#include "generators/generate.hpp"
#include "harness/cli/campaign_options.hpp"
#include "harness/cli/commands.hpp"

namespace isadiff {
namespace {

namespace fs = std::filesystem;

// An output folder can be replayed as it is.
bool is_case_file(const fs::path& path) {
  const std::string name = lowercase(path.filename().string());
  return name.ends_with(".json") && !name.starts_with('.') && name != "report.json" &&
         name != "to-accept.json";
}

std::vector<fs::path> case_files_in(const std::vector<std::string>& paths) {
  std::vector<fs::path> files;
  for (const std::string& path : paths) {
    if (!fs::is_directory(path)) {
      files.emplace_back(path);
      continue;
    }
    const size_t before = files.size();
    for (const fs::directory_entry& file : fs::recursive_directory_iterator(path)) {
      if (!file.is_directory() && is_case_file(file.path())) files.push_back(file.path());
    }
    std::sort(files.begin() + before, files.end());
  }
  return files;
}

struct ReplayCommand {
  std::vector<std::string> paths;
  std::optional<int64_t> fills;
  CampaignOptions campaign;

  int run(const char* name, int64_t default_fills, Shrinking shrinking) {
    Roster roster = campaign.roster();
    // All are read first, so that a bad file is refused before anything runs.
    std::vector<Entry> entries;
    for (const fs::path& file : case_files_in(paths)) {
      const Case c = load_case(file);
      const int64_t count = lacks_data(c) ? fills.value_or(default_fills) : 1;
      for (int64_t fill = 0; fill < count; ++fill) {
        entries.push_back(
            {lacks_data(c) ? with_fill(c, fill) : c,
             count > 1 ? fmt::format("{} (fill {})", file.string(), fill + 1) : file.string(),
             static_cast<int64_t>(entries.size())});
      }
    }
    Result heading;
    heading.command = name;
    if (entries.empty()) heading.warnings.emplace_back("there is no case file to replay");
    Source source{.entry = [&](int64_t number) { return std::move(entries[number]); },
                  .count = static_cast<int64_t>(entries.size()),
                  .lists_rows = true};
    for (const std::string& path : paths) source.arguments += " " + shell_word(path);
    return campaign.run(heading, roster, source, shrinking);
  }
};

std::shared_ptr<ReplayCommand> declare(Options& options, const char* fills_help) {
  auto command = std::make_shared<ReplayCommand>();
  options.texts("FILE", "", command->paths, "Case files, or folders of them");
  options.integer("--fills", command->fills, 1, 100000, fills_help);
  command->campaign.declare(options);
  return command;
}

}  // namespace

Action declare_replay(Options& options) {
  const auto command = declare(options, "Fills to try on a case that has no data (default 1)");
  return [command] { return command->run("replay", 1, Shrinking::to_group); };
}

Action declare_shrink(Options& options) {
  constexpr int64_t default_fills = 6;
  const auto command = declare(options, "Fills to try on a case that has no data (default 6)");
  return [command] { return command->run("shrink", default_fills, Shrinking::full); };
}

}  // namespace isadiff
