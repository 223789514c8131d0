// Follows benchdnn through its arguments: options apply to all later problems, also across files.
#pragma once

#include "cases/import/batch_files.hpp"
#include "cases/import/collection.hpp"
#include "cases/import/line_reader.hpp"

namespace re2 {
class RE2;
}

namespace isadiff {

inline constexpr size_t max_batch_depth = 32;
inline constexpr int64_t max_batch_files = 20'000;    // Counted each time that they are read.
inline constexpr int64_t max_combinations = 100'000;  // Of the options of one shape.
inline constexpr int64_t max_batch_problems = 10'000'000;

class BenchdnnReader {
 public:
  // `op` is one of ours or a driver, for problems that come before any driver is named, or "".
  BenchdnnReader(std::string op, BatchFiles& files, Collection& collection);

  // Refuses anything malformed, as benchdnn does.
  void read_batch(LineReader& lines, const std::string& identity);

  // One command from a log or report. A malformed problem is skipped, as it may be cut short.
  void read_command(const std::vector<std::string>& words, const Collection::Origin& origin);

 private:
  void read_word(const std::string& word, const Collection::Origin& origin);
  void read_option(const std::string& name, const std::string& value);
  void include(const std::string& name, const Collection::Origin& origin);
  void read_shape(const std::string& word, Collection::Origin origin);
  std::string driver_for(std::string_view shape) const;
  bool matches(const dnnl::Settings& options, const std::string& word) const;

  std::string op_;
  BatchFiles& files_;
  Collection& collection_;
  std::string driver_;
  std::map<std::string, std::vector<std::string>> options_;
  std::shared_ptr<const re2::RE2> pattern_;
  std::vector<std::string> open_files_;
  int64_t files_read_ = 0;
  int64_t problems_read_ = 0;
};

// The driver that a word such as "--conv" names, or "".
std::string driver_named_by(std::string_view word);

}  // namespace isadiff
