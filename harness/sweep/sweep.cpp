#include "harness/sweep/sweep.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>
#include <cstring>
#include <future>
#include <ranges>
#include <utility>

#include "cases/ops.hpp"
#include "cases/validate.hpp"
#include "harness/check/clock.hpp"
#include "reference/functions.hpp"

namespace isadiff {
namespace {

// Batches are padded to this, for kernels that take whole vectors only.
constexpr int64_t length_multiple = 256;

using Workers = std::vector<std::unique_ptr<Worker>>;  // By lane.

std::vector<const Site*> sites_of(const Roster& roster) {
  std::vector<const Site*> sites;
  for (const Seat& seat : roster.seats()) {
    for (const Site& site : seat.sites) sites.push_back(&site);
  }
  return sites;
}

SweepResult empty_sweep(const Roster& roster, const SweepSettings& settings) {
  SweepResult result;
  const bool one_target =
      roster.seats().empty() || roster.seats().front().target == roster.seats().back().target;
  for (const Site* site : sites_of(roster)) {
    const Seat& seat = roster.seats()[site->lane];
    const std::string name = (one_target ? "" : seat.lane.target + " ") + seat.lane.name() +
                             (seat.sites.size() > 1 ? " " + site->kernel->name : "");
    result.kernels.push_back(
        {.site = site,
         .lane = seat.lane,
         .name = name,
         .errors = {settings.dtype, settings.allowed_ulps, settings.report_limit},
         .why_unchecked = seat.obstacle});
  }
  return result;
}

// The batch as a case. Its data is a stand-in with the same ends, which contracts judge quickly.
Case batch_case(const SweepSettings& settings, InputBatch batch) {
  Case c(eltwise_op());
  c.set_list("dims", {(batch.count + length_multiple - 1) / length_multiple * length_multiple});
  c.set_choice("function", name_of(settings.function.function));
  c.set("alpha", settings.function.alpha);
  c.set("beta", settings.function.beta);
  c.add_main_operands(name_of(settings.dtype));
  const double first = value_at(settings.dtype, batch.first_rank);
  Fill ends = constant_fill(std::isfinite(first) ? first : 0);
  ends.specials = {first, value_at(settings.dtype, batch.first_rank + batch.count - 1)};
  c.tensor("src").data = ends;
  return c;
}

// One thread's workers and findings. It takes batches in ascending order.
class SweepJob {
 public:
  SweepJob(Roster& roster, const SweepSettings& settings, Workers workers)
      : roster_(roster),
        settings_(settings),
        sites_(sites_of(roster)),
        result_(empty_sweep(roster, settings)),
        workers_(std::move(workers)) {}

  void check(InputBatch batch) {
    Case c = batch_case(settings_, batch);
    std::vector<std::vector<size_t>> takers(workers_.size());
    for (size_t index = 0; index < sites_.size(); ++index) {
      if (takes(index, c)) takers[sites_[index]->lane].push_back(index);
    }
    if (std::ranges::all_of(takers, &std::vector<size_t>::empty)) return;
    const Values inputs = values_of(settings_.dtype, batch, c.tensor("src").count());
    c.tensor("src").data = inputs;
    const Problem problem(c);
    outputs_.assign(sites_.size(), nullptr);
    for (size_t lane = 0; lane < takers.size(); ++lane) call(lane, takers[lane], problem, batch);
    const Rounding rounding(c, {});
    for (int64_t done = 0; done < batch.count; done += Truth::capacity) {
      const InputBatch some{batch.first_rank + done, std::min(Truth::capacity, batch.count - done)};
      const size_t offset = done * size_of(settings_.dtype);
      measure(some, &(*inputs)[offset], offset, rounding);
      find_disagreements(some, offset);
    }
  }

  SweepResult finish() { return std::move(result_); }

 private:
  void excuse(size_t index, const std::string& reason) {
    if (std::string& why = result_.kernels[index].why_unchecked; why.empty()) why = reason;
  }

  bool takes(size_t index, const Case& c) {
    if (!roster_.seats()[sites_[index]->lane].obstacle.empty() || result_.kernels[index].fault)
      return false;
    const auto objection = sites_[index]->contract->objection(c);
    if (objection) excuse(index, "its contract " + *objection);
    return !objection;
  }

  void call(size_t lane, const std::vector<size_t>& takers, const Problem& problem,
            InputBatch batch) {
    if (takers.empty()) return;
    std::vector<Request> requests;
    for (const size_t index : takers) requests.push_back({&problem, sites_[index]->kernel});
    if (!workers_[lane]) workers_[lane] = roster_.start(lane);
    const std::vector<Reply> replies = workers_[lane]->run(requests);
    for (size_t i = 0; i < takers.size(); ++i) {
      const Reply& reply = replies[i];
      SweptKernel& kernel = result_.kernels[takers[i]];
      if (!reply.implementation.empty()) kernel.implementation = reply.implementation;
      if (!reply.fault) {
        outputs_[takers[i]] = reply.outputs[0].data();
      } else if (!is_checked(reply.fault->verdict)) {
        excuse(takers[i], reply.fault->detail);
        if (reply.fault->verdict == Verdict::unsupported) kernel.declined_count += batch.count;
        if (reply.fault->verdict == Verdict::not_run && kernel.why_not_run.empty())
          kernel.why_not_run = reply.fault->detail;
      } else {
        kernel.fault = reply.fault;
        kernel.fault->symptom += fmt::format(", in the {} inputs from {:a}", batch.count,
                                             value_at(settings_.dtype, batch.first_rank));
        excuse(takers[i], "it failed");
      }
    }
  }

  void measure(InputBatch some, const std::byte* inputs, size_t offset, const Rounding& rounding) {
    Truth truth;
    truth.first_rank = some.first_rank;
    truth.count = some.count;
    const Contract* computed_for = nullptr;
    for (size_t index = 0; index < sites_.size(); ++index) {
      if (!outputs_[index]) continue;
      if (std::exchange(computed_for, sites_[index]->contract) != sites_[index]->contract) {
        const std::span values(truth.values.data(), some.count);
        load(settings_.dtype, inputs, values);
        truth.bounds.fill(0);
        apply_eltwise(settings_.function, computed_for->accuracy(), rounding, values,
                      std::span(truth.bounds.data(), some.count), Arguments::input);
      }
      result_.kernels[index].errors.add(truth, outputs_[index] + offset);
    }
  }

  void find_disagreements(InputBatch some, size_t offset) {
    const size_t size = size_of(settings_.dtype);
    std::array<bool, Truth::capacity> differs{};
    std::array<double, Truth::capacity> firsts;
    std::array<double, Truth::capacity> others;
    const std::byte* first = nullptr;
    bool any = false;
    if (std::ssize(outputs_) - std::ranges::count(outputs_, nullptr) >= 2)
      result_.compared_count += some.count;
    for (const std::byte* output : outputs_) {
      if (!first) first = output;
      if (!output || output == first ||
          std::memcmp(first + offset, output + offset, some.count * size) == 0)
        continue;
      any = true;
      load(settings_.dtype, first + offset, std::span(firsts.data(), some.count));
      load(settings_.dtype, output + offset, std::span(others.data(), some.count));
      for (int64_t i = 0; i < some.count; ++i) {
        const bool both_nan = std::isnan(firsts[i]) && std::isnan(others[i]);
        differs[i] |=
            !both_nan && std::bit_cast<int64_t>(firsts[i]) != std::bit_cast<int64_t>(others[i]);
      }
    }
    for (int64_t i = 0; any && i < some.count; ++i) {
      result_.disagreement_count += differs[i];
      if (result_.disagreements.size() == settings_.report_limit || !differs[i]) continue;
      Disagreement& found = result_.disagreements.emplace_back();
      found.rank = some.first_rank + i;
      for (const std::byte* output : outputs_) {
        found.results.push_back(output ? std::optional(load(settings_.dtype, output + offset, i))
                                       : std::nullopt);
      }
    }
  }

  Roster& roster_;
  const SweepSettings& settings_;
  std::vector<const Site*> sites_;
  SweepResult result_;
  Workers workers_;
  std::vector<const std::byte*> outputs_;  // Of the current batch, by site; null if it gave none.
};

void merge_sweeps(SweepResult& all, const SweepResult& part, size_t report_limit) {
  for (auto [kernel, other] : std::views::zip(all.kernels, part.kernels)) {
    kernel.errors.merge(other.errors);
    if (kernel.implementation.empty()) kernel.implementation = other.implementation;
    if (kernel.why_unchecked.empty()) kernel.why_unchecked = other.why_unchecked;
    if (kernel.why_not_run.empty()) kernel.why_not_run = other.why_not_run;
    if (!kernel.fault) kernel.fault = other.fault;
    kernel.declined_count += other.declined_count;
  }
  all.compared_count += part.compared_count;
  all.disagreement_count += part.disagreement_count;
  all.disagreements.append_range(part.disagreements);
  std::ranges::sort(all.disagreements, {}, &Disagreement::rank);
  all.disagreements.resize(std::min(all.disagreements.size(), report_limit));
}

}  // namespace

SweepResult sweep(Roster& roster, const SweepSettings& settings) {
  const std::vector<InputBatch> batches = batches_of(settings.dtype, settings.interval);
  validate(batch_case(settings, batches.front()));
  catch_interrupts();
  Workers opened(roster.seats().size());
  roster.open_lanes([&](size_t lane) {
    opened[lane] = roster.start(lane);
    return opened[lane]->library();
  });
  std::atomic<size_t> next = 0;
  const auto work = [&](Workers workers) {
    SweepJob job(roster, settings, std::move(workers));
    for (size_t index = next++; index < batches.size() && !interrupted(); index = next++)
      job.check(batches[index]);
    return job.finish();
  };
  std::vector<std::future<SweepResult>> jobs(std::min<size_t>(settings.jobs, batches.size()));
  for (auto& job : jobs)
    job = std::async(std::launch::async, work, std::exchange(opened, Workers(opened.size())));
  SweepResult result = empty_sweep(roster, settings);
  for (const InputBatch batch : batches) result.inputs += batch.count;
  for (auto& job : jobs) merge_sweeps(result, job.get(), settings.report_limit);
  for (SweptKernel& kernel : result.kernels) {
    if (interrupted() && kernel.why_unchecked.empty()) kernel.why_unchecked = "interrupted";
  }
  return result;
}

}  // namespace isadiff
