#include "workflows/history/history_formats.hpp"

#include "base/averages.hpp"
#include "report/header.hpp"
#include "report/tables.hpp"

namespace furlong {
namespace {

/// Its height spans at least four times the threshold, so that mere noise stays flat.
std::string sparkline(const Trend& trend) {
  constexpr size_t width = 30;
  constexpr std::array<std::string_view, 8> blocks{"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  std::vector<std::vector<double>> parts(std::min(width, trend.attached));
  for (size_t i = 0; i < trend.attached; ++i) parts[i * parts.size() / trend.attached].push_back(trend.points[i].level);
  std::vector<double> heights;
  std::ranges::transform(parts, std::back_inserter(heights), median);
  const auto [low, high] = std::ranges::minmax(heights);
  const double range = std::max({high - low, 4 * trend.name.threshold * std::abs(low), 1e-300});
  std::string text;
  for (const double height : heights) text += blocks.at(static_cast<size_t>((height - low) / range * 7.999));
  return text;
}

Grid series_grid(const HistoryView& view, size_t most) {
  Grid grid{{"Series", "Trend", "Last", "Since the first", "Points"}, {false, false, true, true, true}, 1, {}};
  const SeriesNames names(view.trends);
  grid.caption = names.caption();
  grid.lifts_first_label = true;
  for (const Trend& trend : view.trends | std::views::take(std::min(most, view.trends.size()))) {
    const TrendPoint& first = trend.points.front();
    const TrendPoint& last = trend.points[trend.attached - 1];
    const size_t detached = trend.points.size() - trend.attached;
    grid.rows.push_back(
        {{{names.of(trend)}},
         {{sparkline(trend), trend.has_open_regression() ? Tone::bad : Tone::plain}},
         {{with_unit(last.value, trend.name.unit)}},
         {{first.level > 0 && last.level > 0 ? percent_change(last.level / first.level) : ""}},
         {{std::to_string(trend.attached) + (detached > 0 ? fmt::format(" and {} detached", detached) : "")}}});
  }
  return grid;
}

Grid items_grid(const HistoryView& view, const std::vector<HistoryItem>& items, size_t most) {
  constexpr size_t most_series = 5;
  Grid grid{{"Where", "Series", "Change", "State"}, {false, false, false, false}, 2, {}};
  const SeriesNames names(view.trends);
  grid.caption = names.caption();
  grid.lifts_first_label = true;
  grid.spares.push_back({{2}, Grid::Spare::Way::asides_below});
  for (const HistoryItem& item : items | std::views::take(std::min(most, items.size()))) {
    const Tone tone = item.is_open ? Tone::bad : (item.blocks ? Tone::warning : Tone::plain);
    for (size_t i = 0; i < std::min(item.findings.size(), most_series); ++i) {
      const auto [trend, finding] = item.findings[i];
      const std::string evidence = evidence_text(*finding);
      const size_t end = std::min(evidence.find_first_of(" ,;"), evidence.size());
      grid.rows.push_back({{{i == 0 ? item.title : ""}},
                           {{names.of(*trend)}},
                           {{.text = evidence.substr(0, end), .tone = tone, .aside = evidence.substr(end)}},
                           {{state_text(*trend, *finding), tone}}});
    }
    if (item.findings.size() > most_series)
      grid.rows.push_back(
          {{}, {{fmt::format("and {} more", item.findings.size() - most_series), Tone::faint}}, {}, {}});
  }
  return grid;
}

void write_finding(JsonWriter& json, const HistoryView& view, const Finding& finding) {
  const Proof none;
  const Proof& proof = finding.proof != nullptr ? *finding.proof : none;
  json.begin_object().member("index", finding.index);
  json.member_or_null("commit", view.line->present(*finding.place.until).hash);
  json.member_or_null("since", view.line->present(*finding.place.since).hash)
      .member("blocks", finding.blocks || finding.is_open_regression());
  json.member("ratio", finding.ratio).member("state", state_name(finding.state)).member("worse", finding.is_worse);
  const MeasuredRatio measured = proof.ratio.value_or(MeasuredRatio{});
  json.member("low", measured.low).member("high", measured.high).member("rounds", proof.rounds);
  json.member("commits", proof.commits);
  json.member_or_null("reason", finding.acceptance != nullptr ? finding.acceptance->reason : proof.remark).end_object();
}

void write_point(JsonWriter& json, const HistoryView& view, const TrendPoint& each, bool is_detached) {
  const HistoryPoint& point = *each.point;
  const std::optional<MeasuredRatio>& ratio = each.stored->ratio;
  json.begin_object().member_or_null("commit", view.line->present(point.commit).hash);
  json.member_or_null("date", point.commit.date_ms != 0 ? iso_time(point.commit.date_ms) : "");
  json.member("index", point.index).member("value", each.value).member("level", each.level);
  json.member_or_null("anchor", point.anchor.hash).member("ratio", ratio ? std::optional(ratio->value) : std::nullopt);
  json.member("low", ratio ? ratio->low : std::nullopt).member("high", ratio ? ratio->high : std::nullopt);
  json.member("detached", is_detached).end_object();
}

}  // namespace

std::string_view state_name(Finding::State state) {
  constexpr std::array<std::string_view, 6> names{"suspect", "unproven", "dismissed", "proven", "accepted", "fixed"};
  return names.at(static_cast<size_t>(state));
}

std::string state_text(const Trend& trend, const Finding& finding) {
  std::string text(state_name(finding.state));
  if (trend.name.better == Better::neither || finding.state == Finding::State::dismissed) return text;
  return text + (finding.is_worse ? ", worse" : ", better");
}

std::string evidence_text(const Finding& finding) {
  std::string text = finding.ratio ? percent_change(*finding.ratio) : fmt::format("{:+.4g}", finding.difference);
  if (const Proof* proof = finding.proof; proof != nullptr && proof->rounds > 0) {
    const MeasuredRatio ratio = proof->ratio.value_or(MeasuredRatio{});
    const std::string measured = change_text({.ratio = ratio.value, .low = ratio.low, .high = ratio.high}, {});
    if (proof->ratio) text = finding.is_proven() ? measured : text + ", but " + measured;
    text += fmt::format("{} in {}", proof->ratio || finding.is_proven() ? "" : ", but not",
                        counted(proof->rounds, "paired round"));
  }
  if (finding.proof != nullptr && !finding.proof->remark.empty()) text += "; " + finding.proof->remark;
  return finding.acceptance != nullptr ? text + "; accepted: " + finding.acceptance->reason : text;
}

Document shortened_document(const HistoryView& view, bool all, size_t most) {
  std::vector<HistoryItem> items = view.items();
  if (!all) std::erase_if(items, [](const HistoryItem& item) { return item.state == Finding::State::dismissed; });
  Document document;
  if (!items.empty()) document.emplace_back(items_grid(view, items, most));
  if (all) document.emplace_back(series_grid(view, most));
  if (std::max(items.size(), all ? view.trends.size() : 0) > most) {
    document.emplace_back(
        Paragraph{"The rest is left out for length; 'furlong history show' has it all.", Tone::faint});
  }
  add_remarks(document, view.remarks);
  if (const std::optional<Bullet> mend = view.mend()) document.emplace_back(*mend);
  return document;
}

Document history_document(const HistoryView& view, bool all) {
  Document document = shortened_document(view, all, SIZE_MAX);
  document.emplace_back(view.headline());
  return document;
}

std::string history_comment(const HistoryView& view, bool all) {
  for (size_t most = 200;; most /= 2) {
    std::string text = comment_heading(view.headline()) + '\n' + to_markdown(shortened_document(view, all, most));
    if (text.size() <= comment_bytes || most == 0) return text;
  }
}

void history_json(const HistoryView& view, bool with_points, const Sink& sink) {
  JsonWriter json(Audience::everyone);
  json.begin_object().member("format", 1).name("series").begin_list();
  for (const Trend& trend : view.trends) {
    const SeriesName& name = trend.name;
    json.new_line().begin_object().member("benchmark", name.benchmark).member("keys", name.keys);
    json.member("metric", name.metric).member_or_null("unit", name.unit);
    json.member_or_null("better", direction_name(name.better));
    if (with_points) {
      json.name("points").begin_list();
      for (size_t i = 0; i < trend.points.size(); ++i) write_point(json, view, trend.points[i], i >= trend.attached);
      json.end_list();
    }
    for (const bool creep : {false, true}) {
      json.name(creep ? "creep" : "steps").begin_list();
      for (const Finding& finding : trend.findings) {
        if (finding.is_creep == creep) write_finding(json, view, finding);
      }
      json.end_list();
    }
    sink(json.end_object().take());
  }
  json.end_list().new_line().member("passed", view.status() == ExitStatus::fine);
  json.member("summary", view.headline().text);
  sink(json.member("warnings", warnings_in(view.remarks)).end_object().take() + '\n');
}

void history_csv(const HistoryView& view, const Sink& sink) {
  const Strings own{"metric", "unit",  "better", "commit", "date",     "index", "value",
                    "level",  "ratio", "low",    "high",   "detached", "step",  "state"};
  Strings keys;
  for (const Trend& trend : view.trends) {
    for (const auto& [key, value] : trend.name.keys) add_once(keys, key);
  }
  CsvWriter csv;
  csv.text(benchmark_key);
  for (const std::string& key : keys) csv.text(contains(own, key) ? "key." + key : key);
  csv.texts(own).end_row();
  for (const Trend& trend : view.trends) {
    for (size_t i = 0; i < trend.points.size(); ++i) {
      const auto& [point, stored, value, level, position] = trend.points[i];
      csv.text(trend.name.benchmark);
      for (const std::string& key : keys) csv.text(trend.name.keys.get(key));
      csv.texts({trend.name.metric, trend.name.unit, direction_name(trend.name.better),
                 view.line->present(point->commit).hash,
                 point->commit.date_ms != 0 ? iso_time(point->commit.date_ms) : ""});
      const MeasuredRatio ratio = stored->ratio.value_or(MeasuredRatio{});
      csv.number(point->index).number(value).number(level);
      csv.number(stored->ratio ? std::optional(ratio.value) : std::nullopt).number(ratio.low).number(ratio.high);
      const auto step =
          std::ranges::find_if(trend.findings, [&](const Finding& each) { return each.index == i && !each.is_creep; });
      const bool has_step = step != trend.findings.end();
      csv.text(i < trend.attached ? "false" : "true").number(has_step ? step->ratio : std::nullopt);
      csv.text(has_step ? state_name(step->state) : "").end_row();
    }
    sink(csv.take());
  }
}

}  // namespace furlong
