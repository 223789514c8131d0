#include "harness/campaign/campaign.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <ranges>

#include "cases/files.hpp"
#include "cases/input_error.hpp"
#include "harness/campaign/failure_queue.hpp"
#include "harness/campaign/history.hpp"
#include "harness/campaign/pacing.hpp"
#include "harness/campaign/tally.hpp"
#include "harness/check/clock.hpp"
#include "reports/report_files.hpp"

namespace isadiff {
namespace {

void set_complete(Result& result, bool complete) {
  result.complete = result.runs[0].complete = complete;
}

class Campaign {
 public:
  Campaign(const Result& heading, Roster& roster, const Source& source,
           const CampaignSettings& settings)
      : heading_(heading),
        roster_(roster),
        source_(source),
        settings_(settings),
        triage_(roster, settings.triage),
        tally_(roster, source.lists_rows, settings.check, settings.bit_exact) {}

  Result run() {
    save(snapshot());
    std::deque<Checker> checkers;
    for (int job = 0; job < std::clamp<int64_t>(source_.count, 1, settings_.jobs); ++job) {
      checkers.emplace_back(roster_, settings_.check);
    }
    roster_.open_lanes([&](size_t lane) { return checkers.front().library(lane); });
    // Booting an emulator does not count against --time.
    deadline_ = seconds_now() + source_.seconds;
    std::vector<std::future<void>> jobs;
    for (Checker& checker : checkers) {
      jobs.push_back(std::async(std::launch::async,
                                [this, &checker] { stopping_on_error([&] { work(checker); }); }));
    }
    stopping_on_error([&] {
      for (std::future<void>& job : jobs) {
        while (job.wait_for(std::chrono::milliseconds(200)) != std::future_status::ready)
          show_progress();
      }
    });
    for (std::future<void>& job : jobs) job.wait();
    if (on_terminal_) fmt::print(stderr, "\r\033[K");
    return conclude(checkers.front());
  }

 private:
  // An error must not take with it what has been found, so it waits for conclude().
  template <class Action>
  void stopping_on_error(const Action& action) {
    try {
      action();
    } catch (const std::exception& error) {
      queue_.abandon_order();
      const std::lock_guard lock(mutex_);
      if (failed_.exchange(true)) return;
      error_ = std::current_exception();
      error_text_ = error.what();
    }
  }

  bool should_stop() const {
    return found_enough_ || failed_ || interrupted() || seconds_now() > deadline_;
  }

  // Appends the number of each row to `numbers`.
  Batch next_batch(size_t size, std::vector<int64_t>& numbers) {
    // Large cases go alone, so that memory stays small.
    constexpr double most_cost = 1 << 22;
    Batch batch;
    while (batch.rows().size() < size && batch.cost() < most_cost) {
      const int64_t number = queue_.begin_case();
      if (number >= source_.count) {
        queue_.end_case(number, {});
        break;
      }
      numbers.push_back(number);
      Entry entry = source_.entry(number);
      if (settings_.threads) entry.c.threads = *settings_.threads;
      batch.add(std::move(entry));
    }
    return batch;
  }

  void work(Checker& checker) {
    Pacing pacing(roster_, std::isfinite(source_.seconds));
    History history;
    while (!should_stop()) {
      std::vector<int64_t> numbers;
      Batch batch = next_batch(pacing.batch_size(), numbers);
      if (batch.rows().empty()) break;
      for (const size_t lane : pacing.lanes_to_run()) {
        const double start = seconds_now();
        batch.run(lane, checker);
        pacing.record(lane, seconds_now() - start);
      }
      for (const auto& [row, number] : std::views::zip(batch.rows(), numbers)) {
        queue_.end_case(number, list_failures(row, history));
        history.add(row.trial.subject(), row.trial.cost());
      }
      count(batch);
      batch = {};
      triage_failures(checker, false);
    }
    // Also after Ctrl-C: triage can then run nothing, and reports each failure as it was seen.
    triage_failures(checker, true);
  }

  void triage_failures(Checker& checker, bool until_empty) {
    const auto process = [&](const Failure& failure) {
      if (found_enough_) return;
      triage_.add_failure(failure, checker);
      if (settings_.fail_fast && std::ranges::any_of(triage_.get_findings(), &Finding::fails))
        found_enough_ = true;
    };
    queue_.process_failures(process, until_empty);
  }

  std::vector<Failure> list_failures(const Row& row, const History& history) const {
    const Case& c = row.trial.subject();
    std::vector<Failure> failures;
    std::shared_ptr<const History> calls;
    const auto report = [&](const Site* site, const Site* peer, const Judgement& judgement) {
      if (!calls) calls = std::make_shared<const History>(history);
      failures.push_back({c, row.origin, site, peer, judgement,
                          [calls, c, site] { return calls->taken_by(*site->contract, c); },
                          row.index});
    };
    for (const Outcome& outcome : row.outcomes) {
      const Verdict verdict = outcome.judgement.verdict;
      if (is_checked(verdict) && !is_pass(verdict))
        report(outcome.site, nullptr, outcome.judgement);
    }
    if (!settings_.bit_exact) return failures;
    for (const auto& [a, b] : comparable_pairs(row, roster_)) {
      if (a->judgement.digest == b->judgement.digest) continue;
      if (is_defect(a->judgement.verdict) || is_defect(b->judgement.verdict)) continue;
      report(b->site, a->site,
             {.verdict = Verdict::mismatch,
              .symptom = std::string(tiers_differ),
              .implementation = b->judgement.implementation});
    }
    return failures;
  }

  void count(Batch& batch) {
    const std::lock_guard lock(mutex_);
    for (const Row& row : batch.rows()) {
      tally_.add(row);
      if (source_.observe) source_.observe(row);
    }
  }

  void show_progress() {
    constexpr double seconds_between_saves = 5;
    const size_t findings = triage_.get_finding_count();
    if (findings != saved_findings_ || seconds_now() > saved_at_ + seconds_between_saves)
      save(snapshot());
    if (!on_terminal_) return;
    const std::lock_guard lock(mutex_);
    fmt::print(stderr, "\r\033[K{:.0f}s  {} cases  {} checks  {} findings", seconds_now() - start_,
               tally_.cases(), tally_.checks(), findings);
  }

  // The result so far, marked as incomplete.
  Result snapshot() {
    Result result = heading_;
    result.runs.resize(1);  // A caller that saves no report need not describe its run.
    {
      const std::lock_guard lock(mutex_);
      tally_.write_to(result);
    }
    result.findings = triage_.get_findings();
    result.seconds = seconds_now() - start_;
    set_complete(result, false);
    return result;
  }

  Result conclude(Checker& checker) {
    std::vector<std::string> unchecked_reasons;
    if (!interrupted() && !failed_ && !found_enough_)
      stopping_on_error([&] { unchecked_reasons = tally_.find_unchecked_reasons(checker); });
    Result result = snapshot();
    if (!interrupted()) result.unchecked_reasons = std::move(unchecked_reasons);
    const auto warn = [&](const std::vector<std::string>& sentences) {
      result.warnings.append_range(sentences);
      return !sentences.empty();
    };
    const bool lost_lanes = warn(tally_.attendance().lost_lanes());
    const bool cut_short = interrupted() || failed_;
    if (failed_) warn({"an error stopped the run: " + error_text_});
    set_complete(result, !cut_short && !lost_lanes);
    if (!cut_short && !found_enough_)
      result.named_but_unchecked = warn(tally_.attendance().idle_names());
    if (result.complete && !source_.lists_rows)
      warn(triage_.find_stale_entries(result.cells, checker));

    if (const std::optional<std::string> trouble = save(result)) {
      warn({"the reports are not all saved: " + *trouble});
      set_complete(result, false);
      save(result);  // Those that could be written must not claim a pass.
    }
    if (failed_ && exit_status(result) != 1) std::rethrow_exception(error_);
    return result;
  }

  // Returns what went wrong. A full disk ends no run: the console can still show its findings.
  std::optional<std::string> save(const Result& result) {
    saved_findings_ = result.findings.size();
    saved_at_ = seconds_now();
    const std::filesystem::path& out = settings_.triage.out;
    if (out.empty()) return std::nullopt;
    try {
      write_reports(result, out);
      replace_file(out / "to-accept.json", format_known_file(triage_.get_entries_to_accept()));
    } catch (const InputError& error) {
      return error.what();
    }
    return std::nullopt;
  }

  const Result& heading_;
  Roster& roster_;
  const Source& source_;
  const CampaignSettings& settings_;
  const bool on_terminal_ = isatty(STDERR_FILENO) == 1;
  const double start_ = seconds_now();
  double deadline_ = 0;
  double saved_at_ = 0;
  size_t saved_findings_ = 0;
  FailureQueue queue_{settings_.fail_fast};
  std::atomic<bool> found_enough_ = false;
  std::atomic<bool> failed_ = false;
  Triage triage_;
  std::mutex mutex_;  // Guards the rest.
  Tally tally_;
  std::exception_ptr error_;
  std::string error_text_;
};

}  // namespace

Result run_campaign(const Result& heading, Roster& roster, const Source& source,
                    const CampaignSettings& settings) {
  catch_interrupts();
  return Campaign(heading, roster, source, settings).run();
}

}  // namespace isadiff
