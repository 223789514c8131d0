#include "support/program.hpp"

#include <sys/wait.h>

#include <cstdlib>

#include "cases/files.hpp"
#include "cases/text.hpp"

namespace isadiff::test {

ProgramTest::ProgramTest() {
  // Every test also shows that such a path works.
  std::string name = testing::TempDir() + "isadiff tést-XXXXXX";
  folder = mkdtemp(name.data());
}

ProgramTest::~ProgramTest() { std::filesystem::remove_all(folder); }

std::string ProgramTest::preamble() const {
  const std::string bin = std::filesystem::path(ISADIFF_PROGRAM).parent_path();
  return "cd " + shell_word(folder.string()) + " && PATH=" + shell_word(bin) + ":$PATH";
}

Finished ProgramTest::shell(const std::string& command) const {
  const std::string script = preamble() + " && { " + command + "\n} >.output 2>&1";
  // NOLINTNEXTLINE(bugprone-command-processor): tests give commands as users type them.
  const int status = std::system(script.c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read(".output")};
}

void ProgramTest::write(const std::string& name, std::string_view content) const {
  replace_file(folder / name, content);
}

std::string ProgramTest::read(const std::string& name) const {
  return read_file(folder / name, max_json_bytes);
}

JsonField ProgramTest::report(const std::string& out) const {
  return JsonField::parse(read(out + "/report.json"));
}

int64_t ProgramTest::count_of(const char* verdict) const {
  int64_t total = 0;
  for (const JsonField& cell : report().at("cells").items()) {
    if (const auto count = cell.at("counts").find(verdict)) total += count->number();
  }
  return total;
}

bool ProgramTest::can_run(const std::string& target, const std::string& tier) const {
  const Finished list = isadiff("list --json --target " + target);
  if (list.status != 0) return false;
  for (const JsonField& kernel :
       JsonField::parse(list.output).at("targets")[0].at("kernels").items()) {
    if (kernel.at("tier").text() == tier && !kernel.at("via").text().empty()) return true;
  }
  return false;
}

std::string source_file(const std::string& name) {
  return shell_word(ISADIFF_SOURCE_DIR "/" + name);
}

}  // namespace isadiff::test
