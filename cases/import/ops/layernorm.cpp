#include "cases/import/case_parts.hpp"

namespace isadiff::dnnl {
namespace {

Case layernorm_case(const Problem& problem) {
  const std::string_view flags = problem.setting("flags");
  if (flags.contains('g')) refuse("layernorm is given its mean and variance");
  if (flags.find_first_not_of("chsm") != flags.npos)
    refuse("layernorm has the flags {:.40}", flags);
  Case c = of_dims(problem);
  c.set_choice("algorithm", flags.contains('m') ? "rms" : "layer");
  c.set("epsilon", problem.number("eps", 1e-5));
  if (!problem.settings.contains("eps")) add_remark(c, "Logs omit epsilon; 1e-5 is assumed.");
  c = with_operands(problem, std::move(c));
  for (const auto& [flag, name] : {std::pair{'c', "scale"}, {'h', "shift"}}) {
    if (!flags.contains(flag) && !flags.contains('s')) continue;
    const std::string_view type = problem.operands.contains(name) ? problem.operand(name).type
                                                                  : problem.setting("ss_dt", "f32");
    c.add_operand(name, parse_type(type));
  }
  return c;
}

void add_layernorm_defaults(Problem& problem) {
  leave_dst_layout_open(problem);
  problem.settings["eps"] = "0.0625";  // benchdnn's own, which no option changes.
}

}  // namespace

std::vector<Driver> layernorm_drivers() {
  return {{.name = "lnorm",
           .op = "layernorm",
           .primitives = "layer_normalization",
           .operands = "src dst",
           .options = "dir= dt=f32 tag=abx:any ss_dt= flags= inplace=",
           .build = layernorm_case,
           .add_implied = add_layernorm_defaults,
           .logs_one_tensor = true,
           .binary_oc_is_last = true}};
}

}  // namespace isadiff::dnnl
