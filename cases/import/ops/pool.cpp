#include "cases/import/case_parts.hpp"
#include "cases/import/descriptor.hpp"
#include "cases/ops.hpp"

namespace isadiff::dnnl {
namespace {

Case pool_case(const Problem& problem) {
  const Descriptor sizes(problem.shape, fmt::format("mb ic {}", window_keys));
  Case c(pool_op());
  c.set("mb", overridden(problem, "mb", sizes.get("mb", 2)));
  c.set("channels", sizes.at("ic"));
  set_choice(problem, c, "algorithm", problem.setting("alg"));
  sizes.set_windows(c);
  return with_operands(problem, std::move(c));
}

}  // namespace

std::vector<Driver> pool_drivers() {
  return {{.name = "pool",
           .op = "pool",
           .primitives = "pooling pooling_v2",
           .operands = "src dst",
           .options = "dir= dt=f32 cfg= tag=abx:any alg=max mb=",
           .choices =
               {
                   {"algorithm", "max", "max", "pooling_max"},
                   {"algorithm", "average", "avg_np", "pooling_avg_exclude_padding"},
                   {"algorithm", "average_with_padding", "avg_p", "pooling_avg_include_padding"},
               },
           .build = pool_case,
           .add_implied = leave_dst_layout_open}};
}

}  // namespace isadiff::dnnl
