// The fields of report.json, listed once for the writer and the reader. `field(key, member)` is
// written and read back; `field.derived(key, value)` is only written, for the ease of other tools.
// `field.optional(key, member)` may be absent when read, as in a report of an earlier release.
// report.schema.json describes the same fields, and a test holds the two together.
#pragma once

#include <algorithm>

#include "cases/result.hpp"

namespace isadiff {

inline constexpr int report_format = 1;

// Holds for T and const T, so that one list serves both directions.
template <class Given, class T>
concept Either = std::same_as<std::remove_const_t<Given>, T>;

void list_fields(auto& field, Either<Sample> auto& sample) {
  field("index", sample.index);
  field("expected", sample.expected);
  field("got", sample.got);
}

void list_fields(auto& field, Either<Comparison> auto& comparison) {
  field("tensor", comparison.tensor);
  field("dtype", comparison.dtype);
  field("total", comparison.total);
  field("differing", comparison.differing);
  field("mismatches", comparison.mismatches);
  field("unwritten", comparison.unwritten);
  field.derived("mismatch_rate", comparison.mismatch_rate());
  field("max_rel_error", comparison.max_rel_error);
  field("max_abs_error", comparison.max_abs_error);
  field("max_ulp_error", comparison.max_ulp_error);
  field("worst", comparison.worst);
  field("worst_abs", comparison.worst_abs);
  field("worst_ulp", comparison.worst_ulp);
  field("passing_atol", comparison.passing_atol);
  field("passing_rtol", comparison.passing_rtol);
  field("passing_ulp", comparison.passing_ulp);
  field("samples", comparison.samples);
  field("map", comparison.map);
}

void list_fields(auto& field, Either<Lane> auto& lane) {
  field("target", lane.target);
  field("tier", lane.tier);
  field("family", lane.family);
  field("via", lane.via);
  field("library", lane.library);
}

void list_fields(auto& field, Either<Cell> auto& cell) {
  list_fields(field, cell.lane);
  field("op", cell.op);
  field("counts", cell.counts);
  field("reasons", cell.reasons);
  field("implementations", cell.implementations);
  field("checked_types", cell.checked_types);
  field("unsupported_types", cell.unsupported_types);
  field("weak_passes", cell.weak_passes);
  field("histogram", cell.histogram);
  field("worst_tolerated", cell.worst_tolerated);
}

void list_fields(auto& field, Either<WitnessSummary> auto& witness) {
  field("verdict", witness.verdict);
  field("symptom", witness.symptom);
  field("code", witness.code);
  field("wrong_values", witness.wrong_values);
  field("needs", witness.needs);
  field("summary", witness.summary);
  field("problem", witness.problem);
}

void list_fields(auto& field, Either<FailureRate> auto& rate) {
  field("failure_count", rate.failure_count);
  field("run_count", rate.run_count);
}

void list_fields(auto& field, Either<Finding> auto& finding) {
  field("verdict", finding.verdict);
  field.derived("fails", finding.fails());
  field("target", finding.target);
  std::vector<Tier> tiers;
  for (const Lane& lane : finding.lanes) {
    if (!std::ranges::contains(tiers, lane.tier)) tiers.push_back(lane.tier);
  }
  field.derived("tiers", tiers);
  field("op", finding.op);
  field("types", finding.types);
  field("case", finding.case_file);
  field("input_elements", finding.input_elements);
  const std::optional<Comparison>& comparison = finding.comparison;
  field.derived("mismatch_rate", comparison ? comparison->mismatch_rate() : 0.0);
  field.derived("max_rel_error", comparison ? comparison->max_rel_error : 0.0);
  field.derived("worst", comparison ? std::optional(comparison->worst) : std::nullopt);
  field("kernel", finding.kernel);
  field("implementation", finding.implementation);
  field("symptom", finding.symptom);
  field("cause", finding.cause);
  field("advice", finding.advice);
  field("needs", finding.needs);
  field("irrelevant", finding.irrelevant);
  field("hits", finding.hits);
  field("origin", finding.origin);
  field("summary", finding.summary);
  field("shrink_steps", finding.shrink_steps);
  field("replay", finding.replay);
  field("allowed", finding.allowed);
  field("known", finding.known);
  field("first_case", finding.first_case);
  field("code", finding.code);
  field("place", finding.place);
  field("regions", finding.regions);
  field.optional("witnesses", finding.witnesses);
  field.optional("bug", finding.bug);
  field.optional("failure_rate", finding.failure_rate);
  field("lanes", finding.lanes);
  field("passing_lanes", finding.passing_lanes);
  field("comparison", finding.comparison);
}

void list_fields(auto& field, Either<Agreement> auto& agreement) {
  field("target", agreement.target);
  field("op", agreement.op);
  field("classes", agreement.classes);
}

void list_fields(auto& field, Either<SupportGap> auto& gap) {
  field("target", gap.target);
  field("op", gap.op);
  field("types", gap.types);
  field("missing_on", gap.missing_on);
  field("supported_on", gap.supported_on);
  field("cases", gap.cases);
}

void list_fields(auto& field, Either<ReplayRow> auto& row) {
  field("origin", row.origin);
  field("summary", row.summary);
  list_fields(field, row.lane);
  field("verdict", row.verdict);
  field("implementation", row.implementation);
  field("detail", row.detail);
}

void list_fields(auto& field, Either<Coverage> auto& coverage) {
  field("target", coverage.target);
  field("op", coverage.op);
  field("shape_classes", coverage.shape_classes);
  field("kernels", coverage.kernels);
  field.optional("skipped_block_cases", coverage.skipped_block_cases);
}

void list_fields(auto& field, Either<KernelDigest> auto& digest) {
  list_fields(field, digest.lane);
  field("op", digest.op);
  field("kernel", digest.kernel);
  field("digest", digest.digest);
}

void list_fields(auto& field, Either<ToleranceUsage> auto& usage) {
  field("settings", usage.settings);
  field("source", usage.source);
  field("check_count", usage.check_count);
  field("dependent_pass_count", usage.dependent_pass_count);
}

void list_fields(auto& field, Either<RunSettings> auto& settings) {
  field("tolerances", settings.tolerances);
  field("environment", settings.environment);
}

void list_fields(auto& field, Either<Run> auto& run) {
  field("command", run.command);
  field("source", run.source);
  field("machine", run.machine);
  field("seed", run.seed);
  field("options", run.options);
  field("targets", run.targets);
  field("tiers", run.tiers);
  field("shard", run.shard);
  field("shard_count", run.shard_count);
  field("cases", run.cases);
  field("complete", run.complete);
  field.optional("settings", run.settings);
  field("digests", run.digests);
}

void list_fields(auto& field, Either<Change> auto& change) {
  field("kind", change.kind);
  field("worse", change.worse);
  field("text", change.text);
  field("finding", change.finding);
}

void list_fields(auto& field, Either<Result> auto& result) {
  field.derived("format", report_format);
  field.derived("exit_status", exit_status(result));
  field("command", result.command);
  field("cpu", result.cpu);
  field("seed", result.seed);
  field("shard", result.shard);
  field("shard_count", result.shard_count);
  field("cases", result.cases);
  field("seconds", result.seconds);
  field("complete", result.complete);
  field("named_but_unchecked", result.named_but_unchecked);
  field("bit_exact", result.bit_exact);
  field("outputs_compared", result.outputs_compared);
  field.optional("unchecked_reasons", result.unchecked_reasons);
  field.optional("tolerances", result.tolerances);
  field("warnings", result.warnings);
  field("findings", result.findings);
  field("cells", result.cells);
  field("agreements", result.agreements);
  field("support_gaps", result.support_gaps);
  field("replayed", result.replayed);
  field("baseline", result.baseline);
  field("changes", result.changes);
  field("coverage", result.coverage);
  field("runs", result.runs);
}

}  // namespace isadiff
