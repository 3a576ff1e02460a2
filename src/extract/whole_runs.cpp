#include "extract/whole_runs.hpp"

#include <algorithm>

namespace furlong {
namespace {

/// The lines on which the pattern matches, in order.
std::vector<size_t> lines_with(const Pattern& pattern, const Log& log) {
  std::vector<size_t> lines;
  LineCounter counter;
  ReadLines{}.for_each_unread(pattern, log, [&](const Spot& spot, const Pattern::Match& /*match*/) {
    lines.push_back(counter.line_of(spot));
    return true;
  });
  return lines;
}

/// Empty if it is too long for a banner.
std::string first_line_of(const Log& log) {
  std::string line;
  log.for_each_block([&](const Log::Block& block) {
    const std::string_view text = trim(block.text);
    line = trim(text.substr(0, std::min<size_t>(text.find('\n'), 300)));
    return false;
  });
  return line.size() < 300 ? line : "";
}

}  // namespace

void WholeRuns::note(const Measurement& measurement, const Spot& spot, size_t part) {
  if (metric_.empty()) metric_ = measurement.metric;
  if (measurement.metric != metric_ || !measurement.value) return;
  const size_t line = counter_.line_of(spot);
  const std::string identity = measurement.keys.identity() + measurement.facts.identity() + (measurement.n ? "n" : "");
  const auto [entry, is_new] = index_.try_emplace(identity, series_.size());
  if (is_new) series_.push_back({measurement.keys.text(), part, line});
  Series& series = series_[entry->second];
  series.last_line = line;
  series.spans_parts |= part != series.part;
}

void WholeRuns::report(const Reader& reader, const Log& log, const Findings& findings) const {
  if (std::ranges::all_of(series_, [](const Series& each) { return each.first_line == each.last_line; })) return;
  std::vector<size_t> borders = reader.end ? lines_with(*reader.end, log) : std::vector<size_t>{};
  const std::string banner = first_line_of(log);
  const bool starts_with_row = series_.front().first_line == 1;
  if (!starts_with_row && std::ranges::count(banner, ' ') > 0) {
    const Pattern banner_line("^[ \\t]*" + Pattern::quote(banner) + "[ \\t]*$");
    const std::vector<size_t> starts = lines_with(banner_line.with_clue(banner), log);
    borders.insert(borders.end(), starts.begin(), starts.end());
    std::ranges::sort(borders);
  }
  for (const Series& series : series_) {
    const auto border = std::ranges::upper_bound(borders, series.first_line);
    if (!series.spans_parts && (border == borders.end() || *border >= series.last_line)) continue;
    findings.warning(
        "whole runs in one log were taken for repeats and averaged",
        fmt::format(
            "{} has {}{}{} on line {} and again on line {}; to part them, give each run a log of its "
            "own, or capture what differs with 'section'; if they are repeats, say so with 'take' under 'metrics'",
            log.name(), metric_, series.label.empty() ? "" : " for ", series.label, series.first_line,
            series.last_line));
    return;
  }
}

void ClosingLines::add_facts(Measurement& measurement, const Spot& spot) {
  if (end_ == nullptr) return;
  if (spot.offset >= valid_until_) {
    const Pattern::Match next = end_->find(spot.text, spot.offset).value_or(Pattern::Match{spot.text.size()});
    valid_until_ = next.begin;
    facts_ = {};
    for (const auto& [name, text] : next.groups) facts_.set(name, std::string(text));
  }
  measurement.facts = measurement.facts.with(facts_);
}

}  // namespace furlong
