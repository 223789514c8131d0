#include "cases/import/benchdnn_options.hpp"

#include <algorithm>

#include "cases/text.hpp"
#include "cases/words.hpp"

namespace isadiff::dnnl {
namespace {

using Names = std::vector<std::string_view>;

Settings with_defaults(const Driver& driver, const Settings& options) {
  Settings settings;
  Names known;
  for (const std::string_view option : fields_of(driver.options, ' ')) {
    const std::string_view name = known.emplace_back(option.substr(0, option.find('=')));
    if (!option.ends_with('=')) settings[std::string(name)] = option.substr(name.size() + 1);
  }
  for (const auto& [written, value] : options) {
    const std::string& name = written == "bia_dt" ? std::string("bia-dt") : written;
    if (!name.starts_with("attr")) {
      well_formed([&] { index_of_name(fmt::format("{} option", driver.name), name, known); });
    }
    if (!value.empty()) settings[name] = value;
  }
  return settings;
}

// An option such as --dt=u8:s8:f32, whose single value serves all operands.
void distribute(std::string_view option, std::string Operand::* field, Problem& problem) {
  if (!problem.settings.contains(option)) return;
  const Names names = fields_of(problem.driver->operands, ' ');
  const Names values = fields_of(problem.setting(option), ':');
  if (values.size() != 1 && values.size() != names.size()) {
    malformed("--{} takes one value, or one for each of {}", option, problem.driver->operands);
  }
  for (size_t index = 0; index < names.size(); ++index) {
    const std::string_view value = values[index % values.size()];
    if (!value.empty()) problem.operands[std::string(names[index])].*field = value;
  }
}

void assign(std::string_view option, const char* operand, std::string Operand::* field,
            Problem& problem) {
  if (problem.settings.contains(option)) problem.operands[operand].*field = problem.setting(option);
}

// Older versions had --cfg=u8s8s32 for --dt=u8:s8:s32. A driver without --dt reads its own --cfg.
void apply_cfg(Problem& problem) {
  if (!problem.settings.contains("cfg") || !problem.settings.contains("dt")) return;
  std::vector<std::string> types;
  for (const DType type : parse_dtypes(problem.setting("cfg"))) types.emplace_back(name_of(type));
  problem.settings["dt"] = join(types, ":");
}

}  // namespace

bool is_irrelevant_option(std::string_view name) {
  return is_among(
      name,
      "allow-enum-tags-only allow-unimpl attr-same-pd-check buffer-prefix canonical check-alg "
      "check-ref-impl cold-cache cpu-isa-hints cross-engine ctx-exe ctx-init def-scales engine "
      "execution-mode fast-ref fast-ref-gpu fix-times-per-prb global-impl global-skip-impl impl "
      "max-ms-per-prb mem-check memory-kind mode mode-modifier num-streams perf-template "
      "repeats-per-prb scaling-proj skip-impl start stat_tag stream-kind summary verbose");
}

Problem benchdnn_problem(const Driver& driver, const Settings& options, std::string_view shape) {
  Problem problem{
      .driver = &driver, .shape = std::string(shape), .settings = with_defaults(driver, options)};
  const std::string_view direction = problem.setting("dir", problem.setting("prop", "fwd_d"));
  if (is_among(direction, "bwd_d bwd_w bwd_wb bwd_dw")) refuse("is a backward pass");
  if (!is_among(direction, "fwd_b fwd_d fwd_i")) malformed("unknown direction '{:.40}'", direction);

  apply_cfg(problem);
  assign("sdt", "src", &Operand::type, problem);
  assign("ddt", "dst", &Operand::type, problem);
  distribute("dt", &Operand::type, problem);
  assign("stag", "src", &Operand::tag, problem);
  assign("wtag", "weights", &Operand::tag, problem);
  assign("dtag", "dst", &Operand::tag, problem);
  distribute("tag", &Operand::tag, problem);
  distribute("strides", &Operand::strides, problem);
  driver.add_implied(problem);

  if (direction == "fwd_b" && driver.options.starts_with("dir=fwd_b")) {
    problem.operands["bias"].type = "f32";
  } else if (problem.setting("bia-dt", "undef") != "undef") {
    problem.operands["bias"].type = problem.setting("bia-dt");
  }
  return problem;
}

}  // namespace isadiff::dnnl
