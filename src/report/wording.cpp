#include "report/wording.hpp"

namespace furlong {
namespace {

/// Two, and more where a value would otherwise lose one of its first three digits.
int decimals_for(double value) {
  int decimals = 2;
  const auto shows_all = [&] {
    return std::abs(value * std::pow(10, decimals) - std::round(value * std::pow(10, decimals))) < 1e-9;
  };
  while (value != 0 && std::abs(value) * std::pow(10, decimals) < 100 &&
         (!shows_all() || std::abs(value) * std::pow(10, decimals) < 0.5)) {
    ++decimals;
  }
  return decimals;
}

/// Beside the fastest, a plus sign would read as slower.
std::string lead_margin(const Lead& lead, Better better) {
  if (!lead.margin) return {};
  const std::string size = fmt::format("{:.{}f}%", *lead.margin * 100, *lead.margin < 0.0995 ? 1 : 0);
  return better == Better::higher ? " (+" + size + ')' : " (" + size + " ahead)";
}

std::string with_grouped_digits(std::string number) {
  const size_t first = number.starts_with('-') ? 1 : 0;
  const size_t end = std::min(number.find('.'), number.size());
  for (size_t at = end; end > first + 5 && at > first + 3;) number.insert(at -= 3, 1, ',');
  return number;
}

}  // namespace

Scale::Scale(const std::string& unit, const std::vector<double>& values) {
  double smallest = 0;
  for (const double value : values) {
    if (value != 0 && (smallest == 0 || std::abs(value) < smallest)) smallest = std::abs(value);
  }
  if (carries_unit(unit)) {
    suffix_ = unit;
    const auto candidates = unit == "B" ? std::array{"KiB", "MiB", "GiB", "TiB"} : std::array{"ns", "µs", "ms", "s"};
    for (const char* candidate : candidates) {
      if (smallest > 0 && (convert(smallest, unit, candidate) >= 1 || std::string_view(candidate) == "ns")) {
        suffix_ = candidate;
      }
    }
    factor_ = convert(1, unit, suffix_).value_or(1);
  }
  const auto is_whole = [&](double value) {
    return value * factor_ == std::round(value * factor_) || std::abs(value * factor_) >= 1e5;
  };
  if (!values.empty() && std::ranges::all_of(values, is_whole)) {
    decimals_ = 0;
    return;
  }
  for (const double value : values) decimals_ = std::max(decimals_, decimals_for(value * factor_));
}

Scale Scale::fixed(const std::string& unit, const std::string& shown_unit, int decimals) {
  Scale scale;
  scale.factor_ = convert(1, unit, shown_unit).value_or(1);
  scale.suffix_ = shown_unit;
  scale.decimals_ = decimals;
  scale.groups_digits_ = false;
  return scale;
}

std::string Scale::number(double value) const {
  const double scaled = value * factor_;
  if (decimals_ > 8 || std::abs(scaled) >= 1e15) return fmt::format("{:.3g}", scaled);
  const std::string text = fmt::format("{:.{}f}", scaled, decimals_);
  return groups_digits_ ? with_grouped_digits(text) : text;
}

std::string Scale::text(double value, std::optional<double> spread) const {
  Scale scale = *this;
  if (spread && decimals_ == 0 && std::abs(value * factor_) < 1e5) scale.decimals_ = 2;
  return scale.number(value) + (spread ? " ± " + scale.number(*spread) : "") + (suffix_.empty() ? "" : ' ' + suffix_);
}

std::string with_unit(double value, const std::string& unit) {
  return Scale(unit, {value}).text(value) + (unit.empty() || Scale::carries_unit(unit) ? "" : ' ' + unit);
}

std::string percent_change(double ratio) {
  const double percent = (ratio - 1) * 100;
  return std::abs(percent) < 0.05 ? "0.0%" : fmt::format("{:+.{}f}%", percent, std::abs(percent) < 999.95 ? 1 : 0);
}

std::string change_text(const Judgement& judgement, const Metric& metric) {
  if (!judgement.ratio) {
    return (judgement.difference > 0 ? "+" : "") +
           Scale(metric.unit, {judgement.difference}).text(judgement.difference);
  }
  if (judgement.range) {
    return fmt::format("{} (range {} to {})", percent_change(*judgement.ratio), percent_change(judgement.range->first),
                       percent_change(judgement.range->second));
  }
  const bool has_interval = judgement.low && judgement.high && (!metric.exact || judgement.count_varies) &&
                            judgement.basis != Basis::same_bytes;
  return percent_change(*judgement.ratio) +
         (has_interval ? fmt::format(" [{}, {}]", percent_change(*judgement.low), percent_change(*judgement.high))
                       : "");
}

std::string marked_change_text(const Comparison& change) {
  return change_text(change.judgement, *change.variant->metric) + (change.paired || is_clear(change) ? "" : "?");
}

std::string verdict_text(const Judgement& judgement, const Metric& metric) {
  std::string text(verdict_name(judgement.verdict));
  if (const std::optional<StallCounts>& stalls = judgement.stalls) {
    return fmt::format("{}: stalled in {} of {}, the baseline in {}", text, stalls->variant,
                       counted(judgement.rounds, "run"), stalls->baseline);
  }
  if (judgement.basis == Basis::separation) return text + ": no overlap";
  if (judgement.basis == Basis::by_cpu_time) return text + ": by CPU time";
  if (judgement.basis == Basis::same_bytes) return text + ": same bytes";
  if (judgement.verdict != Verdict::inconclusive) return text;
  if (judgement.likely != Verdict::inconclusive) {
    return fmt::format("{}: likely {}", text, verdict_name(judgement.likely));
  }
  const std::optional<double> worst = worst_ratio(judgement, metric.better);
  if (worst && !judgement.timed_out) {
    // The interval is for this comparison alone, and a verdict must also hold among all the others.
    const double bar = 1 + metric.threshold;
    if (judgement.low > bar || judgement.high.value_or(1) < 1 / bar) {
      return fmt::format("{}: looks {}, needs more rounds", text,
                         (judgement.low > bar) == (metric.better == Better::lower) ? "worse" : "better");
    }
    return fmt::format("{}: no worse than {}", text, percent_change(*worst));
  }
  if (judgement.timed_out) return text + ": a run timed out";
  if (judgement.rounds > 0) return fmt::format("{} after {}", text, counted(judgement.rounds, "round"));
  return text;
}

Tone verdict_tone(Verdict verdict) {
  if (verdict == Verdict::worse) return Tone::bad;
  return verdict == Verdict::better ? Tone::good : Tone::plain;
}

Phrase verdict_phrase(const Judgement& judgement, const Metric& metric) {
  const std::string name(verdict_name(judgement.verdict));
  return {.text = name,
          .tone = verdict_tone(judgement.verdict),
          .aside = verdict_text(judgement, metric).substr(name.size())};
}

Phrase split_off_aside(const std::string& change, Tone tone) {
  const size_t end = std::min({change.find(" ["), change.find(" ("), change.size()});
  return {.text = change.substr(0, end), .tone = tone, .aside = change.substr(end)};
}

std::string status_label(const std::string& status) {
  static const Strings initials{"gpu", "cpu", "oom", "mpi", "rpc", "io", "nccl", "cuda", "http", "jvm", "sql"};
  Strings words;
  for (const std::string_view part : split(status, '_')) {
    std::string& word = words.emplace_back(part);
    const size_t capitals = contains(initials, word) ? word.size() : std::min<size_t>(1, word.size());
    for (size_t i = 0; i < capitals; ++i) {
      word[i] = word[i] >= 'a' && word[i] <= 'z' ? static_cast<char>(word[i] - 'a' + 'A') : word[i];
    }
  }
  return join(words, " ");
}

std::string keys_label(const Keys& keys) {
  static const Strings vague{"", "on", "off", "yes", "no", "true", "false", "auto", "none"};
  Strings parts;
  for (const auto& [key, value] : keys) {
    parts.push_back(parse_double(value) || contains(vague, lower(value)) ? key + '=' + value : value);
  }
  return join(parts, " ");
}

std::string metric_label(const Metric& metric) {
  return metric.unit.empty() || Scale::carries_unit(metric.unit) ? metric.name
                                                                 : fmt::format("{} ({})", metric.name, metric.unit);
}

std::string direction_name(Better better) {
  if (better == Better::neither) return {};
  return better == Better::lower ? "lower" : "higher";
}

std::string metric_title(const Metric& metric) {
  if (metric.better == Better::neither) return metric_label(metric);
  return fmt::format("{}, {} is better", metric_label(metric), direction_name(metric.better));
}

std::string table_title(const Table& table) {
  Strings parts;
  if (const std::string* benchmark = table.keys.find(benchmark_key)) parts.push_back(*benchmark);
  if (const Keys others = table.keys.with(table.fixed_keys).without({benchmark_key, metric_key}); !others.empty()) {
    parts.push_back(others.text());
  }
  if (table.metric != nullptr) {
    parts.push_back(metric_title(*table.metric));
  } else if (const std::string* metric = table.keys.find(metric_key)) {
    parts.push_back(*metric);
  }
  return join(parts, " · ");
}

Keys keys_of_lone_row(const Table& table, const TableRow& row) {
  const auto entry = std::ranges::find_if(row.entries, [](const Entry& each) { return each.sample != nullptr; });
  if (entry == row.entries.end()) return {};
  return entry->sample->keys().without(table.column_keys).without(table.row_keys).without({benchmark_key, metric_key});
}

std::string column_label(const Table& table, size_t column) {
  Keys keys = table.columns[column].keys;
  const Metric* metric = table.columns[column].metric;
  if (keys.has(metric_key) && metric != nullptr) keys.set(metric_key, metric_label(*metric));
  if (!keys.empty() && !keys.has(metric_key) && table.metric == nullptr && metric != nullptr && !metric->unit.empty() &&
      !Scale::carries_unit(metric->unit)) {
    return fmt::format("{} ({})", keys_label(keys), metric->unit);
  }
  if (!keys.empty()) return keys_label(keys);
  return !table.column_keys.empty() ? "no " + table.column_keys.front() : table.keys.get(metric_key, "value");
}

std::string_view lead_name(Lead::Kind kind) {
  constexpr std::array<std::string_view, 5> names{"", "winner", "leader", "tie", "sole"};
  return names.at(static_cast<size_t>(kind));
}

GridCell lead_text(const Table& table, const TableRow& row) {
  const Lead& lead = row.lead;
  const Strings names = mapped(lead.columns, [&](const size_t column) { return column_label(table, column); });
  const Metric* metric = lead.columns.empty() ? nullptr : row.entries[lead.columns.front()].sample->metric;
  GridCell cell;
  switch (lead.kind) {
    case Lead::Kind::none:
      return {{std::ranges::any_of(row.entries, [](const Entry& entry) { return entry.value().has_value(); })
                   ? "no contest"
                   : "—",
               Tone::faint}};
    case Lead::Kind::sole: return {{names[0] + " (sole finisher)"}};
    case Lead::Kind::winner: cell = {{"🏆 " + names[0] + lead_margin(lead, metric->better), Tone::good}}; break;
    case Lead::Kind::leader:
      cell = {{names[0] + " leads" + lead_margin(lead, metric->better) +
               (lead.paired && !lead.settled ? ", not yet proven" : "")}};
      break;
    case Lead::Kind::tie: cell = {{(lead.settled ? "tie: " : "tie so far: ") + join_some(names, 3)}}; break;
  }
  if (lead.evidence && !metric->exact) {
    cell.push_back({fmt::format("the runner-up is at {}, after {}", change_text(*lead.evidence, *metric),
                                counted(lead.evidence->rounds, "round")),
                    Tone::faint});
  }
  return cell;
}

GridCell MeanRowLabel::brief() const {
  const size_t count = std::min(text.find(" ("), text.size());
  GridCell cell{{replace_all(text.substr(0, count), "geometric mean", "geomean")}};
  if (count < text.size()) cell.push_back({text.substr(count + 1), Tone::faint});
  return cell;
}

MeanRowLabel mean_row_label(const Table& table) {
  if (!table.mean_row) return {};
  Strings kinds;
  std::vector<size_t> covered;
  for (size_t i = 0; i < table.columns.size(); ++i) {
    const MeanRow::Mean& mean = table.mean_row->means[i];
    if (!mean.value) continue;
    add_once(kinds, mean.weighted ? "weighted" : "geometric");
    add_once(covered, mean.rows);
  }
  if (kinds.empty()) return {fmt::format("mean (0 of {} rows are complete)", table.rows.size())};
  MeanRowLabel label{.text = "mean",
                     .names_kind = kinds.size() == 1,
                     .counts_rows = covered.size() == 1 && covered[0] < table.rows.size()};
  if (label.names_kind) label.text = kinds[0] + " mean";
  if (label.counts_rows) label.text += fmt::format(" ({} of {} rows)", covered[0], table.rows.size());
  return label;
}

std::string runs_text(const Report& report) {
  const Results& results = report.analysis->results();
  const size_t failures = report.failures.size() + results.failures_left_out;
  return fmt::format("{}, {} failed", counted(report.runs() + results.runs_left_out, "run"),
                     failures == 0 ? "none" : std::to_string(failures));
}

std::vector<FailureGroup> group_failures(const std::vector<const Run*>& failures) {
  std::vector<FailureGroup> groups;
  std::unordered_map<std::string, size_t> positions;
  for (const Run* run : failures) {
    const bool never_started =
        run->ending.status == status::setup_error && run->round_id.empty() && run->find(wall_time) == nullptr;
    const std::string identity =
        run->status + '\0' + (never_started ? run->evidence : cell_identity(run->benchmark, run->cell));
    const size_t at = positions.try_emplace(identity, groups.size()).first->second;
    if (at == groups.size()) groups.emplace_back();
    FailureGroup& group = groups[at];
    group.last = run;
    ++group.runs;
    group.cells = never_started ? group.runs : 1;
  }
  return groups;
}

Bullet failure_bullet(const FailureGroup& group, bool names_benchmark) {
  const Run& run = *group.last;
  const std::string name = names_benchmark || run.cell.empty() ? cell_label(run.benchmark, run.cell) : run.cell.text();
  if (group.cells > 1) return {fmt::format("{} cells, such as {}: {}", group.cells, name, run.status), run.evidence};
  return {fmt::format("{}: {}{}", name, run.status, group.runs > 1 ? fmt::format(" ({} runs)", group.runs) : ""),
          run.evidence};
}

}  // namespace furlong
