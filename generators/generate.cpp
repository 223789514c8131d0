#include "generators/generate.hpp"

#include <rapidcheck/Gen.h>
#include <rapidcheck/seq/Create.h>
#include <rapidcheck/shrinkable/Create.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "cases/allowed_values.hpp"
#include "cases/input_error.hpp"
#include "cases/validate.hpp"
#include "generators/arrange.hpp"
#include "generators/budget.hpp"
#include "generators/conform.hpp"
#include "generators/data.hpp"
#include "generators/shapes.hpp"
#include "generators/simplify.hpp"

namespace isadiff {
namespace {

// f32 and int8 have the most kernels, so they get the most cases, however many names each has.
std::vector<std::string_view> weighted_types(const std::vector<std::string_view>& all) {
  std::map<int, std::vector<std::string_view>> by_weight;
  for (const std::string_view types : all) {
    const std::vector<DType> dtypes = parse_dtypes(types);
    const bool rare =
        std::ranges::any_of(dtypes, [](DType dtype) { return size_of(dtype) % 3 == 2; });
    by_weight[types == "f32" ? 70 : (rare ? 30 : 100)].push_back(types);
  }
  std::vector<std::string_view> repeated;
  for (const auto& [weight, names] : by_weight) {
    for (const std::string_view types : names) {
      repeated.insert(repeated.end(), 1 + weight / names.size(), types);
    }
  }
  return repeated;
}

Budget draw_budget(Scale scale, Draw& draw) {
  if (scale == Scale::large) return {int64_t{1} << draw.between(20, 25), draw.percent(25)};
  if (scale != Scale::mixed) return {1 << 10};
  constexpr std::array<Budget, 7> budgets{{{1 << 9},
                                           {1 << 12},
                                           {1 << 15},
                                           {1 << 18},
                                           {1 << 13, true},
                                           {1 << 18, true},
                                           {1 << 16, false, true}}};
  return budgets[draw.weighted({15, 29, 34, 6, 4, 7, 5})];
}

Tensor& draw_input(Case& c, Draw& draw) {
  if (c.find("weights") && draw.percent(30)) return c.tensor("weights");
  return c.tensor(c.reads_dst() && draw.percent(30) ? "dst" : "src");
}

void add_special_values(Case& c, const Contract& contract, Draw& draw) {
  Tensor& tensor = draw_input(c, draw);
  Fill* fill = std::get_if<Fill>(&tensor.data);
  if (!fill || is_integer(tensor.dtype)) return;
  const DTypeInfo& type = info(tensor.dtype);
  // Enough to land on a tail now and then, and few enough to leave rows clean.
  const int64_t count = draw.between(1, std::clamp<int64_t>(tensor.count() / 16, 2, 12));
  switch (draw.weighted({42, 38, 20})) {
    case 0:
      fill->specials.insert(fill->specials.end(), (count + 1) / 2, std::nan(""));
      break;
    case 1:
      for (int64_t added = 0; added < count; ++added)
        fill->specials.push_back(draw.pick({HUGE_VAL, -HUGE_VAL}));
      if (draw.percent(33)) fill->specials.push_back(-0.0);
      break;
    default:
      if (!contract.allows_option("denormals")) break;
      *fill = {FillKind::binades, -2 * type.smallest_normal, 2 * type.smallest_normal,
               std::ldexp(type.smallest_normal, 1 - type.precision), fill->seed};
  }
}

DataStyle draw_style(Draw& draw) {
  return static_cast<DataStyle>(draw.weighted({41, 23, 15, 15, 6}));
}

// Finds state kept between calls: the same problem with other data, or one that differs in one way.
void add_earlier_call(Case& c, const Contract& contract, Draw& draw) {
  Case other = c;
  if (draw.percent(60)) {
    const std::vector<Edit> edits = problem_edits(c, contract);
    std::optional<Case> simpler = edits.empty() ? std::nullopt : draw.pick(edits)(c);
    if (simpler) other = std::move(*simpler);
  }
  refill(other, draw_style(draw), contract, draw);
  if (contract.objection(other)) return;
  // The last call must keep the types that were selected.
  if (draw.percent(50) && other.types() == c.types()) std::swap(c, other);
  c.earlier.push_back(std::move(other));
}

// Limits may enlarge a drawn problem by this factor, or up to this cost, before it is reduced.
constexpr double max_cost_growth = 4;
constexpr double negligible_cost = 1 << 20;

// See estimate_problem_cost.
double get_max_cost(Scale scale) {
  if (scale == Scale::large) return 3e9;
  return scale == Scale::mixed ? 1 << 27 : 1 << 22;
}

// The state of the attempts to draw one case.
struct Attempts {
  double max_cost;
  bool adjusts_rank = false;
  double min_excessive_cost = HUGE_VAL;  // Of the problems that were rejected for their cost.
  std::string last_violation{};
};

std::optional<Case> draw_case(const Contract& contract, std::string_view types, Scale scale,
                              Attempts& attempts, Draw& draw) {
  Case drawn(contract.op());
  const Budget budget = draw_budget(scale, draw);
  generator_of(*drawn.op).problem(drawn, types, budget, draw);
  if (drawn.op->post_ops && draw.percent(35)) draw_post_ops(drawn, draw);
  const double target_cost =
      std::min(std::max(max_cost_growth * estimate_problem_cost(drawn), negligible_cost),
               get_max_cost(scale));
  std::optional<Case> c = conform_problem(
      std::move(drawn), contract, {.max_cost = target_cost, .adjusts_rank = attempts.adjusts_rank});
  if (!c) return c;
  const double cost = estimate_problem_cost(*c);
  if (cost > attempts.max_cost) {
    attempts.min_excessive_cost = std::min(attempts.min_excessive_cost, cost);
    return std::nullopt;
  }
  arrange_operands(*c, contract, draw);
  // Optional operands, gaps and block padding take memory too.
  if (count_stored_elements(*c) > 1.5 * attempts.max_cost / cost_per_element + (1 << 19))
    return std::nullopt;
  if (scale == Scale::huge) spread_past_2_gib(*c, contract, draw);
  // Many libraries start their threads only for large problems.
  if (contract.allows_option("threads") && draw.percent(budget.bulky ? 40 : 14))
    c->threads = draw.percent(5) ? draw.between(9, 17) : draw.pick({2, 2, 3, 4, 5, 7, 8});
  c->threads = AllowedValues::for_threads(contract).find_nearest(c->threads).value_or(1);
  if (contract.allows_option("implementations") &&
      draw.percent(fallback_is_slow(*c, contract) ? 15 : 30)) {
    c->implementation_index = draw.percent(50) ? 1 : draw.between(2, 12);
  }
  refill(*c, draw_style(draw), contract, draw);
  if (scale != Scale::huge && 2 * cost <= attempts.max_cost && draw.percent(8) &&
      !contract.objection(*c))
    add_earlier_call(*c, contract, draw);
  if (std::optional<std::string> violation = contract.objection(*c)) {
    attempts.last_violation = std::move(*violation);
    return std::nullopt;
  }
  return c;
}

}  // namespace

CaseGenerator::CaseGenerator(const std::vector<const Contract*>& contracts,
                             const std::vector<std::string>& types, Scale scale)
    : scale_(scale) {
  for (const Op* op : all_ops()) {
    std::vector<Domain> domains;
    for (const Contract* contract : contracts) {
      std::vector<std::string_view> wanted = contract->types();
      std::erase_if(wanted, [&](std::string_view name) {
        return !types.empty() && !types_match(types, name, *op);
      });
      if (&contract->op() != op || wanted.empty()) continue;
      types_by_contract_.emplace_back(contract, wanted);
      // A kernel that picks among implementations has more of them the more types it takes.
      const size_t share = contract->allows_option("implementations") ? wanted.size() / 5 : 0;
      domains.insert(domains.end(), 1 + share, {contract, weighted_types(wanted)});
    }
    if (domains.empty()) continue;
    ops_.insert(ops_.end(), generator_of(*op).share, domains);
  }
}

bool CaseGenerator::makes(const Case& c) const {
  const auto takes = [&](const Domain& domain) {
    return &domain.contract->op() == c.op && std::ranges::contains(domain.types, c.types());
  };
  return std::ranges::any_of(
      ops_, [&](const auto& domains) { return std::ranges::any_of(domains, takes); });
}

Case CaseGenerator::at(uint64_t seed, uint64_t index) const {
  return (*this)(rc::Random(rc::Random::Key{seed, index, 0, 0}));
}

Case CaseGenerator::operator()(const rc::Random& random) const {
  constexpr int max_attempts = 5000;
  constexpr int attempts_per_relaxation = 24;
  constexpr double max_forced_cost = 1.2e10;
  Draw draw(random);
  const std::vector<Domain>& domains = ops_[draw.between(0, ops_.size() - 1)];
  const Domain& domain = domains[draw.between(0, domains.size() - 1)];
  const Contract& contract = *domain.contract;
  Attempts attempts{.max_cost = get_max_cost(scale_)};
  for (int attempt = 1; attempt <= max_attempts; ++attempt) {
    std::optional<Case> c = draw_case(contract, draw.pick(domain.types), scale_, attempts, draw);
    if (c) return std::move(*c);
    if (attempt % attempts_per_relaxation != 0) continue;
    // The limits force a rare rank, or more than the budget: allow about the least that they force.
    if (attempts.adjusts_rank && attempts.min_excessive_cost <= max_forced_cost &&
        attempts.max_cost == get_max_cost(scale_)) {
      attempts.max_cost = 1.5 * attempts.min_excessive_cost;
    }
    attempts.adjusts_rank = true;
  }
  if (attempts.last_violation.empty() && std::isfinite(attempts.min_excessive_cost)) {
    refuse(
        "the limits '{}' force {} cases of {:.2g} multiply-adds (counting {} for each element), "
        "and the maximum is {:.2g}",
        contract.text().limits, contract.op().name, attempts.min_excessive_cost, cost_per_element,
        max_forced_cost);
  }
  refuse("found no {} case inside the limits '{}': {}", contract.op().name, contract.text().limits,
         attempts.last_violation.empty() ? "the sizes are inconsistent or too large"
                                         : "the kernel " + attempts.last_violation);
}

rc::Gen<Case> CaseGenerator::gen() const {
  const auto shrinks = [](const Case& c) {
    std::vector<Case> simpler;
    for (const Edit& edit : problem_edits(c, Contract::widest(*c.op))) {
      if (std::optional<Case> candidate = edit(c)) simpler.push_back(std::move(*candidate));
    }
    return rc::seq::fromContainer(std::move(simpler));
  };
  return [generator = *this, shrinks](const rc::Random& random, int /*size*/) {
    return rc::shrinkable::shrinkRecur(generator(random), shrinks);
  };
}

void refill(Case& c, DataStyle style, const Contract& contract, Draw& draw) {
  for (Tensor& tensor : c.tensors) tensor.data = {};
  const bool special = style == DataStyle::special;
  if (special) style = draw.pick({DataStyle::exact, DataStyle::realistic});
  const bool sparse = style == DataStyle::sparse;
  if (sparse) style = DataStyle::realistic;
  const OpGenerator& generator = generator_of(*c.op);
  generator.fill(c, style, draw);
  fill_rest(c, style, draw);
  if (sparse && generator.sparsify) generator.sparsify(c, draw);
  if (special) add_special_values(c, contract, draw);
  conform_data(c, contract);
}

bool lacks_data(const Case& c) {
  return std::ranges::any_of(c.earlier, lacks_data) ||
         std::ranges::any_of(c.tensors, [&](const Tensor& tensor) {
           return c.reads(tensor) && !tensor.has_data();
         });
}

Case with_fill(Case c, uint64_t fill) {
  const bool integer = is_integer(c.tensor("src").dtype);
  const std::array styles{integer ? DataStyle::realistic : DataStyle::exact,
                          integer ? DataStyle::exact : DataStyle::realistic, DataStyle::extreme};
  Draw draw{rc::Random(fill)};
  Case filled = c;
  // With no option of special values, the data suits every kernel.
  refill(filled, styles[fill % styles.size()], Contract(*c.op, {.types = "*"}), draw);
  for (Tensor& tensor : c.tensors) {
    if (!tensor.has_data()) tensor.data = filled.tensor(tensor.name).data;
  }
  for (Case& call : c.earlier) call = with_fill(std::move(call), fill + styles.size());
  return c;
}

}  // namespace isadiff
