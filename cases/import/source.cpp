#include "cases/import/source.hpp"

#include <algorithm>

#include "cases/import/benchdnn.hpp"
#include "cases/import/descriptor.hpp"
#include "cases/import/verbose.hpp"
#include "cases/text.hpp"
#include "cases/words.hpp"

namespace isadiff {
namespace {

std::string_view without_indent(std::string_view line) {
  return line.substr(std::min(line.find_first_not_of(" \t"), line.size()));
}

// What follows "benchdnn" or "__REPRO:", if that is arguments.
std::optional<std::string_view> after_command(std::string_view line) {
  for (const std::string_view marker : {"__REPRO: ", "benchdnn ", "benchdnn.exe ", "benchdnn\t"}) {
    for (size_t at = line.find(marker); at != std::string_view::npos;
         at = line.find(marker, at + 1)) {
      const std::string_view rest = without_indent(line.substr(at + marker.size()));
      if (marker[0] == '_' || rest.starts_with("--") || rest.starts_with("-v") ||
          rest.starts_with('\\')) {
        return rest;
      }
    }
  }
  return std::nullopt;
}

// People also quote just the arguments, on a line of their own or in backticks.
std::optional<std::string_view> bare_arguments(std::string_view line) {
  const size_t quote = line.find("`--");
  const std::string_view rest =
      quote == std::string_view::npos ? without_indent(line) : line.substr(quote + 1);
  if (!rest.starts_with("--")) return std::nullopt;
  const auto names_driver = [](const std::string& word) { return !driver_named_by(word).empty(); };
  return std::ranges::any_of(split(rest), names_driver) ? std::optional(rest) : std::nullopt;
}

// The words that a shell would pass, up to a pipe, a redirection, a comment or a closing backtick.
std::vector<std::string> shell_arguments(std::string_view text) {
  std::vector<std::string> words(1);
  char quote = 0;
  for (const char letter : text) {
    if (letter == quote || (!quote && (letter == '"' || letter == '\''))) {
      quote = quote ? 0 : letter;
    } else if (!quote && (letter == ' ' || letter == '\t')) {
      words.emplace_back();
    } else if (!quote && (std::string_view("|&;<>`").contains(letter) ||
                          (letter == '#' && words.back().empty()))) {
      if (letter == '>' && words.back().size() == 1) words.pop_back();  // As in 2>file.
      break;
    } else {
      words.back() += letter;
    }
  }
  std::erase(words, "");
  return words;
}

bool is_batch_file(std::string_view head, bool op_is_known) {
  std::string first;
  for (const std::string_view indented : fields_of(head, '\n')) {
    const std::string_view line = without_indent(indented);
    if (line.empty() || line[0] == '#') continue;
    const std::string_view code = line.substr(0, line.find(" #"));
    if (dnnl::after_verbose_marker(code) || after_command(code)) return false;
    if (first.empty()) first = lowercase(line.substr(0, line.find_first_of(" \t")));
  }
  if (first.empty()) return op_is_known && head.contains('#');
  const bool is_option = first.size() > 2 && first.starts_with("--") && first[2] != '-';
  return is_option || dnnl::looks_like_shape(first);
}

// Reads each different line once.
class VerboseLog {
 public:
  explicit VerboseLog(Collection& collection) : collection_(collection) {}

  // A call that crashes prints no exec line, so its creation counts in place of its first.
  void add(const dnnl::VerboseLine& line, const Collection::Origin& origin) {
    constexpr size_t most_remembered = 200'000;
    if (seen_.size() == most_remembered) seen_.clear();
    const auto [found, is_new] = seen_.try_emplace(checksum(std::as_bytes(std::span(line.fields))));
    Seen& seen = found->second;
    if (is_new) {
      seen.outcome =
          collection_.add(origin, false, [&] { return dnnl::parse_verbose_fields(line.fields); });
    } else if (line.executed && seen.executed) {
      collection_.repeat(origin, seen.outcome);
    }
    seen.executed |= line.executed;
  }

 private:
  struct Seen {
    Collection::Outcome outcome;
    bool executed = false;
  };

  Collection& collection_;
  std::unordered_map<uint64_t, Seen> seen_;
};

std::string with_continuations(std::string_view first, LineReader& lines) {
  std::string text(first);
  while (text.size() < LineReader::max_line_bytes) {
    const size_t last = text.find_last_not_of(" \t");
    if (last == std::string_view::npos || text[last] != '\\') break;
    text.resize(last);
    text += lines.next().value_or("");
  }
  return text;
}

void read_pasted_text(LineReader& lines, BenchdnnReader& benchdnn, Collection& collection) {
  VerboseLog log(collection);
  while (const auto line = lines.next()) {
    const Collection::Origin origin{lines.name(), lines.number()};
    if (lines.is_overlong()) {
      if (line->contains('\0')) refuse("{}: is binary data, not text", origin.place());
      if (collection.problem_count() == 0)
        refuse("{}: the line is over the limit of 1 MiB", origin.place());
    }
    if (const auto rest = dnnl::after_verbose_marker(*line)) {
      if (const auto verbose = dnnl::split_verbose_line(*rest)) log.add(*verbose, origin);
      continue;
    }
    if (!line->contains('-') && !line->contains('\\')) continue;
    std::optional<std::string_view> arguments = after_command(*line);
    if (!arguments) arguments = bare_arguments(*line);
    if (arguments)
      benchdnn.read_command(shell_arguments(with_continuations(*arguments, lines)), origin);
  }
}

}  // namespace

bool import_problems(const BatchFile& source, const std::string& op, BatchFiles& files,
                     Collection& collection) {
  LineReader lines(*source.stream, source.name);
  BenchdnnReader benchdnn(op, files, collection);
  if (is_batch_file(lines.head(), !op.empty())) {
    benchdnn.read_batch(lines, source.identity);
    return true;
  }
  if (lines.head().substr(0, 16).contains('\0'))
    refuse("{}: is binary data, not text; unpack it if it is compressed", source.name);
  read_pasted_text(lines, benchdnn, collection);
  return collection.problem_count() > 0;
}

}  // namespace isadiff
