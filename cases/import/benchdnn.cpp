#include "cases/import/benchdnn.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <utility>

#include "cases/import/benchdnn_options.hpp"
#include "cases/import/drivers.hpp"
#include "cases/text.hpp"
#include "cases/words.hpp"

namespace isadiff {
namespace {

constexpr size_t max_word_bytes = 1 << 16;
constexpr size_t max_options = 100;

std::shared_ptr<const RE2> compile(const std::string& pattern) {
  auto compiled = std::make_shared<const RE2>(pattern, RE2::Quiet);
  if (!compiled->ok()) refuse("--match: {:.200}", compiled->error());
  return compiled;
}

// A shape's name begins with n, which only the oldest matmul shapes also have as a key.
size_t find_name(std::string_view word) {
  const bool has_key_n =
      word.contains('k') && word.find('x') > word.find('k') &&
      word.substr(0, word.find('k')).find_first_not_of("bmn0123456789") == word.npos;
  return word.find('n', has_key_n ? word.find('k') : 0);
}

}  // namespace

std::string driver_named_by(std::string_view word) {
  const std::string name = word.starts_with("--") ? lowercase(word.substr(2)) : "";
  return dnnl::is_driver_name(name) ? name : "";
}

BenchdnnReader::BenchdnnReader(std::string op, BatchFiles& files, Collection& collection)
    : op_(std::move(op)), files_(files), collection_(collection) {}

void BenchdnnReader::read_batch(LineReader& lines, const std::string& identity) {
  open_files_.push_back(identity);
  Collection::Origin origin{lines.name()};
  std::string pending;
  bool glued = false;
  bool is_shell_text = false;
  while (const auto line = lines.next()) {
    if (lines.is_overlong() || pending.size() > max_word_bytes) {
      refuse("{}:{}: a line or word is far too long for a batch file", lines.name(),
             lines.number());
    }
    for (std::string& word : split(*line, " \t\v\f")) {
      if (word[0] == '#') break;
      // benchdnn glues words together at a backslash. Batch files name no driver, so text that
      // does is a shell's, where a backslash after a space only continues the line.
      is_shell_text |= !driver_named_by(word).empty();
      if (word == "\\") {
        glued = !is_shell_text;
        continue;
      }
      if (!glued) {
        if (!pending.empty()) read_word(std::exchange(pending, ""), origin);
        origin.line = lines.number();
      }
      glued = word.ends_with('\\');
      pending += word.substr(0, word.size() - glued);
    }
  }
  if (!pending.empty()) read_word(pending, origin);
  open_files_.pop_back();
}

void BenchdnnReader::read_command(const std::vector<std::string>& words,
                                  const Collection::Origin& origin) {
  driver_.clear();
  read_option("reset", "");
  for (const std::string& word : words) read_word(word, origin);
}

void BenchdnnReader::read_word(const std::string& word, const Collection::Origin& origin) {
  if (word.size() > max_word_bytes) refuse("{}: a word is far too long", origin.place());
  if (word.starts_with("-v")) return;
  if (!word.starts_with("--")) return read_shape(word, origin);
  const size_t equals = std::min(word.find('='), word.size());
  const std::string name = lowercase(word.substr(2, equals - 2));
  const std::string value = word.substr(std::min(equals + 1, word.size()));
  if (name == "batch") return include(value, origin);
  within(origin.place(), [&] { read_option(name, value); });
}

void BenchdnnReader::read_option(const std::string& name, const std::string& value) {
  if (name == "reset" || dnnl::is_driver_name(name)) {
    if (name != "reset") driver_ = name;
    options_.clear();
    pattern_.reset();
  } else if (name == "match") {
    pattern_ = value.empty() ? nullptr : compile(value);
  } else if (!dnnl::is_irrelevant_option(name)) {
    const std::string list = lowercase(value);
    const std::vector<std::string_view> values = fields_of(list, ',');
    options_[name].assign(values.begin(), values.end());
    if (options_.size() > max_options) refuse("over {} different options", max_options);
  }
}

void BenchdnnReader::include(const std::string& name, const Collection::Origin& origin) {
  const BatchFile file = within(origin.place(), [&] {
    if (open_files_.size() >= max_batch_depth)
      refuse("--batch is nested over {} deep", max_batch_depth);
    if (++files_read_ > max_batch_files) refuse("--batch is used over {} times", max_batch_files);
    BatchFile opened = files_.open(name, driver_for("x"));
    if (std::ranges::contains(open_files_, opened.identity)) {
      refuse("--batch={} is a cycle: that file is being read already", name);
    }
    return opened;
  });
  LineReader lines(*file.stream, file.name);
  read_batch(lines, file.identity);
}

std::string BenchdnnReader::driver_for(std::string_view shape) const {
  if (!driver_.empty()) return driver_;
  std::string_view name = op_;
  for (const dnnl::Driver& driver : dnnl::drivers()) {
    if (driver.op == op_ && shape.contains(driver.shape_mark)) name = driver.name;
  }
  return std::string(name);
}

bool BenchdnnReader::matches(const dnnl::Settings& options, const std::string& word) const {
  if (!pattern_) return true;
  std::string line;
  for (const auto& [name, value] : options) {
    if (!value.empty()) line += fmt::format("--{}={} ", name, value);
  }
  return RE2::PartialMatch(line + word, *pattern_);
}

void BenchdnnReader::read_shape(const std::string& word, Collection::Origin origin) {
  std::string shape = lowercase(word);
  if (const size_t name = find_name(shape); name != std::string::npos && name > 0) {
    origin.name = std::string_view(word).substr(name + 1);
    shape.resize(name - (shape[name - 1] == '_'));
  }
  const std::string driver_name = driver_for(shape);
  if (driver_name.empty())
    refuse("{}: nothing says which op '{:.60}' is of; give --op", origin.place(), word);
  const dnnl::Driver* driver = dnnl::find_driver(driver_name);

  int64_t count = 1;
  for (const auto& option : options_) {
    count *= option.second.size();
    if (count > max_combinations) {
      refuse("{}: the lists of options give over {} combinations", origin.place(),
             max_combinations);
    }
  }
  problems_read_ += count;
  if (problems_read_ > max_batch_problems) {
    refuse("{}: over the limit of {} problems", origin.place(), max_batch_problems);
  }
  for (int64_t combination = 0; combination < count; ++combination) {
    dnnl::Settings options;
    int64_t rest = combination;
    for (const auto& [name, values] : options_) {
      options[name] = values[rest % values.size()];
      rest /= values.size();
    }
    if (!matches(options, word)) continue;
    collection_.add(origin, !open_files_.empty(), [&] {
      if (!driver) refuse("{} is not an op of isadiff", driver_name);
      return dnnl::benchdnn_problem(*driver, options, shape);
    });
  }
}

}  // namespace isadiff
