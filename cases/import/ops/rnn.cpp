#include "cases/import/case_parts.hpp"
#include "cases/import/descriptor.hpp"
#include "cases/ops.hpp"
#include "cases/words.hpp"

namespace isadiff::dnnl {
namespace {

// --cfg names the types of the first state, src, the last state and dst.
void add_rnn_defaults(Problem& problem) {
  const std::string_view cfg = problem.setting("cfg");
  if (!is_among(cfg, "f32 u8u8u8u8 u8u8u8f32 f32u8f32u8 f32u8f32f32"))
    refuse("rnn of type {:.40}", cfg);
  std::vector<DType> types = parse_dtypes(cfg);
  types.resize(4, DType::f32);
  size_t index = 0;
  for (const char* name : {"src_state", "src", "dst_state", "dst"}) {
    problem.operands[name].type = name_of(types[index++]);
  }
  problem.operands["weights"].type = cfg == "f32" ? "f32" : "s8";
  problem.operands["weights_state"] = problem.operands["weights"];
  problem.operands["bias"].type = "f32";
  problem.settings["rnn_data_qparams"] = "63.5:28";  // benchdnn's own, for data from -1 to 1.
}

void add_rnn_operands(const Problem& problem, Case& c) {
  set_layout(problem, "weights_state", c);
  for (const auto& [name, cell] :
       {std::pair{"src_state", "src_cell"}, {"bias", ""}, {"dst_state", "dst_cell"}}) {
    if (!problem.operands.contains(name)) continue;
    c.add_operand(name, parse_type(problem.operand(name).type));
    if (*cell) set_layout(problem, name, c);
    // Logs leave out the cell states, which come with the hidden ones.
    if (*cell && c.choice("cell") == "lstm") c.add_operand(cell, DType::f32);
  }
  if (!is_integer(c.tensor("weights").dtype)) return;
  const std::vector<std::string_view> data =
      fields_of(problem.setting("rnn_data_qparams", "1:0"), ':');
  c.set("data_scale", parse_real(data.front()));
  c.set("data_shift", parse_real(data.back()));
  c.add_operand("weights_scales", DType::f32,
                problem.setting("scaling") == "per_oc" ? all_dims : 0);
  if (!problem.settings.contains("scaling"))
    add_remark(c, "Logs omit weights' scales; one is assumed.");
}

Case rnn_case(const Problem& problem) {
  const Descriptor sizes(problem.shape, "l t mb sic slc dhc dic dlc");
  const int64_t hidden = sizes.at("sic");
  if (sizes.get("dhc", hidden) != hidden || sizes.get("dic", hidden) != hidden) {
    refuse("rnn has states of several sizes");
  }
  Case c(rnn_op());
  set_choice(problem, c, "cell", problem.setting("alg"));
  set_choice(problem, c, "direction", problem.setting("direction"));
  if (c.choice("cell") == "vanilla") {
    set_choice(problem, c, "activation", problem.setting("activation"));
    if (c.choice("activation") == "relu")
      add_remark(c, "The line omits relu's slope; 0 is assumed.");
  }
  c.set("layers", overridden(problem, "l", sizes.get("l", 1)));
  c.set("steps", overridden(problem, "t", sizes.get("t", 1)));
  c.set("mb", overridden(problem, "mb", sizes.get("mb", 2)));
  c.set("channels", sizes.get("slc", hidden));
  c.set("hidden", hidden);
  c = with_operands(problem, std::move(c));
  add_rnn_operands(problem, c);
  return c;
}

}  // namespace

std::vector<Driver> rnn_drivers() {
  return {{.name = "rnn",
           .op = "rnn",
           .primitives = "rnn",
           .operands = "src weights dst",
           .options =
               "prop= cfg=f32 tag=any alg=vanilla_rnn direction=left2right activation=relu "
               "scaling=common "
               "flags= l= t= mb= with-peephole= with-projection= skip-nonlinear= trivial-strides=",
           .restrictions = {{"with-peephole", "false"},
                            {"with-projection", "false"},
                            {"skip-nonlinear", "false"},
                            {"trivial-strides", "true"}},
           .choices =
               {
                   {"cell", "vanilla", "VANILLA_RNN", "vanilla_rnn"},
                   {"cell", "lstm", "VANILLA_LSTM", "lstm"},
                   {"cell", "gru", "VANILLA_GRU", "gru"},
                   {"cell", "lbr_gru", "LBR_GRU", "lbr_gru"},
                   {"activation", "tanh", "TANH", "eltwise_tanh"},
                   {"activation", "relu", "RELU", "eltwise_relu"},
                   {"activation", "logistic", "LOGISTIC", "eltwise_logistic"},
                   {"direction", "forward", "left2right", "unidirectional_left2right"},
                   {"direction", "backward", "right2left", "unidirectional_right2left"},
                   {"direction", "concat", "concat", "bidirectional_concat"},
                   {"direction", "sum", "sum", "bidirectional_sum"},
               },
           .build = rnn_case,
           .add_implied = add_rnn_defaults}};
}

}  // namespace isadiff::dnnl
