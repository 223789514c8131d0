// The cases that an import finds, with repeats merged, and the reasons for what it skips.
#pragma once

#include <cstdio>
#include <functional>
#include <memory>
#include <unordered_map>

#include "cases/import/problem.hpp"

namespace isadiff {

inline constexpr int64_t max_imported_cases = 2'000'000;

struct ImportedCase {
  Case c;
  bool transposed_weights = false;  // As its driver says.
};

struct SkipReason {
  std::string reason;
  bool malformed = false;
  int64_t count = 0;
  std::vector<std::string> first_places{};
  bool has_more_places = false;
};

class Collection {
 public:
  // What became of a problem, so that a repeat need not be read again.
  struct Outcome {
    bool skipped = false;
    uint32_t index = 0;
  };
  // A file and line, and the problem's name if it has one.
  struct Origin {
    std::string_view file;
    int64_t line = 0;
    std::string_view name{};

    std::string place() const { return fmt::format("{}:{}", file, line); }
  };

  std::string only_op;  // If it is set, other ops are skipped.

  // Told of each problem that is read, and of each that is skipped, in order.
  std::function<void(const Origin&, const Case&)> on_case;
  std::function<void(const Origin&, std::string_view reason)> on_skip;

  // A malformed problem is refused if `strict`, and otherwise skipped.
  Outcome add(const Origin& origin, bool strict, const std::function<dnnl::Problem()>& read);
  void repeat(const Origin& origin, Outcome outcome);

  int64_t problem_count() const { return problem_count_; }
  int64_t case_count() const { return entries_.size(); }
  const std::vector<SkipReason>& skipped() const { return skipped_; }

  // In the order of first appearance. Each note gives that place and the number of repeats.
  void for_each_case(const std::function<void(ImportedCase)>& visit);

 private:
  struct Entry {
    int64_t count = 0;
    uint32_t origin_bytes = 0;
    uint32_t json_bytes = 0;
    bool transposed_weights = false;
  };

  Outcome keep(const Origin& origin, const Case& c, bool transposed_weights);
  Outcome skip(std::string reason, bool malformed);

  int64_t problem_count_ = 0;
  std::vector<Entry> entries_;
  std::unordered_map<uint64_t, uint32_t> entry_by_hash_;
  // Counts are only known at the end, so cases wait in a file and not in memory.
  std::unique_ptr<FILE, int (*)(FILE*)> waiting_{nullptr, std::fclose};
  std::vector<SkipReason> skipped_;
  std::map<std::string, uint32_t> skipped_by_reason_;
};

}  // namespace isadiff
