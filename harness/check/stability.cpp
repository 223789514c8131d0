#include "harness/check/stability.hpp"

#include <fmt/core.h>

#include "cases/text.hpp"
#include "generators/edit.hpp"

namespace isadiff {

std::vector<Variant> variants_of(const Case& c, Stability aspect) {
  std::vector<Variant> variants;
  const auto add = [&](std::string change, const std::function<void(Case&)>& edit) {
    if (auto variant = edited(materialized(c), edit))
      variants.push_back({std::move(*variant), std::move(change)});
  };
  const std::string_view batch = c.op->batch_param(c);
  switch (aspect) {
    case Stability::repeats:
      for (int repeat = 0; repeat < 2; ++repeat) add("when run again", [](Case&) {});
      break;
    case Stability::threads:
      for (const int threads : {1, 2, 5}) {
        if (threads == c.threads) continue;
        add(fmt::format("on {} threads", threads),
            [=](Case& variant) { variant.threads = threads; });
      }
      break;
    case Stability::alignment:
      for (const int offset : {0, 1}) {
        add(offset == 0 ? "with aligned operands" : "with operands one element off alignment",
            [=](Case& variant) {
              for (Tensor& tensor : variant.tensors) tensor.placement = {true, offset};
            });
      }
      break;
    case Stability::batch:
      if (batch.empty() || c.size(batch) < 2) break;
      for (const int64_t size : {int64_t{1}, c.size(batch) - 1}) {
        Dims sizes = c.sizes(batch);
        sizes[0] = size;
        add(fmt::format("with {} cut to {}", batch, size),
            [&](Case& variant) { variant.set_list(batch, sizes); });
      }
  }
  return variants;
}

std::vector<Stability> parse_stabilities(const std::vector<std::string>& names) {
  std::vector<Stability> aspects;
  aspects.reserve(names.size());
  for (const std::string& name : names)
    aspects.push_back(
        static_cast<Stability>(index_of_name("value of --stable", name, stability_names)));
  return aspects;
}

}  // namespace isadiff
