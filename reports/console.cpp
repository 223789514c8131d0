#include "reports/console.hpp"

#include <unistd.h>

#include <cstdlib>

#include "reports/content/changes.hpp"
#include "reports/content/comparison.hpp"
#include "reports/content/findings.hpp"
#include "reports/content/notes.hpp"
#include "reports/content/overview.hpp"
#include "reports/content/phrases.hpp"
#include "reports/content/replays.hpp"
#include "reports/content/settings.hpp"
#include "reports/plain_text.hpp"

namespace isadiff {

bool stdout_takes_color() {
  const char* no_color = std::getenv("NO_COLOR");
  return isatty(STDOUT_FILENO) && !(no_color && *no_color);
}

std::string console_header(const Result& result) {
  PlainText page(false);
  page.add(Line{{run_title(result)}});
  return page.text();
}

std::string console_report(const Result& result, bool color) {
  PlainText page(color);
  page.add(replays_section(result));
  page.add(findings_section(result));
  for (const Section& section : note_sections(result, Length::brief)) page.add(section);
  for (const Section& section : change_sections(result)) page.add(section);
  const Table matrix = matrix_of(result);
  page.add(matrix);
  if (!matrix.empty()) page.add(Line{{std::string(matrix_legend), Tone::unchecked}});
  page.add_gap();
  page.add(outcome_of(result));
  return page.text();
}

std::string console_changes(const Result& result, bool color) {
  PlainText page(color);
  for (const Section& section : change_sections(result)) page.add(section);
  return page.text().substr(1);
}

std::string console_comparison(const Comparison& comparison, std::optional<Verdict> verdict,
                               bool color) {
  Article entry{.heading = {verdict ? verdict_phrase(*verdict, true) : Phrase{},
                            {comparison_headline(comparison)}}};
  add_errors(comparison, entry);
  if (verdict == Verdict::tolerated) add_outlier_warning(comparison, entry);
  add_figure(comparison, entry);
  PlainText page(color);
  page.add(entry);
  return page.text();
}

std::string format_tolerances(const std::vector<ToleranceUsage>& tolerances, bool color) {
  PlainText page(color);
  page.add(make_tolerance_section(tolerances));
  return page.text();
}

}  // namespace isadiff
