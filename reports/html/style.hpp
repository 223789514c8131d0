#pragma once

#include <string_view>

namespace isadiff {

inline constexpr std::string_view page_style = R"css(
:root { color-scheme: light dark;
  --page: #f6f7f9; --card: #fff; --text: #1c2128; --dim: #59636e; --rule: #d5dae0; --bar: #3b6fc4;
  --pass: #116329; --pass-fill: #e2f5e7; --flagged: #7d4e00; --flagged-fill: #fff3cd;
  --fail: #b3202c; --fail-fill: #ffe7e7; }
@media (prefers-color-scheme: dark) { :root {
  --page: #0f1318; --card: #181e25; --text: #e3e8ee; --dim: #9ba6b2; --rule: #323b46; --bar: #6ea3f5;
  --pass: #7ee29a; --pass-fill: #14301f; --flagged: #f0c766; --flagged-fill: #382c0d;
  --fail: #ff9a9a; --fail-fill: #431b1f; } }
* { box-sizing: border-box; }
body { margin: 0 auto; max-width: 72rem; padding: 1.5rem 1rem 4rem; background: var(--page);
  color: var(--text); font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }
h1 { font-size: 1.05rem; font-weight: 400; margin: 0 0 .3rem; }
h1 span:first-child { font-size: 1.25rem; font-weight: 700; }
h2 { font-size: 1.05rem; margin: 1.75rem 0 .5rem; }
p { margin: .2rem 0; }
a { color: inherit; }
pre, code { font: 13px/1.45 ui-monospace, monospace; }
pre { margin: .4rem 0; overflow-x: auto; }
span + span { margin-left: .5em; }
.pass { color: var(--pass); } .flagged { color: var(--flagged); } .fail { color: var(--fail); }
.unchecked, .legend { color: var(--dim); }
.legend { font-size: 13px; }
.card { background: var(--card); border: 1px solid var(--rule); border-radius: 8px;
  padding: .6rem .9rem; overflow-x: auto; }
.entry + .entry { margin-top: .4rem; }
.entry p + p { margin-left: 1.25rem; }
table { border-spacing: 3px; white-space: nowrap; font-variant-numeric: tabular-nums; }
th { text-align: left; font-weight: 400; padding: 0 .6rem; }
thead th, th[colspan] { font-weight: 600; }
th[colspan] { padding-left: 0; }
.matrix td { padding: .1rem .6rem; border-radius: 4px; }
td.pass, h1 .pass, summary .pass { background: var(--pass-fill); }
td.flagged, h1 .flagged, summary .flagged { background: var(--flagged-fill); }
td.fail, h1 .fail, summary .fail { background: var(--fail-fill); }
h1 span:first-child, .finding > summary span:first-child { padding: .1rem .5rem; border-radius: 4px; }
summary { cursor: pointer; }
.finding { margin: .5rem 0; }
.finding > summary span:nth-child(-n+2) { font-weight: 600; }
.finding > summary span:nth-child(n+4) { color: var(--dim); }
.finding[open] > summary { margin-bottom: .5rem; }
.finding:target { outline: 2px solid var(--bar); }
.command { user-select: all; white-space: pre-wrap; background: var(--page); padding: .4rem .6rem;
  border-radius: 4px; }
.map { display: block; max-width: 100%; } .map .good { fill: var(--rule); } .map .bad { fill: var(--fail); }
.histograms { display: grid; gap: .5rem; grid-template-columns: repeat(auto-fill, minmax(min(32rem, 100%), 1fr)); }
.histograms table { font-size: 12px; width: 100%; }
.histograms caption { text-align: left; font-size: 15px; font-weight: 600; }
.histograms th { padding: 0; font-weight: 400; }
.histograms thead th { color: var(--dim); text-align: center; }
.histograms td { width: 6%; height: 26px; padding: 0; vertical-align: bottom; border-bottom: 1px solid var(--rule); }
.histograms i { display: block; background: var(--bar); }
)css";

}  // namespace isadiff
