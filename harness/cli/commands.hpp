// Each command has a file of its own in this folder, and a row in main.cpp.
#pragma once

#include "harness/cli/options.hpp"

namespace isadiff {

Action declare_run(Options& options);
Action declare_replay(Options& options);
Action declare_shrink(Options& options);
Action declare_sweep(Options& options);
Action declare_explore(Options& options);
Action declare_list(Options& options);
Action declare_bench(Options& options);
Action declare_merge(Options& options);
Action declare_diff(Options& options);
Action declare_import(Options& options);
Action declare_compare(Options& options);
Action declare_audit(Options& options);
Action declare_export(Options& options);

}  // namespace isadiff
