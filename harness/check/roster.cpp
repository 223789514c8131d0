#include "harness/check/roster.hpp"

#include <algorithm>
#include <set>

#include "cases/input_error.hpp"
#include "cases/ops.hpp"
#include "cases/text.hpp"

namespace isadiff {
namespace {

bool is_chosen(const Kernel& kernel, const Selection& selection) {
  const auto is_its_op = [&](const std::string& op) { return find_op(op).name == kernel.op; };
  return (selection.ops.empty() || std::ranges::any_of(selection.ops, is_its_op)) &&
         (selection.kernels.empty() || std::ranges::contains(selection.kernels, kernel.name));
}

void check_kernel_names(const std::deque<Target>& targets, const Selection& selection) {
  std::set<std::string_view> distinct;
  for (const Target& target : targets) {
    for (const Kernel& kernel : target.kernels) distinct.insert(kernel.name);
  }
  const std::vector<std::string_view> names(distinct.begin(), distinct.end());
  for (const std::string& name : selection.kernels) {
    const std::string_view listed = names[index_of_name("kernel", name, names)];
    if (listed != name) refuse("unknown kernel '{}'; did you mean '{}'?", name, listed);
  }
}

}  // namespace

Roster::Roster(const Selection& selection)
    : selection_(selection), launchers_(selection.launchers) {
  for (const std::string& op : selection.ops) find_op(op);
  for (const std::string& name : selection.tiers) {
    if (lowercase(name) == "all") {
      all_tiers_ = true;
    } else {
      named_tiers_.push_back(static_cast<Tier>(index_of_name("tier", name, tier_names)));
    }
  }
  for (const std::string& name :
       selection.targets.empty() ? std::vector<std::string>{"builtin"} : selection.targets) {
    if (!std::ranges::contains(targets_, name, &Target::name))
      targets_.push_back(load_target(name));
  }
  check_kernel_names(targets_, selection);
  for (const Target& target : targets_) seat(target);
}

void Roster::open_lanes(const std::function<std::string(size_t lane)>& library_of) {
  for (size_t lane = 0; lane < seats_.size(); ++lane) {
    Seat& seat = seats_[lane];
    try {
      if (seat.obstacle.empty()) seat.lane.library = library_of(lane);
    } catch (const LaneUnavailable& reason) {
      seat.obstacle = reason.what();
      seat.broken = dynamic_cast<const LaneBroken*>(&reason) != nullptr;
    }
  }
}

const Contract* Roster::contract_of(const Target& target, const Kernel& kernel) {
  for (const Contract& contract : contracts_) {
    if (contract.op().name == kernel.op && contract.text() == kernel.contract) return &contract;
  }
  within(fmt::format("{}: contract of kernel '{}'", target.name, kernel.name),
         [&] { contracts_.emplace_back(find_op(kernel.op), kernel.contract); });
  distinct_.push_back(&contracts_.back());
  return distinct_.back();
}

Seat Roster::make_seat(const Target& target, const Kernel& kernel) const {
  const Route route = launchers_.route(kernel.tier);
  const std::string tier(name_of(kernel.tier));
  const bool launcher_chosen =
      std::ranges::any_of(selection_.launchers, [&](const std::string& choice) {
        return choice == route.via || choice.starts_with(tier + "=");
      });
  Seat seat{{target.name, kernel.tier, kernel.family, route.via, ""}, &target, "", route.slowdown};
  if (route.via.empty()) {
    seat.obstacle = route.advice;
  } else if (route.via != "native" && selection_.tiers.empty() && !launcher_chosen) {
    seat.obstacle = fmt::format("not native here; --tier all runs it under {}", route.via);
    seat.lane.via.clear();
  }
  return seat;
}

void Roster::seat(const Target& target) {
  std::vector<std::pair<const Kernel*, const Contract*>> chosen;
  for (const Kernel& kernel : target.kernels) {
    if (is_chosen(kernel, selection_)) chosen.emplace_back(&kernel, contract_of(target, kernel));
  }
  std::ranges::stable_sort(chosen, {}, [](const auto& row) { return row.first->tier; });
  for (const auto& [kernel, contract] : chosen) {
    const Tier tier = kernel->tier;
    if (!named_tiers_.empty() && !all_tiers_ && !std::ranges::contains(named_tiers_, tier))
      continue;
    auto seat = std::ranges::find_if(seats_, [&, &family = kernel->family](const Seat& other) {
      return other.target == &target && other.lane.tier == tier && other.lane.family == family;
    });
    if (seat == seats_.end()) seat = seats_.insert(seat, make_seat(target, *kernel));
    seat->sites.push_back({static_cast<size_t>(seat - seats_.begin()), kernel, contract});
  }
}

}  // namespace isadiff
