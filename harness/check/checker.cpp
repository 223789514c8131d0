#include "harness/check/checker.hpp"

#include <fmt/core.h>

#include "generators/edit.hpp"
#include "harness/check/explanation.hpp"
#include "harness/compare/comparator.hpp"

namespace isadiff {
namespace {

// A case first gets this share of the time limit, so that a hang costs the whole of it only once.
constexpr double first_try = 0.05;

// Slow fallback kernels still do this many multiply-adds a second.
constexpr double slowest_rate = 2e6;

constexpr std::string_view misread_code = "Bochs gets the vpinsrb of this kernel wrong";

// Each of `others` may be just the leading part of its output.
std::shared_ptr<const Comparison> first_difference(std::vector<Tensor> outputs,
                                                   const std::vector<Tensor>& others) {
  for (size_t index = 0; index < std::min(outputs.size(), others.size()); ++index) {
    const Tensor& other = others[index];
    resize(outputs[index], other.dims);
    Comparator comparator(other.dtype, other.dims, {.bit_exact = true});
    comparator.add(other.count(), values_of(other)->data(), values_of(outputs[index])->data());
    if (comparator.verdict() == Verdict::exact) continue;
    auto comparison = std::make_shared<Comparison>(comparator.comparison());
    comparison->tensor = other.name;
    return comparison;
  }
  return nullptr;
}

}  // namespace

Checker::Checker(Roster& roster, const CheckSettings& settings)
    : roster_(roster), settings_(settings), workers_(roster.seats().size()) {}

Worker& Checker::worker(size_t lane) {
  if (!workers_[lane]) workers_[lane] = roster_.start(lane, exchange_);
  return *workers_[lane];
}

Request Checker::request(const Check& check, double share_of_timeout, bool fresh) const {
  const double for_size = check.trial->cost() / slowest_rate * std::max(share_of_timeout, 0.25);
  const double seconds = settings_.timeout * share_of_timeout + for_size;
  return {.problem = &check.trial->problem(),
          .kernel = check.site->kernel,
          .timeout = seconds,
          .fresh = fresh,
          .traced = check.trial->reference_trace() != nullptr};
}

Judgement Checker::judge(const Check& check, const Reply& reply) const {
  const Tolerance tolerance = settings_.tolerances.at(
      make_tolerance_scope(check.trial->subject(), roster_.seats()[check.site->lane].lane));
  const auto evaluate_with = [&](const Tolerance& limits) {
    return check.trial->judge(reply, check.site->contract->accuracy(), limits, settings_.allowed);
  };
  Judgement judgement = evaluate_with(tolerance);
  const bool is_allowed = std::ranges::contains(settings_.allowed, judgement.verdict);
  if (tolerance.has_limits() && (is_pass(judgement.verdict) || is_allowed)) {
    const Verdict by_default = evaluate_with({}).verdict;
    judgement.depends_on_tolerance = !is_pass(by_default) && by_default != judgement.verdict;
  }
  judgement.lacks_vzeroupper = reply.lacks_vzeroupper;
  if (reply.misread_code && !is_pass(judgement.verdict))
    judgement = {Verdict::unsupported, std::string(misread_code)};
  judgement.trace = reply.trace;
  return judgement;
}

Judgement Checker::run_alone(const Check& check, double share_of_timeout, bool fresh) {
  const Request alone = request(check, share_of_timeout, fresh);
  return judge(check, worker(check.site->lane).run({&alone, 1}).front());
}

std::vector<Judgement> Checker::check(std::span<const Check> checks) {
  std::vector<Judgement> judgements;
  if (checks.empty()) return judgements;
  std::vector<Request> requests;
  for (const Check& check : checks) {
    const Hang hang = hangs_[check.site->kernel];
    const bool whole = hang == Hang::suspected || hang == Hang::seen_and_suspected;
    const bool fresh = lanes_with_probe_state_.erase(check.site->lane) > 0;
    requests.push_back(request(check, whole ? 1 : first_try, fresh));
  }
  judgements.reserve(checks.size());
  for (const Reply& reply : worker(checks[0].site->lane).run(requests)) {
    judgements.push_back(judge(checks[judgements.size()], reply));
  }
  for (size_t index = 0; index < checks.size(); ++index) {
    if (judgements[index].verdict == Verdict::timeout) {
      Hang& hang = hangs_[checks[index].site->kernel];
      if (requests[index].timeout < request(checks[index], 1, false).timeout)
        judgements[index] = run_alone(checks[index], hang == Hang::seen ? first_try : 1, false);
      const bool has_hung = judgements[index].verdict == Verdict::timeout;
      const Hang if_passed = hang == Hang::seen ? Hang::seen_and_suspected : Hang::suspected;
      hang = std::max(hang, has_hung ? Hang::seen : if_passed);
    }
    // That signal comes from outside, as from a user or the system's search for memory.
    if (judgements[index].symptom == "SIGKILL")
      judgements[index] = run_alone(checks[index], 1, true);
    confirm_explanation(checks[index], judgements[index]);
    rule_out_emulator(checks[index], judgements[index]);
    check_stability(checks[index], judgements[index]);
  }
  return judgements;
}

void Checker::confirm_explanation(const Check& check, Judgement& judgement) {
  if (!is_explained(judgement.verdict)) return;
  const Case& c = check.trial->subject();
  const Tolerance tolerance =
      settings_.tolerances.at(make_tolerance_scope(c, roster_.seats()[check.site->lane].lane));
  const auto run_control = [&](Trial& control) {
    return run_alone({&control, check.site}, 1, false);
  };
  while (is_explained(judgement.verdict) &&
         is_explanation_refuted(c, judgement, *check.site->contract, tolerance, run_control)) {
    check.trial->exclude_model(*judgement.model);
    judgement = run_alone(check, 1, false);
  }
  check.trial->clear_excluded_models();
}

// Only in a fresh process is all generated code that of this case.
void Checker::rule_out_emulator(const Check& check, Judgement& judgement) {
  const bool misled =
      judgement.verdict == Verdict::mismatch || judgement.verdict == Verdict::memory;
  if (!misled || roster_.seats()[check.site->lane].lane.via != "bochs") return;
  Judgement again = run_alone(check, 1, true);
  if (again.symptom == misread_code) judgement = std::move(again);
}

Judgement Checker::check(const Case& c, const Site& site, Rerun rerun) {
  if (auto objection = site.contract->objection(c)) return {Verdict::unsupported, *objection};
  Trial trial(c);
  const Check check{&trial, &site};
  lanes_with_probe_state_.insert(site.lane);
  Judgement judgement = run_alone(check, rerun.hurried ? first_try / 5 : 1, rerun.fresh);
  confirm_explanation(check, judgement);
  check_stability(check, judgement);
  return judgement;
}

Checker::Answer Checker::answer(const Case& c, const Site& site) {
  if (site.contract->objection(c)) return {};
  Trial trial(c);
  const Request alone = request({&trial, &site}, 1, false);
  const Reply reply = std::move(worker(site.lane).run({&alone, 1}).front());
  return {trial.outputs_of(reply), reply.fault};
}

Judgement Checker::compare_sites(const Case& c, const Site& site, const Site& peer) {
  Judgement judgement = check(c, site);
  if (judgement.digest == 0) return judgement;
  const std::vector<Tensor> of_site = answer(c, site).outputs;
  const auto difference = first_difference(answer(c, peer).outputs, of_site);
  if (!difference) return judgement;
  return {.verdict = Verdict::mismatch,
          .symptom = std::string(tiers_differ),
          .cause = fmt::format("'expected' is what {} gives, and 'got' what {} gives",
                               roster_.seats()[peer.lane].lane.name(),
                               roster_.seats()[site.lane].lane.name()),
          .implementation = judgement.implementation,
          .comparison = difference};
}

void Checker::check_stability(const Check& check, Judgement& judgement) {
  if (settings_.stable.empty() || !is_pass(judgement.verdict)) return;
  const Case& c = check.trial->subject();
  const std::vector<Tensor> first = answer(c, *check.site).outputs;
  for (const Stability aspect : settings_.stable) {
    for (const Variant& variant : variants_of(c, aspect)) {
      const auto [outputs, fault] = answer(variant.c, *check.site);
      const std::string_view name = stability_names[static_cast<size_t>(aspect)];
      if (fault && is_defect(fault->verdict)) {
        judgement.verdict = Verdict::unstable;
        judgement.symptom = fmt::format("{} with other {}", fault->symptom, name);
        judgement.cause =
            fmt::format("the case passes, but fails {}: {}", variant.change, fault->detail);
        judgement.comparison = nullptr;
        return;
      }
      if (!first.empty() && !outputs.empty())
        judgement.compared_stabilities |= 1 << std::to_underlying(aspect);
      const auto difference = first_difference(first, outputs);
      if (!difference) continue;
      judgement.verdict = Verdict::unstable;
      judgement.symptom = fmt::format("bits change with {}", name);
      judgement.cause = fmt::format("'expected' is what the case gives, and 'got' what it gives {}",
                                    variant.change);
      judgement.comparison = difference;
      return;
    }
  }
}

}  // namespace isadiff
