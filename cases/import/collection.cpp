#include "cases/import/collection.hpp"

#include <cerrno>
#include <cstring>

#include "cases/case_file.hpp"
#include "cases/import/to_case.hpp"

namespace isadiff {
namespace {

constexpr size_t max_reasons = 1000;
constexpr size_t places_kept = 8;

void check_scratch_file(bool succeeded) {
  if (!succeeded) throw std::runtime_error(fmt::format("temporary file: {}", std::strerror(errno)));
}

}  // namespace

Collection::Outcome Collection::add(const Origin& origin, bool strict,
                                    const std::function<dnnl::Problem()>& read) {
  if (case_count() > max_imported_cases) {
    refuse("{}: over the limit of {} different problems", origin.place(), max_imported_cases);
  }
  Outcome outcome;
  try {
    const dnnl::Problem problem = read();
    if (!only_op.empty() && problem.driver->op != only_op) refuse("is not of the op {}", only_op);
    outcome = keep(origin, dnnl::to_case(problem), problem.driver->transposed_weights);
  } catch (const InputError& error) {
    outcome = skip(error.what(), false);
  } catch (const dnnl::Malformed& error) {
    if (strict) refuse("{}: {}", origin.place(), error.what());
    outcome = skip(error.what(), true);
  }
  repeat(origin, outcome);
  return outcome;
}

void Collection::repeat(const Origin& origin, Outcome outcome) {
  ++problem_count_;
  if (!outcome.skipped) {
    ++entries_[outcome.index].count;
    return;
  }
  SkipReason& skipped = skipped_[outcome.index];
  ++skipped.count;
  if (on_skip) on_skip(origin, skipped.reason);
  std::vector<std::string>& places = skipped.first_places;
  if (skipped.has_more_places || (!places.empty() && places.back() == origin.place())) return;
  skipped.has_more_places = places.size() == places_kept;
  if (!skipped.has_more_places) places.push_back(origin.place());
}

Collection::Outcome Collection::keep(const Origin& origin, const Case& c, bool transposed_weights) {
  if (on_case) on_case(origin, c);
  const std::string json = case_to_json(c);
  const auto [found, is_new] =
      entry_by_hash_.emplace(checksum(std::as_bytes(std::span(json))), entries_.size());
  if (is_new) {
    const std::string where =
        fmt::format("{}{}{:.200}", origin.place(), origin.name.empty() ? "" : " ", origin.name);
    if (!waiting_) waiting_.reset(std::tmpfile());
    check_scratch_file(waiting_ && std::fwrite((where + json).data(), where.size() + json.size(), 1,
                                               waiting_.get()) == 1);
    entries_.push_back({0, static_cast<uint32_t>(where.size()), static_cast<uint32_t>(json.size()),
                        transposed_weights});
  }
  return {false, found->second};
}

Collection::Outcome Collection::skip(std::string reason, bool malformed) {
  if (skipped_.size() >= max_reasons && !skipped_by_reason_.contains(reason))
    reason = "other reasons";
  const auto [found, is_new] = skipped_by_reason_.emplace(reason, skipped_.size());
  if (is_new) skipped_.push_back({std::move(reason), malformed});
  return {true, found->second};
}

void Collection::for_each_case(const std::function<void(ImportedCase)>& visit) {
  if (waiting_) check_scratch_file(std::fseek(waiting_.get(), 0, SEEK_SET) == 0);
  for (const Entry& entry : entries_) {
    std::string text(entry.origin_bytes + entry.json_bytes, '\0');
    check_scratch_file(std::fread(text.data(), text.size(), 1, waiting_.get()) == 1);
    Case c = case_from_json(std::string_view(text).substr(entry.origin_bytes));
    text.resize(entry.origin_bytes);
    if (entry.count > 1) text += fmt::format(", {} times", entry.count);
    c.note = fmt::format("From {}.{}{}", text, c.note.empty() ? "" : " ", c.note);
    visit({std::move(c), entry.transposed_weights});
  }
}

}  // namespace isadiff
