#include "harness/cli/options.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <charconv>

#include "cases/input_error.hpp"
#include "cases/text.hpp"
#include "harness/cli/completion.hpp"
#include "reports/printable.hpp"

namespace isadiff {
namespace {

constexpr int bad_input_status = 2;

CLI::Option* add(CLI::App& app, const char* name, const char* value,
                 const std::function<void(const std::string&)>& parse, const char* help) {
  const auto parse_all = [parse, place = std::string(name)](const CLI::results_t& words) {
    for (const std::string& word : words) within(place, [&] { parse(word); });
    return true;
  };
  return app.add_option(name, parse_all, help)->type_name(value)->required(name[0] != '-');
}

// CLI11 only says that a word was not expected.
void suggest_names(const CLI::App& program, int argc, char** argv) {
  std::vector<std::string_view> commands;
  for (const CLI::App* command : program.get_subcommands({}))
    commands.push_back(command->get_name());
  if (argc < 2 || argv[1][0] == '-') return;
  const std::string name(commands[index_of_name("command", argv[1], commands)]);
  std::vector<std::string_view> names;
  for (const CLI::Option* option : program.get_subcommand(name)->get_options()) {
    names.append_range(option->get_lnames());
  }
  for (const std::string_view word : std::span(argv + 2, argc - 2)) {
    if (word.size() > 2 && word.starts_with("--")) {
      index_of_name("option", word.substr(2, word.find('=') - 2), names);
    }
  }
}

int print_completions(const CLI::App& program, const std::vector<std::string>& words) {
  CommandOptions commands;
  for (const CLI::App* command : program.get_subcommands({})) {
    std::vector<std::string>& options = commands[command->get_name()];
    for (const CLI::Option* option : command->get_options()) {
      for (const std::string& name : option->get_lnames()) options.push_back("--" + name);
    }
  }
  for (const std::string& word : completions(commands, words)) fmt::print("{}\n", word);
  return 0;
}

}  // namespace

void Options::flag(const char* name, bool& target, const char* help) {
  app_->add_flag_callback(name, [&target] { target = true; }, help);
}

void Options::custom(const char* name, const char* value,
                     const std::function<void(const std::string&)>& parse, const char* help) {
  add(*app_, name, value, parse, help)->take_last();
}

void Options::text(const char* name, const char* value, std::string& target, const char* help) {
  add(*app_, name, value, [&target](const std::string& word) { target = word; }, help);
}

void Options::texts(const char* name, const char* value, std::vector<std::string>& target,
                    const char* help) {
  CLI::Option* option =
      add(*app_, name, value, [&target](const std::string& word) { target.push_back(word); }, help);
  option->take_all();
  if (option->get_positional()) option->expected(1, -1)->allow_extra_args();
}

void Options::set(const char* name, const char* value, std::vector<std::string>& target,
                  const char* help) {
  const auto append = [&target](const std::string& words) {
    const std::vector<std::string> entries = split(words, ",");
    if (entries.empty()) refuse("needs a value");
    target.append_range(entries);
  };
  add(*app_, name, value, append, help)->take_all();
}

void Options::integer(const char* name, std::optional<int64_t>& target, int64_t low, int64_t high,
                      const char* help) {
  const auto parse = [&target, low, high](const std::string& word) {
    int64_t value = 0;
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
    if (error != std::errc() || *end != '\0' || value < low || value > high) {
      refuse("'{}' is not a whole number from {} to {}", word, low, high);
    }
    target = value;
  };
  custom(name, "N", parse, help);
}

int run_command_line(std::span<const Command> commands, const char* version, int argc,
                     char** argv) {
  CLI::App program("Checks every ISA tier of a kernel library against a reference.", "isadiff");
  program.set_version_flag("--version", version);
  program.require_subcommand(0, 1);
  program.footer(
      "Exit status: 0 conforms; 1 findings; 2 bad usage or input; 3 something asked for did not "
      "run.");
  std::vector<std::pair<CLI::App*, Action>> actions;
  for (const Command& command : commands) {
    CLI::App* app = program.add_subcommand(command.name, command.summary);
    Options options(*app);
    actions.emplace_back(app, command.declare(options));
  }
  try {
    if (argc > 1 && argv[1] == std::string_view("--complete")) {
      return print_completions(program, {argv + 2, argv + argc});
    }
    try {
      program.parse(argc, argv);
    } catch (const CLI::Success& request) {
      return program.exit(request);
    } catch (const CLI::ParseError& error) {
      suggest_names(program, argc, argv);
      refuse("{}; see --help", error.what());
    }
    for (const auto& [app, action] : actions) {
      if (app->parsed()) return action();
    }
    fmt::print(stderr, "{}", program.help());
  } catch (const std::bad_alloc&) {
    fmt::print(stderr, "isadiff: out of memory\n");
  } catch (const std::exception& error) {
    for (const std::string& line : split(error.what(), "\n")) {
      fmt::print(stderr, "isadiff: {}\n", printable(line));
    }
  }
  return bad_input_status;
}

}  // namespace isadiff
