#include "harness/cli/completion.hpp"

#include <algorithm>
#include <set>

#include "cases/ops.hpp"
#include "cases/verdict.hpp"
#include "harness/launch/target.hpp"

namespace isadiff {
namespace {

using Words = std::vector<std::string>;

Words values_of(const std::string& option, const std::string& command) {
  Words values;
  if (option == "--target") return installed_targets();
  if (option == "--tier") {
    values.assign(tier_names.begin(), tier_names.end());
    values.emplace_back("all");
  }
  for (size_t index = 0; option == "--allow" && index < verdict_names.size(); ++index) {
    if (is_explained(static_cast<Verdict>(index))) values.emplace_back(verdict_names[index]);
  }
  if (option == "--dtype" && command == "compare") {
    for (const DTypeInfo& dtype : dtype_table) values.emplace_back(dtype.name);
    return values;
  }
  for (const Op* op : all_ops()) {
    if (option == "--op") values.emplace_back(op->name);
    if (option == "--dtype") values.insert(values.end(), op->types.begin(), op->types.end());
  }
  return values;
}

}  // namespace

Words completions(const CommandOptions& commands, Words words) {
  // Bash makes three words of "--tier=avx", and Zsh one.
  if (words.empty() || words.back() == "=") words.emplace_back();
  std::erase(words, "=");
  const std::string& last = words.back();
  const size_t equals = last.starts_with("--") ? last.find('=') : std::string::npos;
  const std::string finished = last.substr(0, last.find_last_of(",=") + 1);

  Words candidates;
  if (words.size() == 1) {
    for (const auto& [name, options] : commands) candidates.push_back(name);
  } else if (equals != std::string::npos) {
    candidates = values_of(last.substr(0, equals), words[0]);
  } else if (!last.starts_with('-')) {
    candidates = values_of(words[words.size() - 2], words[0]);
  } else if (commands.contains(words[0])) {
    candidates = commands.at(words[0]);
  }
  std::set<std::string> fitting;
  for (const std::string& candidate : candidates) {
    if ((finished + candidate).starts_with(last)) fitting.insert(finished + candidate);
  }
  return {fitting.begin(), fitting.end()};
}

}  // namespace isadiff
