// Registers GoogleTest tests that run the isadiff program on a target. Kernels never run in the
// test's own process, so a crash or a hang fails one test. docs/plugins.md is the guide.
#pragma once

#include <gtest/gtest.h>
#include <sys/stat.h>

#include <cctype>
#include <filesystem>
#include <fstream>
#include <functional>
#include <iostream>
#include <nlohmann/json.hpp>
#include <set>
#include <string>
#include <vector>

#include "program.hpp"

namespace isadiff::gtest {

// NOLINTBEGIN(readability-redundant-member-init): lets callers leave fields out under -Wextra.
struct Suite {
  std::string name{};
  std::string target{};                            // "plugin:/path/my_kernels.so"
  Words options{};                                 // For `run` and `replay` alike.
  Words search{"--seed", "1", "--cases", "2000"};  // For `run` alone.
  bool emulate = false;                            // Run tiers that need an emulator too.
  std::filesystem::path out = "isadiff-out";       // A failing test leaves a folder in it.
  std::string program = ISADIFF_PROGRAM;
};
// NOLINTEND(readability-redundant-member-init)

struct Kernel {
  std::string name;
  std::string op;
  std::string tier;
  std::string via;  // "native", an emulator, or "" if nothing here can run the tier.

  auto operator<=>(const Kernel&) const = default;
};

// The families of one tier count as one kernel.
inline std::set<Kernel> kernels_of(const Suite& suite) {
  const Exit exit = run_program(suite.program, {"list", "--json", "--target", suite.target});
  if (exit.status != 0) throw std::runtime_error(exit.errors);
  const auto listing = nlohmann::json::parse(exit.output);
  std::set<Kernel> kernels;
  for (const auto& row : listing.at("targets").at(0).at("kernels")) {
    kernels.insert({row.at("name"), row.at("op"), row.at("tier"), row.at("via")});
  }
  return kernels;
}

namespace detail {

inline std::string shrunk_cases(const nlohmann::json& report, const std::filesystem::path& out) {
  constexpr uintmax_t most_bytes_shown = 4096;
  std::string text;
  for (const auto& finding : report.at("findings")) {
    const std::filesystem::path file = out / finding.value("case", "");
    if (!is_regular_file(file) || file_size(file) > most_bytes_shown) continue;
    std::ifstream in(file);
    text += "\n" + file.string() + ":\n" + std::string(std::istreambuf_iterator(in), {});
  }
  return text;
}

// As when the library lacks the tier. A worker that dies leaves the report incomplete instead.
inline bool no_tier_could_run(const nlohmann::json& report) {
  for (const auto& cell : report.at("cells")) {
    if (cell.at("counts").size() != cell.at("counts").count("not-run")) return false;
  }
  return !report.at("cells").empty() && report.at("complete") == true;
}

// A passing test leaves no report, so its output and XML properties keep what qualifies the pass.
inline void record_settings_and_warnings(const nlohmann::json& report) {
  const auto record = [](const std::string& key, const std::vector<std::string>& lines) {
    std::string joined;
    for (const std::string& line : lines) {
      std::cout << "isadiff " << key << ": " << line << "\n";
      joined += (joined.empty() ? "" : "; ") + line;
    }
    if (!lines.empty()) testing::Test::RecordProperty(key, joined);
  };
  std::vector<std::string> tolerances;
  for (const auto& usage : report.value("tolerances", nlohmann::json::array())) {
    tolerances.push_back(usage.value("settings", "") + " from " + usage.value("source", "") + ": " +
                         usage.at("dependent_pass_count").dump() + " of " +
                         usage.at("check_count").dump() + " checks passed only through it");
  }
  record("tolerance", tolerances);
  record("environment", report.value(nlohmann::json::json_pointer("/runs/0/settings/environment"),
                                     std::vector<std::string>()));
  record("warning", report.value("warnings", std::vector<std::string>()));
}

// A new one each time, so that the report in it is no other run's.
inline std::filesystem::path make_folder(const Suite& suite) {
  const testing::TestInfo& test = *testing::UnitTest::GetInstance()->current_test_info();
  const auto parent = absolute(suite.out / test.test_suite_name() / test.name());
  create_directories(parent);
  int number = 1;
  while (mkdir((parent / std::to_string(number)).c_str(), 0777) != 0 && errno == EEXIST) ++number;
  return parent / std::to_string(number);
}

// Runs the program, and makes its outcome that of the current test. Only a failure leaves files.
inline void expect_conformance(const Suite& suite, Words words) {
  const std::filesystem::path out = make_folder(suite);
  words.insert(words.end(), {"--target", suite.target, "--out", out});
  words.insert(words.end(), suite.options.begin(), suite.options.end());
  const Exit exit = run_program(suite.program, words);
  const std::string said = exit.output + exit.errors;
  constexpr int incomplete = 3;
  const auto report = nlohmann::json::parse(std::ifstream(out / "report.json"), nullptr, false);
  const bool skips = exit.status == incomplete && report.is_object() && no_tier_could_run(report);
  if (exit.status != 0 && !skips) {
    FAIL() << "isadiff ended with status " << exit.status << ":\n"
           << said << (report.is_object() ? shrunk_cases(report, out) : "");
  }
  if (report.is_object() && !skips) record_settings_and_warnings(report);
  remove_all(out);
  if (skips) GTEST_SKIP() << said;
}

class Test : public testing::Test {
 public:
  explicit Test(std::function<void()> body) : body_(std::move(body)) {}
  void TestBody() override { body_(); }

 private:
  std::function<void()> body_;
};

// Test names become filters and folders, so they keep only letters and digits.
inline void add_test(const Suite& suite, std::string name, const std::function<void()>& body) {
  static std::set<std::string> taken;
  for (char& letter : name) letter = std::isalnum(letter & 0xFF) ? letter : '_';
  while (!taken.insert(suite.name + "." + name).second) name += '_';
  testing::RegisterTest(suite.name.c_str(), name.c_str(), nullptr, nullptr, __FILE__, __LINE__,
                        [body]() -> Test* { return new Test(body); });
}

// A suite that cannot be listed must not pass by having no tests.
inline bool add_tests(const Suite& suite, const std::function<void()>& add) {
  try {
    add();
    return true;
  } catch (const std::exception& error) {
    add_test(suite, "registers", [reason = std::string(error.what())] { FAIL() << reason; });
    return false;
  }
}

}  // namespace detail

// The body of one kernel's test.
inline void check_kernel(const Suite& suite, const Kernel& kernel) {
  if (kernel.via.empty() || (kernel.via != "native" && !suite.emulate)) {
    GTEST_SKIP() << "this host lacks " << kernel.tier;
  }
  Words words{"run", "--kernel", kernel.name, "--op", kernel.op, "--tier", kernel.tier};
  words.insert(words.end(), suite.search.begin(), suite.search.end());
  detail::expect_conformance(suite, words);
}

// The body of one saved case's test.
inline void check_saved_case(const Suite& suite, const std::filesystem::path& file) {
  Words words{"replay", absolute(file)};
  if (suite.emulate) words.insert(words.end(), {"--tier", "all"});
  detail::expect_conformance(suite, words);
}

// Adds the test KERNEL_TIER for each kernel of the target. Call it before RUN_ALL_TESTS, as in the
// initializer of a global. False if it added a failing test instead.
inline bool register_kernels(const Suite& suite) {
  return detail::add_tests(suite, [&] {
    for (const Kernel& kernel : kernels_of(suite)) {
      detail::add_test(suite, kernel.name + "_" + kernel.tier,
                       [=] { check_kernel(suite, kernel); });
    }
  });
}

// Adds the test replay_FILE for each case file in or below `folder`.
inline bool register_saved_cases(const Suite& suite, const std::filesystem::path& folder) {
  return detail::add_tests(suite, [&] {
    std::set<std::filesystem::path> files;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
      if (strcasecmp(entry.path().extension().c_str(), ".json") == 0) files.insert(entry.path());
    }
    for (const std::filesystem::path& file : files) {
      const std::string name = file.lexically_relative(folder).replace_extension();
      detail::add_test(suite, "replay_" + name, [=] { check_saved_case(suite, file); });
    }
  });
}

}  // namespace isadiff::gtest
