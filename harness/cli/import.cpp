#include <algorithm>
#include <iostream>

#include "cases/case_file.hpp"
#include "cases/describe.hpp"
#include "cases/import/attach.hpp"
#include "cases/import/drivers.hpp"
#include "cases/import/source.hpp"
#include "cases/ops.hpp"
#include "cases/text.hpp"
#include "harness/cli/commands.hpp"
#include "reports/printable.hpp"

namespace isadiff {
namespace {

constexpr int64_t most_cases_listed = 20;

struct ImportRequest {
  std::string file;
  std::string op;
  std::vector<std::string> tensors;
  std::string out;
  bool list = false;
};

std::string parse_op(const std::string& name) {
  return dnnl::find_driver(lowercase(name)) ? lowercase(name) : std::string(find_op(name).name);
}

std::string summary_of(const Case& c) {
  return fmt::format("{} {} {}", c.op->name, readable_types(c.types()), describe(c));
}

void collect(const ImportRequest& request, Collection& collection) {
  if (request.list) {
    collection.on_case = [](const Collection::Origin& origin, const Case& c) {
      fmt::print("{}: {}\n", printable(origin.place()), summary_of(c));
    };
    collection.on_skip = [](const Collection::Origin& origin, std::string_view reason) {
      fmt::print("{}: skipped: {}\n", printable(origin.place()), printable(reason));
    };
  }
  if (const dnnl::Driver* driver = dnnl::find_driver(request.op)) {
    collection.only_op = driver->op;
  } else {
    collection.only_op = request.op;
  }
  BatchFolders folders(request.file);
  const BatchFile source =
      request.file == "-" ? BatchFile{"stdin", "", std::make_unique<std::istream>(std::cin.rdbuf())}
                          : open_text_file(request.file);
  const std::string op = request.op.empty() ? folders.driver_by_folder() : request.op;
  if (!import_problems(source, op, folders, collection)) {
    refuse("{}: holds no oneDNN verbose line and no benchdnn problem", source.name);
  }
  const auto broken = std::ranges::find(collection.skipped(), true, &SkipReason::malformed);
  if (collection.case_count() == 0 && broken != collection.skipped().end()) {
    refuse("{}: {}", broken->first_places.front(), broken->reason);
  }
}

void attach_all(const ImportRequest& request, ImportedCase& imported) {
  for (const std::string& word : request.tensors) {
    const size_t equals = word.find('=');
    if (equals == std::string::npos) refuse("--tensor {}: write NAME=FILE", word);
    within("--tensor " + word.substr(0, equals),
           [&] { attach_data(imported, word.substr(0, equals), word.substr(equals + 1)); });
  }
}

// Names begin with a number, so that a replay of the folder follows the model's layers.
void save_all(const ImportRequest& request, Collection& collection) {
  const int64_t count = collection.case_count();
  if (!request.tensors.empty() && count > 1) {
    refuse("--tensor needs one problem, but there are {}; import just its line, or give --op",
           count);
  }
  const size_t digits = std::to_string(count).size();
  int64_t number = 0;
  collection.for_each_case([&](ImportedCase imported) {
    attach_all(request, imported);
    const std::string prefix = count > 1 ? fmt::format("{:0{}}-", ++number, digits) : "";
    const std::filesystem::path path = save_case(imported.c, request.out, prefix);
    if (count <= most_cases_listed)
      fmt::print("{}  {}\n", printable(path.string()), summary_of(imported.c));
  });
}

void print_totals(const ImportRequest& request, const Collection& collection) {
  std::vector<SkipReason> reasons = collection.skipped();
  std::ranges::stable_sort(reasons, std::greater(), &SkipReason::count);
  int64_t skipped = 0;
  for (const SkipReason& reason : reasons) {
    skipped += reason.count;
    fmt::print("skipped {}: {} ({}{})\n", reason.count, printable(reason.reason),
               printable(join(reason.first_places, " ")),
               reason.has_more_places ? " ...; --list names all" : "");
  }
  const int64_t cases = collection.case_count();
  const int64_t problems = collection.problem_count();
  fmt::print("{} problem{}: {} case{}, {} merged as repeats, {} skipped\n", problems,
             problems == 1 ? "" : "s", cases, cases == 1 ? "" : "s", problems - skipped - cases,
             skipped);
  if (cases > 0 && !request.out.empty()) {
    fmt::print("next: isadiff replay {} --target onednn\n", printable(shell_word(request.out)));
    fmt::print(
        "then, for a bug report: isadiff shrink a case that fails, and isadiff export the result "
        "with --format markdown\n");
  }
}

int import_file(const ImportRequest& request) {
  if (request.out.empty() && (!request.list || !request.tensors.empty())) {
    refuse("give --out DIR for the cases, or --list to only see them");
  }
  Collection collection;
  collect(request, collection);
  if (!request.out.empty()) save_all(request, collection);
  print_totals(request, collection);
  return collection.case_count() > 0 ? 0 : 3;
}

}  // namespace

Action declare_import(Options& options) {
  const auto request = std::make_shared<ImportRequest>();
  options.text("FILE", "FILE|-", request->file,
               "A oneDNN verbose log, benchdnn commands or a batch file");
  options.custom(
      "--op", "OP", [=](const std::string& name) { request->op = parse_op(name); },
      "The op of shapes that name none; other ops are skipped");
  options.texts("--tensor", "NAME=FILE", request->tensors,
                "Real data for an input, as .npy or raw");
  options.text("--out", "DIR", request->out, "Where the cases go");
  options.flag("--list", request->list,
               "Print each problem, and each skipped line with the reason");
  return [request] { return import_file(*request); };
}

}  // namespace isadiff
