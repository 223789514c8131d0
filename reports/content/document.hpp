// What a report says, apart from how it looks. The console, Markdown, HTML and JUnit views all
// render these, so each sentence is written once. Text is raw: every view escapes it its own way.
#pragma once

#include <string>
#include <vector>

namespace isadiff {

struct Finding;

enum class Tone { plain, pass, flagged, fail, unchecked };

struct Phrase {
  std::string text;
  Tone tone = Tone::plain;
  const Finding* finding = nullptr;  // That it stands for, so that a view can link to it.
};

using Line = std::vector<Phrase>;

struct Article {
  Line heading{};
  std::vector<Line> lines{};
  std::vector<std::string> figure{};  // Rows whose columns must line up.
  std::vector<std::string> map{};     // As in a Comparison; the last row of `figure` explains it.
  std::string command{};              // To paste, so never wrapped.
  std::string case_file{};            // Relative to the report's folder.

  void say(std::string text, Tone tone = Tone::plain) {
    lines.push_back({{std::move(text), tone}});
  }
};

// Without its tones.
std::string text_of(const Line& line);

// One without entries is not shown.
struct Section {
  std::string title{};
  std::vector<Article> entries{};
};

// The first line holds the column titles, and the first column the row titles.
using Table = std::vector<Line>;

}  // namespace isadiff
