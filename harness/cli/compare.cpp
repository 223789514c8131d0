#include "cases/files.hpp"
#include "cases/input_error.hpp"
#include "cases/words.hpp"
#include "harness/cli/commands.hpp"
#include "harness/cli/tolerance_options.hpp"
#include "harness/compare/file_pair.hpp"
#include "reports/console.hpp"
#include "reports/json.hpp"

namespace isadiff {
namespace {

struct CompareRequest {
  std::string got;
  std::string expected;
  std::optional<DType> dtype;
  std::optional<Dims> shape;
  ToleranceOptions tolerances;
  bool bit_exact = false;
  bool wrap_around = false;
  std::string picture;
  bool json = false;
};

int compare_files(const CompareRequest& request) {
  if (!request.picture.empty() && !request.picture.ends_with(".png"))
    refuse("--picture: the name must end in .png");
  FilePair files(request.got, request.expected, request.dtype, request.shape);
  if (request.wrap_around && !is_integer(files.dtype())) {
    refuse("--wrap-around is for integers, and the files hold {}", name_of(files.dtype()));
  }
  const ToleranceRules rules = request.tolerances.rules();
  const ToleranceRules::Scope scope{.dtype = std::string(name_of(files.dtype()))};
  Tolerance tolerance = rules.at(scope);
  tolerance.bit_exact = request.bit_exact;
  tolerance.wrap_around = request.wrap_around;
  if (element_count(files.dims()) == 0) {
    fmt::print(stderr, "isadiff: the files hold no elements, so nothing was compared\n");
    return 3;
  }

  Comparator comparator(files.dtype(), files.dims(), tolerance);
  std::optional<ErrorPicture> picture;
  if (!request.picture.empty()) comparator.draw_on(picture.emplace(files.dims()));
  files.feed(comparator);
  if (picture) replace_file(request.picture, picture->png());

  const Verdict verdict = comparator.verdict();
  const Comparison comparison = comparator.comparison();
  std::vector<ToleranceUsage> usages;
  if (const std::optional<ToleranceUsage> usage = rules.describe_at(scope)) {
    // Without a tolerance, only elements with no error pass.
    const bool has_error = verdict == Verdict::tolerated || comparison.passing_atol > 0;
    usages.push_back({usage->settings, usage->source, 1, is_pass(verdict) && has_error ? 1 : 0});
  }
  rules.add_unused_rules({&scope, 1}, usages);
  fmt::print("{}", request.json
                       ? comparison_json(comparison, verdict, usages)
                       : console_comparison(comparison, verdict) + format_tolerances(usages));
  return is_pass(verdict) ? 0 : 1;
}

}  // namespace

Action declare_compare(Options& options) {
  const auto request = std::make_shared<CompareRequest>();
  options.text("GOT", "FILE", request->got, "A .npy or raw file");
  options.text("EXPECTED", "FILE", request->expected, "The same, with the right values");
  options.custom(
      "--dtype", "T", [=](const std::string& name) { request->dtype = parse_dtype(name); },
      "The type in raw files: f32, f64, bf16, f16, s32, s8 or u8");
  options.custom(
      "--shape", "AxB", [=](const std::string& text) { request->shape = parse_dims(text); },
      "The shape to report positions in, such as 600x800x3");
  request->tolerances.declare(options);
  options.flag("--bit-exact", request->bit_exact, "Also tell -0 from 0");
  options.flag("--wrap-around", request->wrap_around,
               "Integers wrap: as u8, 255 and 0 are one apart");
  options.text("--picture", "FILE.png", request->picture, "Draw where the errors lie");
  options.flag("--json", request->json, "Print JSON");
  return [request] { return compare_files(*request); };
}

}  // namespace isadiff
