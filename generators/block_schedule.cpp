#include "generators/block_schedule.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "cases/allowed_values.hpp"
#include "generators/arrange.hpp"
#include "generators/budget.hpp"
#include "generators/conform.hpp"
#include "generators/shapes.hpp"

namespace isadiff {
namespace {

// Small cases come first, as they find most faults and shrink faster. The periods are prime, so
// that shards get equal shares.
constexpr uint64_t first_block_index = 600;
constexpr uint64_t first_pass_end_index = 10000;
constexpr uint64_t first_pass_period = 7;
constexpr uint64_t steady_period = 2003;

// A contract with few types and classes gets further rounds, with random options, up to this count.
constexpr size_t min_cases_per_contract = 24;
constexpr int max_round_count = 8;

constexpr double max_block_case_cost = 1.6e9;

using TypeGroups = std::vector<std::vector<std::string_view>>;

// Kernels have separate blocked code for each source type, and for quantized weights.
TypeGroups group_by_source_type(const std::vector<std::string_view>& all_types) {
  std::map<std::pair<DType, bool>, std::vector<std::string_view>> groups;
  for (const std::string_view types : all_types) {
    const std::vector<DType> dtypes = parse_dtypes(types);
    const bool has_quantized_weights =
        dtypes.size() == 3 && !is_integer(dtypes[0]) && is_integer(dtypes[1]);
    groups[{dtypes[0], has_quantized_weights}].push_back(types);
  }
  TypeGroups result;
  for (auto& [key, group] : groups) result.push_back(std::move(group));
  return result;
}

bool has_integer_source(std::string_view types) { return is_integer(parse_dtypes(types)[0]); }

BlockClass scale_down(BlockClass block_class) {
  constexpr int64_t tile_size = 16;
  for (DimThreshold& threshold : block_class.thresholds) {
    threshold.size =
        std::max(threshold.size / emulator_size_divisor, std::min(threshold.size, tile_size));
  }
  return block_class;
}

// Mostly an odd size, which leaves a tail for every block size and vector width.
int64_t draw_size_above(int64_t threshold, int round, Draw& draw) {
  if (round > 1 && draw.percent(25)) return threshold + (threshold >= 512 ? 64 : 16);
  if (round > 1 && threshold == 8192 && draw.percent(25)) threshold *= 2;
  return threshold + 1 + 2 * draw.between(0, threshold >= 512 ? 23 : 7);
}

DataStyle draw_block_style(int round, Draw& draw) {
  if (round == 0) return DataStyle::exact;
  if (round % 2 == 1) return DataStyle::sparse;
  return draw.pick({DataStyle::exact, DataStyle::realistic, DataStyle::realistic,
                    DataStyle::extreme, DataStyle::special});
}

// A class has few cases, so its first rounds take the main code paths in turn, not by chance.
// Round 0, which is permuted, also gets every optional operand.
LayoutChoice choose_layouts(const BlockRequest& request, bool has_several_rounds, Draw& draw) {
  if (request.is_retry) return LayoutChoice::random;
  // A library's fallback implementation has no cache blocks; see fallback_is_slow.
  if (request.contract.allows_option("implementations")) {
    return request.round < 2 || draw.percent(50) ? LayoutChoice::fast_path : LayoutChoice::random;
  }
  constexpr std::array choices{LayoutChoice::permuted, LayoutChoice::row_major,
                               LayoutChoice::first_usual};
  return has_several_rounds && request.round < std::ssize(choices) ? choices[request.round]
                                                                   : LayoutChoice::random;
}

// Returns a case without data.
std::optional<Case> draw_block_problem(BlockRequest request, const BlockClass& block_class,
                                       std::string_view types, bool has_several_rounds,
                                       Draw& draw) {
  const Contract& contract = request.contract;
  for (const auto& [dim, size] : block_class.thresholds)
    request.sizes[dim] = draw_size_above(size, request.round, draw);
  Case drawn(contract.op());
  generator_of(*drawn.op).draw_block_problem(drawn, types, request, draw);
  const LayoutChoice layouts = choose_layouts(request, has_several_rounds, draw);
  if (layouts == LayoutChoice::permuted) {
    for (const OperandSpec& spec : drawn.operand_specs()) {
      if (!drawn.find(spec.name)) draw_operand(drawn, spec, draw);
    }
  } else if (layouts == LayoutChoice::fast_path && draw.percent(75)) {
    std::erase_if(drawn.tensors,
                  [](const Tensor& tensor) { return tensor.name.ends_with("_zero_points"); });
  }
  // Post-ops can saturate the outputs or widen their bounds, so the first two rounds have none.
  if (drawn.op->post_ops && (request.round > 1 || request.is_retry) && draw.percent(35))
    draw_post_ops(drawn, draw);
  std::optional<Case> c = conform_problem(
      std::move(drawn), contract,
      {.max_cost = max_block_case_cost, .clamps_sizes = true, .adjusts_rank = true});
  if (!c || estimate_problem_cost(*c) > max_block_case_cost) return std::nullopt;
  const double dense_count = count_stored_elements(*c);
  arrange_operands(*c, contract, draw, layouts);
  if (count_stored_elements(*c) > 2 * dense_count + (1 << 19)) return std::nullopt;
  if (contract.allows_option("threads") && draw.percent(40)) c->threads = draw.pick({2, 3, 4, 7});
  c->threads = AllowedValues::for_threads(contract).find_nearest(c->threads).value_or(1);
  return contract.objection(*c) ? std::nullopt : c;
}

}  // namespace

BlockSchedule::BlockSchedule(const CaseGenerator& generator) {
  if (generator.get_scale() != Scale::mixed && generator.get_scale() != Scale::large) return;
  for (const auto& [contract, types] : generator.get_types_by_contract())
    add_slots(*contract, types);
  std::ranges::stable_sort(
      slots_, {}, [](const Slot& slot) { return std::pair(slot.round, !slot.is_full_size); });
  const uint64_t index_count = first_pass_end_index - first_block_index;
  if (slots_.size() * first_pass_period <= index_count)
    period_ = first_pass_period;
  else if (slots_.size() * 3 <= index_count)
    period_ = 3;
}

void BlockSchedule::add_slots(const Contract& contract,
                              const std::vector<std::string_view>& all_types) {
  std::vector<Slot> first_round;
  bool has_integer_group = false;
  for (const std::vector<std::string_view>& types : group_by_source_type(all_types)) {
    // The first types of a group have the widest dst, which shows the smallest errors. One integer
    // group is enough for that; the others cover requantization.
    const bool uses_first_types =
        !has_integer_source(types[0]) || !std::exchange(has_integer_group, true);
    for (const BlockClass& block_class : get_block_classes(contract.op())) {
      if (block_class.has_dims_in(contract))
        first_round.push_back({&contract, types, &block_class, 0, true, uses_first_types});
    }
  }
  size_t full_size_count = first_round.size();
  const bool has_reduction = generator_of(contract.op()).sparsify != nullptr;
  const auto has_sparse_round = [&](const Slot& slot) {
    return has_reduction && !has_integer_source(slot.types[0]);
  };
  for (Slot& slot : first_round) {
    slot.has_several_rounds = !slot.block_class->is_expensive &&
                              (has_sparse_round(slot) || full_size_count < min_cases_per_contract);
  }
  slots_.append_range(first_round);
  for (const Slot& slot : first_round)
    slots_.push_back({&contract, slot.types, slot.block_class, 1, false, false});
  for (int round = 1; round < max_round_count; ++round) {
    const bool needs_more_cases = full_size_count < min_cases_per_contract;
    for (Slot slot : first_round) {
      slot.round = round;
      slot.uses_first_types = round == 1 && has_sparse_round(slot);
      if (slot.block_class->is_expensive || !(slot.uses_first_types || needs_more_cases)) continue;
      slots_.push_back(std::move(slot));
      ++full_size_count;
    }
  }
}

std::optional<BlockSchedule::Slot> BlockSchedule::find_slot(uint64_t index, Draw& draw) const {
  if (slots_.empty() || index < first_block_index) return std::nullopt;
  const uint64_t offset = index - first_block_index;
  if (offset < slots_.size() * period_) {
    return offset % period_ == 0 ? std::optional(slots_[offset / period_]) : std::nullopt;
  }
  if (index % steady_period != 0) return std::nullopt;
  Slot slot = draw.pick(slots_);
  slot.round = draw.between(2, 3);
  slot.uses_first_types = slot.has_several_rounds = false;
  return slot;
}

std::optional<BlockCase> BlockSchedule::make_case(uint64_t seed, uint64_t index) const {
  constexpr int max_attempts = 64;
  constexpr int first_retry = 8;
  Draw draw{rc::Random(rc::Random::Key{seed, index, 2, 0})};
  const std::optional<Slot> slot = find_slot(index, draw);
  if (!slot) return std::nullopt;
  const Contract& contract = *slot->contract;
  const BlockClass block_class =
      slot->is_full_size ? *slot->block_class : scale_down(*slot->block_class);
  const int round = slot->is_full_size ? slot->round : draw.between(0, 3);

  // Where the limits exclude the class, the case nearest to it still crosses the other dims'
  // blocks.
  std::optional<Case> best;
  double best_attainment = 0;
  for (int attempt = 0; attempt < max_attempts && best_attainment < 1; ++attempt) {
    const bool is_retry = attempt >= first_retry;
    const std::string_view types =
        slot->uses_first_types && !is_retry ? slot->types[0] : draw.pick(slot->types);
    std::optional<Case> c = draw_block_problem({contract, round, is_retry}, block_class, types,
                                               slot->has_several_rounds, draw);
    const double attainment = c ? block_class.compute_attainment(*c) : 0;
    if (attainment <= best_attainment) continue;
    best = std::move(c);
    best_attainment = attainment;
  }
  if (!best) return std::nullopt;
  // The contract may exclude some data.
  for (int attempt = 0; attempt < first_retry; ++attempt) {
    refill(*best, draw_block_style(attempt < 2 ? round : 2, draw), contract, draw);
    if (!contract.objection(*best)) return BlockCase{std::move(*best), slot->is_full_size};
  }
  return std::nullopt;
}

}  // namespace isadiff
