// Which runs of a merged result belong together, and which are missing or doubled.
#pragma once

#include <string>
#include <vector>

#include "cases/result.hpp"

namespace isadiff {

// Runs with equal text make the same cases: "run --seed 1 --op conv --target onednn".
std::string campaign_of(const Run& run);

// The campaign with its tiers: the command that was split into shards.
std::string job_of(const Run& run);

// One sentence for each job that lacks a shard, and each run that did not finish.
std::vector<std::string> missing_shards(const std::vector<Run>& runs);

// Those, and the doubled shards; none unless the result was merged.
std::vector<std::string> shard_warnings(const Result& result);

}  // namespace isadiff
