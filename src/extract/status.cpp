#include "extract/status.hpp"

#include "base/redaction.hpp"

namespace furlong {
namespace {

/// The last few lines. Node and Java name an error above its stack, so they start no later than such a line.
std::string last_output(const std::vector<Log>& streams) {
  constexpr size_t shown = 5;
  constexpr size_t searched = 40;
  for (const Log& stream : streams | std::views::reverse) {
    const std::string tail = stream.last_lines(searched);
    if (tail.empty()) continue;
    const std::vector<std::string_view> lines = split(tail, '\n');
    const auto error = std::ranges::find_if(lines.rbegin(), lines.rend(), [](std::string_view line) {
      const std::string_view word = line.substr(0, line.find_first_of(" :"));
      return word.ends_with("Error") || word.ends_with("Exception");
    });
    const size_t from_end = error != lines.rend() ? error - lines.rbegin() + 1 : 0;
    const size_t first = lines.size() - std::min(lines.size(), std::max(shown, from_end));
    return fmt::format("{}", fmt::join(lines | std::views::drop(first) | std::views::take(shown), "\n"));
  }
  return {};
}

std::optional<std::string> nonzero_evidence(const Run& run, const std::string& metric) {
  for (const Measurement& each : run.measurements) {
    if (!same_name(each.metric, metric) || each.value.value_or(0) == 0) continue;
    const std::string unit = each.unit.empty() ? "" : ' ' + each.unit;
    const std::string row = each.keys.empty() ? "" : " for " + each.keys.text();
    return fmt::format("{} is {}{}{}", each.metric, each.value.value_or(0), unit, row);
  }
  return std::nullopt;
}

std::optional<std::string> evidence_for(const FailureRule& rule, const Run& run, const Logs& written) {
  const Logs logs = rule.drops_labels ? unlabelled(written) : written;
  std::optional<std::string> line =
      rule.match ? line_that_matches(*rule.match, logs) : nonzero_evidence(run, rule.nonzero);
  if (line && rule.unless && line_that_matches(*rule.unless, logs)) return std::nullopt;
  return line;
}

}  // namespace

Keys warnings_of_rules(const Run& run, const ReaderConfig& config, const Logs& logs) {
  Keys warnings;
  for (const FailureRule& rule : config.failures) {
    if (!rule.warns) continue;
    if (const std::optional<std::string> line = evidence_for(rule, run, logs)) {
      warnings.set(rule.name, redacted(fmt::format("{}: {}", rule.name, trim(*line)), Audience::user));
    }
  }
  return warnings;
}

void set_status(Run& run, const ReaderConfig& config, const std::vector<Log>& streams, const ReadOutcome& found) {
  const auto with_output = [&](const std::string& headline) {
    const std::string lines = last_output(streams);
    return headline + (headline.empty() || lines.empty() ? "" : "\n") + lines;
  };
  run.status = run.ending.status;
  const bool ran_to_its_end = run.ending.status == status::ok || run.ending.status == status::crash ||
                              run.ending.status == status::runtime_error;
  if (!ran_to_its_end) {
    run.evidence = run.ending.status == status::timeout ? with_output(run.ending.note) : run.ending.note;
    return;
  }
  for (const FailureRule& rule : config.failures) {
    if (rule.warns) continue;
    if (const std::optional<std::string> line = evidence_for(rule, run, found.logs)) {
      run.status = rule.name;
      run.evidence = *line;
      return;
    }
  }
  const auto empty_row = std::ranges::find_if(run.measurements, [](const Measurement& m) { return !m.value; });
  run.evidence.clear();
  if (run.ending.status != status::ok) {
    run.evidence = with_output(run.ending.note);
  } else if (!found.problem.empty()) {
    run.status = status::incomplete;
    run.evidence = found.found_nothing ? with_output(found.problem) : found.problem;
  } else if (empty_row != run.measurements.end()) {
    run.status = status::partial;
    run.evidence = "no values for " + empty_row->keys.text();
  }
}

}  // namespace furlong
