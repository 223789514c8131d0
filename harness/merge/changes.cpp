#include "harness/merge/changes.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cases/describe.hpp"
#include "cases/text.hpp"
#include "reports/content/phrases.hpp"

namespace isadiff {
namespace {

using Words = std::vector<std::string>;

Words targets_of(const Result& result) {
  Words targets;
  for (const Cell& cell : result.cells) targets.push_back(cell.lane.target);
  return distinct(targets);
}

// Targets aside, as an upgrade changes their paths.
std::string cases_of(const Run& run) {
  return fmt::format("{} {}{}", run.command, run.seed.value_or(0), run.options);
}

Counts case_counts(const Result& result) {
  Counts counts;
  for (const Run& run : result.runs) {
    counts[fmt::format("{} {}/{}", cases_of(run), run.shard, run.shard_count)] = run.cases;
  }
  return counts;
}

// One of the two results, and the way from its lanes to the other's.
class Outlook {
 public:
  Outlook(const Result& own, const Result& other)
      : own_(own),
        other_(other),
        own_targets_(targets_of(own)),
        other_targets_(targets_of(other)) {}

  std::string other_target(const std::string& target) const {
    return counterpart(target, own_targets_, other_targets_);
  }

  const Cell* other_cell(const Lane& lane, const std::string& op) const {
    const std::string target = other_target(lane.target);
    const auto found = std::ranges::find_if(other_.cells, [&](const Cell& cell) {
      return cell.op == op && cell.lane.target == target && cell.lane.name() == lane.name();
    });
    return found == other_.cells.end() ? nullptr : &*found;
  }

  bool other_checked(const Lane& lane, const std::string& op) const {
    const Cell* cell = other_cell(lane, op);
    return cell && count_of(*cell, is_checked) > 0;
  }

  // Did the other run the case that first showed this finding, on one of its lanes?
  bool other_tried(const Finding& finding) const {
    const auto checked = [&](const Lane& lane) { return other_checked(lane, finding.op); };
    const auto replayed = [&](const ReplayRow& row) { return row.origin == finding.origin; };
    const auto generated = [&](const Run& run) {
      const auto alike = [&](const Run& own) { return cases_of(own) == cases_of(run); };
      return run.seed && finding.origin.ends_with(fmt::format(" seed {}", *run.seed)) &&
             std::ranges::any_of(own_.runs, alike) &&
             finding.first_case % run.shard_count == run.shard - 1 &&
             finding.first_case / run.shard_count < run.cases;
    };
    return std::ranges::any_of(finding.lanes, checked) &&
           (std::ranges::any_of(other_.replayed, replayed) ||
            std::ranges::any_of(other_.runs, generated));
  }

  // The lanes of `finding` that the other checked without meeting its `twin` there.
  Words lanes_only_here(const Finding& finding, const Finding& twin) const {
    Words names;
    for (const Lane& lane : finding.lanes) {
      const bool shared = std::ranges::contains(twin.lanes, lane.name(), &Lane::name);
      if (!shared && other_checked(lane, finding.op)) names.push_back(lane.name());
    }
    return names;
  }

 private:
  const Result& own_;
  const Result& other_;
  Words own_targets_;
  Words other_targets_;
};

class Comparer {
 public:
  Comparer(const Merged& before, const Merged& after)
      : before_(before),
        after_(after),
        old_(before.result, after.result),
        new_(after.result, before.result) {}

  std::vector<Change> changes() {
    compare_findings();
    compare_replays();
    compare_cells();
    std::ranges::stable_sort(changes_, {},
                             [](const Change& c) { return std::pair(c.kind, !c.worse); });
    return changes_;
  }

 private:
  // For one case that now fails in another way, as when an implementation is renamed.
  static bool has_same_first_case(const Finding& a, const Finding& b) {
    return std::tie(a.target, a.op, a.kernel, a.origin) ==
               std::tie(b.target, b.op, b.kernel, b.origin) &&
           std::tie(a.verdict, a.symptom, a.code) != std::tie(b.verdict, b.symptom, b.code);
  }

  // Related witnesses share a finding on weaker evidence than a hit needs, so a new one is a
  // change.
  static Words list_new_witnesses(const SavedFinding& saved,
                                  const std::vector<SavedFinding>& olds) {
    Words descriptions;
    if (!saved.finding.fails()) return descriptions;
    for (const Witness& witness : saved.witnesses) {
      if (std::ranges::none_of(olds, [&](const SavedFinding& old) { return old.covers(witness); }))
        descriptions.push_back(
            fmt::format("{} at {}", witness.signature.symptom, describe(witness.c)));
    }
    return descriptions;
  }

  void compare_findings() {
    std::vector<SavedFinding> olds = before_.findings;
    for (SavedFinding& old : olds) old.set_target(old_.other_target(old.finding.target));
    std::vector<bool> is_matched(olds.size());
    std::vector<const SavedFinding*> unmatched;
    for (const SavedFinding& saved : after_.findings) {
      std::optional<size_t> best;
      for (size_t index = 0; index < olds.size(); ++index) {
        const Finding& old = olds[index].finding;
        const bool has_same_entry =
            old.target == saved.finding.target && share_known_entry(old, saved.finding);
        if (!has_same_entry && !olds[index].is_same_bug(saved)) continue;
        is_matched[index] = true;
        if (!best || old.origin == saved.finding.origin) best = index;
      }
      if (best) {
        note_changed(before_.findings[*best].finding, saved.finding,
                     list_new_witnesses(saved, olds));
      } else {
        unmatched.push_back(&saved);
      }
    }
    for (const SavedFinding* saved : unmatched) {
      size_t index = 0;
      while (index < olds.size() &&
             (is_matched[index] || !has_same_first_case(olds[index].finding, saved->finding)))
        ++index;
      if (index == olds.size()) {
        note_new(saved->finding);
      } else {
        is_matched[index] = true;
        note_changed(before_.findings[index].finding, saved->finding);
      }
    }
    for (size_t index = 0; index < olds.size(); ++index) {
      if (!is_matched[index]) note_gone(before_.findings[index]);
    }
  }

  void note_new(const Finding& finding) {
    changes_.push_back({ChangeKind::appeared, finding.fails(),
                        new_.other_tried(finding)
                            ? ""
                            : "the earlier run did not try this case, so the bug may be old",
                        finding});
  }

  // Its command tries the old case on the new library.
  void note_gone(SavedFinding saved) {
    const bool fixed = old_.other_tried(saved.finding);
    saved.point_replay_at(saved.file, old_.other_target(saved.finding.target));
    saved.finding.case_file.clear();
    changes_.push_back(
        {fixed ? ChangeKind::fixed : ChangeKind::not_seen, false, "", saved.finding});
  }

  void note_changed(const Finding& was, const Finding& is, const Words& new_witnesses = {}) {
    Words facts;
    const auto note = [&](const char* label, const Words& words) {
      if (!words.empty()) facts.push_back(label + join(words, " "));
    };
    const Words spread = new_.lanes_only_here(is, was);
    note("now also on ", spread);
    note("no longer on ", old_.lanes_only_here(was, is));
    const bool same_entry = share_known_entry(was, is);
    if (!same_entry && (was.verdict != is.verdict || was.symptom != is.symptom)) {
      note("was ", {std::string(name_of(was.verdict)), was.symptom});
    }
    if (!same_entry && was.code != is.code) note("was in ", {was.code});
    for (const std::string& witness : new_witnesses) facts.push_back("now also " + witness);
    if (was.fails() != is.fails())
      facts.emplace_back(is.fails() ? "no longer accepted" : "now accepted");
    const bool worse = is.fails() && (!spread.empty() || !new_witnesses.empty() || !was.fails() ||
                                      is.verdict > was.verdict);
    if (!facts.empty()) changes_.push_back({ChangeKind::changed, worse, join(facts, "; "), is});
  }

  // A saved case that begins to fail is news even where its finding is grouped with an old one.
  void compare_replays() {
    std::map<std::string, bool> passed_before;
    for (const ReplayRow& row : before_.result.replayed) {
      if (!is_checked(row.verdict)) continue;
      const std::string key = row.origin + old_.other_target(row.lane.target) + row.lane.name();
      passed_before.try_emplace(key, true).first->second &= is_pass(row.verdict);
    }
    std::vector<ReplayRow> broken;
    for (const ReplayRow& row : after_.result.replayed) {
      if (is_defect(row.verdict) && passed_before[row.origin + row.lane.target + row.lane.name()]) {
        broken.push_back(row);
      }
    }
    for (const auto& rows : grouped(broken, [](const ReplayRow& row) { return row.origin; })) {
      std::vector<Lane> lanes;
      for (const ReplayRow& row : rows) lanes.push_back(row.lane);
      changes_.push_back({ChangeKind::changed, true,
                          fmt::format("{} passed, and now gives {} on {}", rows[0].origin,
                                      name_of(rows[0].verdict), lanes_text(lanes))});
    }
  }

  // Does it mean something that what made up `count` of `total` is absent from `other_total`?
  bool absence_tells(int64_t count, int64_t total, int64_t other_total) const {
    constexpr double least_expected = 12;
    return same_cases_ || static_cast<double>(count) * other_total >= least_expected * total;
  }

  Words lost_types(const Cell& was, const Cell& is) const {
    const auto count = [](const Counts& counts, const std::string& name) {
      return counts.contains(name) ? counts.at(name) : 0;
    };
    Words lost;
    for (const auto& [types, checked] : was.checked_types) {
      const int64_t still = count(is.checked_types, types);
      const int64_t more_refused =
          count(is.unsupported_types, types) - count(was.unsupported_types, types);
      if (still == 0 && absence_tells(checked, before_.result.cases, after_.result.cases)) {
        lost.push_back(readable_types(types));
      } else if (same_cases_ && still < checked && more_refused > 0) {
        lost.push_back(
            fmt::format("{} of {} checks of {}", checked - still, checked, readable_types(types)));
      }
    }
    return lost;
  }

  Words only_in(const Cell& cell, const Cell& other) const {
    Words names;
    for (const auto& [name, count] : cell.implementations) {
      if (!other.implementations.contains(name) &&
          absence_tells(count, count_of(cell, is_checked), count_of(other, is_checked))) {
        names.push_back(name);
      }
    }
    return names;
  }

  void compare_cells() {
    // Lanes with the same news share a line.
    std::map<std::tuple<ChangeKind, std::string, std::string>, std::vector<Lane>> news;
    for (const Cell& was : before_.result.cells) {
      if (count_of(was, is_checked) == 0) continue;
      Lane lane = was.lane;
      lane.target = old_.other_target(lane.target);
      const auto note = [&](ChangeKind kind, const char* label, const Words& words) {
        if (!words.empty()) news[{kind, was.op, label + listed(words)}].push_back(lane);
      };
      if (!old_.other_checked(was.lane, was.op)) {
        note(ChangeKind::lost_support, "no longer checked", {""});
        continue;
      }
      const Cell& is = *old_.other_cell(was.lane, was.op);
      note(ChangeKind::lost_support, "no longer runs ", lost_types(was, is));
      note(ChangeKind::implementation, "no longer uses ", only_in(was, is));
      note(ChangeKind::implementation, "now uses ", only_in(is, was));
    }
    for (const auto& [key, lanes] : news) {
      const auto& [kind, op, text] = key;
      changes_.push_back({kind, kind == ChangeKind::lost_support,
                          fmt::format("{} on {}: {}", op, lanes_text(lanes), text)});
    }
  }

  const Merged& before_;
  const Merged& after_;
  const bool same_cases_ = case_counts(before_.result) == case_counts(after_.result);
  Outlook old_;
  Outlook new_;
  std::vector<Change> changes_;
};

}  // namespace

std::vector<Change> changes_between(const Merged& before, const Merged& after) {
  return Comparer(before, after).changes();
}

}  // namespace isadiff
