#include "reports/export/benchdnn_line.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cases/text.hpp"
#include "reports/export/onednn_names.hpp"
#include "reports/export/op_writers.hpp"

namespace isadiff {

std::string benchdnn_line(const Case& c, std::string_view kernel, std::optional<Tier> tier) {
  std::vector<std::string> words = split(exporting::writers_of(*c.op).benchdnn(c, kernel));
  const auto before_shape = [&](const std::string& option) {
    words.insert(words.end() - 1, option);
  };
  // Otherwise benchdnn refuses a tag that oneDNN's enumeration lacks.
  const auto may_be_unlisted = [](const Tensor& tensor) {
    return !tensor.layout.blocks.empty() ||
           (!tensor.layout.order.empty() && tensor.dims.size() > 3);
  };
  if (std::ranges::any_of(c.tensors, may_be_unlisted))
    words.insert(words.begin() + 1, "--allow-enum-tags-only=0");
  if (c.in_place) before_shape("--inplace=true");
  if (c.implementation_index != 0 && !c.implementation.empty())
    before_shape("--impl=" + exporting::implementation_name(c));
  for (std::string& word : words) word = shell_word(word);
  return fmt::format("{}{}benchdnn {}",
                     tier ? fmt::format("ONEDNN_MAX_CPU_ISA={} ", exporting::isa_name(*tier)) : "",
                     c.threads > 1 ? fmt::format("OMP_NUM_THREADS={} ", c.threads) : "",
                     join(words, " "));
}

}  // namespace isadiff
