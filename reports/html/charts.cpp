#include "reports/html/charts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "reports/content/phrases.hpp"
#include "reports/printable.hpp"

namespace isadiff {
namespace {

constexpr std::array<std::string_view, ErrorHistogram().size()> bucket_names{
    "0", "1", "4", "16", "64", "256", "1k", "4k", "16k", "64k", "256k", "more"};

std::string histogram_row(const Cell& cell) {
  constexpr double tallest_bar = 24;
  const int64_t most = std::ranges::max(cell.histogram);
  std::string html = "<tr><th scope=row>" + markup_text(lane_label(cell.lane));
  for (const int64_t checks : cell.histogram) {
    // Logarithmic, so that one bad check among a million shows.
    const double height = std::ceil(tallest_bar * std::log1p(checks) / std::log1p(most));
    html += checks == 0 ? "<td>"
                        : fmt::format(R"(<td title="{}"><i style="height:{}px"></i>)",
                                      counted(checks, "check"), height);
  }
  return html + "\n";
}

}  // namespace

std::string map_svg(const std::vector<std::string>& map) {
  constexpr size_t pitch = 10;
  std::string good;
  std::string bad;
  for (size_t row = 0; row < map.size(); ++row) {
    for (size_t column = 0; column < map[row].size(); ++column) {
      (map[row][column] == 'x' ? bad : good) +=
          fmt::format("M{} {}h9v9h-9z", column * pitch, row * pitch);
    }
  }
  return fmt::format(
      R"(<svg class=map role=img aria-label="mismatch map" width={0} viewBox="0 0 {0} {1}">)"
      R"(<path class=good d="{2}"/><path class=bad d="{3}"/></svg>)",
      map[0].size() * pitch, map.size() * pitch, good, bad);
}

std::string histograms_html(const std::vector<Cell>& cells) {
  std::vector<const Cell*> compared;
  for (const Cell& cell : cells) {
    if (cell.histogram != ErrorHistogram{}) compared.push_back(&cell);
  }
  const auto title = [](const Cell* cell) { return cell->lane.target + " " + cell->op; };
  std::string html;
  for (const auto& rows : grouped(compared, title)) {
    html += "<div class=card><table><caption>" + markup_text(title(rows[0])) +
            "</caption><thead><tr><th>";
    for (const std::string_view name : bucket_names) html += fmt::format("<th>{}", name);
    html += "<tbody>\n";
    for (const Cell* cell : rows) html += histogram_row(*cell);
    html += "</table></div>\n";
  }
  return html;
}

}  // namespace isadiff
