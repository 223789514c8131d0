#include <fmt/core.h>

#include "cases/files.hpp"
#include "cases/text.hpp"
#include "reports/content/changes.hpp"
#include "reports/content/findings.hpp"
#include "reports/content/notes.hpp"
#include "reports/content/overview.hpp"
#include "reports/content/replays.hpp"
#include "reports/html.hpp"
#include "reports/html/charts.hpp"
#include "reports/html/style.hpp"
#include "reports/printable.hpp"

namespace isadiff {
namespace {

namespace fs = std::filesystem;

constexpr size_t findings_shown_open = 3;
constexpr uint64_t largest_quoted_case = 16 << 10;

std::string_view class_of(Tone tone) {
  constexpr std::array<std::string_view, 5> classes{"plain", "pass", "flagged", "fail",
                                                    "unchecked"};
  return classes[static_cast<size_t>(tone)];
}

std::string preformatted(const std::vector<std::string>& rows) {
  std::string html;
  for (const std::string& row : rows) html += markup_text(row) + "\n";
  return html.empty() ? "" : "<pre>" + html + "</pre>";
}

class Page {
 public:
  Page(const Result& result, fs::path folder) : result_(result), folder_(std::move(folder)) {}

  std::string html() const {
    std::string body = fmt::format("<h1>{}</h1>\n<p class=legend>{}</p>\n",
                                   line_html(outcome_of(result_)), markup_text(run_title(result_)));
    for (const Section& section : change_sections(result_)) body += section_html(section);
    body += matrix_html() + findings_html() + section_html(replays_section(result_));
    for (const Section& section : note_sections(result_, Length::full))
      body += section_html(section);
    if (const std::string charts = histograms_html(result_.cells); !charts.empty()) {
      body +=
          "<h2>Errors</h2><p class=legend>Checks by their largest error, in units in the last "
          "place, up to the number above each column. Bars are logarithmic.</p>\n"
          "<div class=histograms>" +
          charts + "</div>\n";
    }
    return fmt::format(
        "<!doctype html>\n<html lang=en>\n<meta charset=utf-8>\n"
        "<meta http-equiv=Content-Security-Policy"
        " content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
        "<meta name=viewport content=\"width=device-width, initial-scale=1\">\n"
        "<title>isadiff: {}</title>\n<style>{}</style>\n<body>\n{}</body>\n</html>\n",
        outcome_of(result_)[0].text, page_style, body);
  }

 private:
  std::string anchor_of(const Finding* finding) const {
    return fmt::format("finding-{}", finding - result_.findings.data() + 1);
  }

  std::string phrase_html(const Phrase& phrase) const {
    const std::string text = markup_text(phrase.text);
    return phrase.finding ? fmt::format("<a href=#{}>{}</a>", anchor_of(phrase.finding), text)
                          : text;
  }

  std::string line_html(const Line& line) const {
    std::string html;
    for (const Phrase& phrase : line) {
      if (phrase.text.empty()) continue;
      html += fmt::format("<span class={}>{}</span> ", class_of(phrase.tone), phrase_html(phrase));
    }
    return html;
  }

  std::string case_html(const std::string& case_file) const {
    std::error_code missing;
    const uint64_t size = fs::file_size(folder_ / case_file, missing);
    if (case_file.empty() || missing) return "";
    const std::string content =
        size > largest_quoted_case
            ? "<p>It is too large to quote; open the file beside this page.</p>"
            : preformatted(split(read_file(folder_ / case_file, largest_quoted_case), "\r\n"));
    return fmt::format(
        "<details class=case><summary>The case: <code>{}</code></summary>{}</details>",
        markup_text(case_file), content);
  }

  // All but the heading.
  std::string body_html(const Article& entry) const {
    std::string html;
    for (const Line& line : entry.lines) html += "<p>" + line_html(line) + "</p>\n";
    html += preformatted(entry.figure);
    if (!entry.map.empty()) html += map_svg(entry.map);
    if (!entry.command.empty())
      html += "<pre class=command>" + markup_text(entry.command) + "</pre>";
    return html + case_html(entry.case_file);
  }

  std::string section_html(const Section& section) const {
    if (section.entries.empty()) return "";
    std::string html = "<h2>" + markup_text(section.title) + "</h2>\n<div class=card>\n";
    for (const Article& entry : section.entries) {
      html += "<div class=entry><p>" + line_html(entry.heading) + "</p>" + body_html(entry) +
              "</div>\n";
    }
    return html + "</div>\n";
  }

  std::string matrix_html() const {
    const Table table = matrix_of(result_);
    if (table.empty()) return "";
    std::string html = "<h2>Tiers by ops</h2>\n<div class=card><table class=matrix><thead><tr>";
    for (const Phrase& title : table[0]) html += "<th scope=col>" + phrase_html(title);
    html += "<tbody>\n";
    for (const Line& row : std::span(table).subspan(1)) {
      html += row.size() == 1 ? fmt::format("<tr><th colspan={}>", table[0].size())
                              : "<tr><th scope=row>";
      html += phrase_html(row[0]);
      for (const Phrase& cell : std::span(row).subspan(1)) {
        html += fmt::format("<td class={}>{}", class_of(cell.tone), phrase_html(cell));
      }
      html += "\n";
    }
    return html + fmt::format("</table></div>\n<p class=legend>{}</p>\n", matrix_legend);
  }

  std::string findings_html() const {
    std::string html = result_.findings.empty() ? "" : "<h2>Findings</h2>\n";
    size_t rank = 0;
    for (const Finding* finding : ranked_findings(result_)) {
      const Article entry = finding_entry(*finding, result_.cases, Detail::full);
      html += fmt::format(
          "<details class=\"card finding\" id={}{}><summary>{}</summary>\n{}</details>\n",
          anchor_of(finding), ++rank <= findings_shown_open ? " open" : "",
          line_html(entry.heading), body_html(entry));
    }
    return html;
  }

  const Result& result_;
  fs::path folder_;
};

}  // namespace

std::string report_html(const Result& result, const fs::path& folder) {
  return Page(result, folder).html();
}

}  // namespace isadiff
