// The data of a report's page. Whatever takes rounds or spreads to judge is worked out here, for each view that a
// reader can choose. The script selects, ranks and arranges.

#include "pictures/page.hpp"
#include "pictures/page_entries.hpp"
#include "pictures/pictures.hpp"
#include "report/gate_formats.hpp"
#include "report/tables.hpp"

namespace furlong {
namespace {

constexpr size_t most_rivals_on_page = 40;

/// The report's own columns with one more axis, and each axis alone, where that gives few enough columns.
std::vector<Strings> other_competitions(const Report& report) {
  const Strings own = report.column_keys();
  std::vector<Strings> all;
  const auto offer = [&](const Strings& keys, size_t least) {
    std::set<std::string> columns;
    for (const CellSummary* cell : report.cells) columns.insert(cell->axes.only(keys).identity());
    if (columns.size() > least && columns.size() <= most_rivals_on_page && keys != own) add_once(all, keys);
    return columns.size();
  };
  if (contains(own, metric_key) || !report.analysis->comparisons().empty()) return all;
  const size_t width = offer(own, SIZE_MAX);
  for (const std::string& axis : report.analysis->axes()) {
    Strings wider = own;
    add_once(wider, axis);
    offer(wider, width);
    offer({axis}, 1);
  }
  return all;
}

/// Writes one way of laying the results out.
class ViewWriter {
 public:
  ViewWriter(const Report& report, PageEntries& entries, Numbering& heats, JsonWriter& json)
      : report_(report), entries_(entries), heats_(heats), json_(json) {
    // Judging a pair of paired rounds takes far longer than comparing two values.
    const bool is_paired = report.analysis->comparison_count() > 0;
    size_t pairs = 0;
    for (const Table& table : report.tables) pairs += table.rows.size() * table.columns.size() * table.columns.size();
    has_all_pairs_ = pairs <= (is_paired ? 40'000 : 500'000);
  }

  void write() {
    json_.begin_object().member("keys", report_.column_keys()).member("hasAllPairs", has_all_pairs_);
    json_.member("workload", workload_axis(report_));
    json_.name("tables").begin_list();
    for (const Table& table : report_.tables) write_table(table);
    json_.end_list().name("charts").begin_list();
    for (const Chart& chart : make_charts(report_)) write_chart(chart);
    json_.end_list().name("variants").begin_list();
    for (size_t i = 0; i < variants_.size(); ++i) {
      json_.begin_object().member("keys", variants_[i]).member("isBaseline", baselines_.contains(i));
      json_.member("colour", fmt::format("#{:06x}", variant_colour(styles_[i], baselines_.contains(i)))).end_object();
    }
    json_.end_list().end_object();
  }

 private:
  size_t variant_of(const Keys& keys) {
    const auto [entry, is_new] = variant_numbers_.try_emplace(keys.identity(), variants_.size());
    if (!is_new) return entry->second;
    variants_.push_back(keys);
    styles_.push_back(
        style_numbers_.try_emplace(keys.without({metric_key}).identity(), style_numbers_.size()).first->second);
    return entry->second;
  }

  size_t number_of(const Heat& heat) {
    JsonWriter json(Audience::everyone);
    json.begin_list().value(heat.text).value(heat.shade).value(heat.muted);
    if (!heat.is_as_logged) json.value(heat.detail);
    return heats_.of(json.end_list().take());
  }

  /// Each entry against each other, so that a reader can take any as the baseline, or leave the best out.
  void write_all_pairs(const TableRow& row) {
    json_.name("pairs").begin_list();
    for (const Entry& reference : row.entries) {
      for (const Entry& other : row.entries) {
        const bool are_alike =
            reference.value() && other.value() && reference.sample->metric->is_like(*other.sample->metric);
        json_.value(are_alike && &reference != &other
                        ? number_of(heat_of(report_.analysis->between(*reference.sample, *other.sample)))
                        : number_of({}));
      }
    }
    json_.end_list();
  }

  /// A letter for the verdict of each entry against each other, if any two met in paired rounds.
  void write_verdicts(const TableRow& row) {
    constexpr std::string_view letters = "isbw";
    const size_t size = row.entries.size();
    std::string verdicts(size * size, '-');
    for (size_t one = 0; one < size; ++one) {
      for (size_t other = 0; other < one; ++other) {
        if (!row.entries[one].value() || !row.entries[other].value()) continue;
        const std::optional<Verdict> verdict =
            report_.analysis->paired_verdict(*row.entries[one].sample, *row.entries[other].sample);
        if (!verdict) continue;
        verdicts[one * size + other] = letters[static_cast<size_t>(*verdict)];
        verdicts[other * size + one] = letters[static_cast<size_t>(opposite_of(*verdict))];
      }
    }
    if (verdicts.find_first_not_of('-') != verdicts.npos) json_.member("verdicts", verdicts);
  }

  void write_row(const Table& table, const TableRow& row) {
    json_.new_line().begin_object().member("keys", row.keys).name("entries").begin_list();
    for (size_t i = 0; i < row.entries.size(); ++i) {
      const std::optional<size_t> number = entries_.number_of(table, row, i);
      json_.value(number);
      const Entry& entry = row.entries[i];
      if (entry.sample != nullptr && entry.sample->is_baseline) baselines_.insert(variant_of(table.columns[i].keys));
      if (entry.sample == nullptr && number) failures_[entry.cell] = *number;
    }
    json_.end_list().name("heats").begin_list();
    for (size_t i = 0; i < row.entries.size(); ++i) {
      const bool is_compared =
          row.entries[i].value() && (row.entries[i].sample->change != nullptr || !row.lead.columns.empty());
      json_.value(number_of(is_compared ? heat_of(row, i, *report_.analysis) : Heat{}));
    }
    json_.end_list();
    if (table.has_rivals && has_all_pairs_) write_all_pairs(row);
    if (table.has_rivals && report_.analysis->comparison_count() > 0) write_verdicts(row);
    json_.member("isRanked", contested_metric(table, row) != nullptr);
    json_.end_object();
  }

  void write_table(const Table& table) {
    std::vector<double> values;
    json_.begin_object()
        .member("keys", table.keys)
        .member("rowKeys", table.row_keys)
        .member("columnKeys", table.column_keys)
        .name("columns")
        .begin_list();
    for (const TableColumn& column : table.columns) json_.value(variant_of(column.keys));
    json_.end_list().name("rows").begin_list();
    for (const TableRow& row : table.rows) {
      write_row(table, row);
      for (const Entry& entry : row.entries) {
        if (entry.value()) values.push_back(entry.sample->typical());
      }
    }
    json_.end_list().member("competes", table.competes).name("metric");
    if (table.metric != nullptr) {
      write_page_metric(json_, *table.metric, values);
    } else {
      json_.null();
    }
    json_.member("meansLabel", mean_row_label(table).text).name("means").begin_list();
    for (const GridCell& cell : table.mean_row ? mean_row_cells(table, *table.mean_row) : std::vector<GridCell>{}) {
      json_.value(cell.empty() ? "" : cell.front().text);
    }
    json_.end_list().member("isWeighted", table.metric != nullptr && !table.metric->weight.empty()).end_object();
  }

  void write_chart(const Chart& chart) {
    json_.new_line().begin_object().member("keys", chart.keys).name("panels").begin_list();
    for (const Chart::Panel& panel : chart.panels) {
      std::vector<double> values;
      json_.begin_object().member("over", panel.over).member("hasNamedPlaces", panel.has_named_places);
      json_.name("points").begin_list();
      for (const Chart::Series& series : panel.series) {
        for (const Chart::Point& point : series.points) {
          if (point.entry.value()) values.push_back(point.entry.sample->typical());
          json_.value(point.entry.sample != nullptr ? entries_.number_of(point.entry.sample)
                                                    : failures_.at(point.entry.cell));
          json_.value(point.x);
        }
      }
      write_page_metric(json_.end_list().name("metric"), *panel.metric, values);
      json_.end_object();
    }
    json_.end_list().end_object();
  }

  const Report& report_;
  PageEntries& entries_;
  Numbering& heats_;
  JsonWriter& json_;
  bool has_all_pairs_ = false;
  std::vector<Keys> variants_;
  std::vector<size_t> styles_;  ///< For each variant, as the pictures number them.
  std::unordered_map<std::string, size_t> variant_numbers_;
  std::unordered_map<std::string, size_t> style_numbers_;
  std::set<size_t> baselines_;
  std::unordered_map<const CellSummary*, size_t> failures_;  ///< One entry of each failed cell.
};

void write_effects(JsonWriter& json, const Summary& summary, const PageEntries& entries) {
  json.name("effects").begin_list();
  for (const Effect* effect : summary.main_effects()) {
    json.new_line().begin_object().member("key", effect->key).member("from", effect->from).member("to", effect->to);
    json.member("metric", effect->metric->name).member("verdict", effect_verdict(*effect));
    json.member("splitKey", effect->split_key).name("pairs").begin_list();
    for (const Effect::Contrast& pair : effect->pairs) {
      json.begin_list().value(entries.number_of(pair.from)).value(entries.number_of(pair.to)).value(pair.direction());
      json.value(std::round(pair.log_ratio() * 1e6) / 1e6).end_list();
    }
    json.end_list().end_object();
  }
  json.end_list();
}

void write_change(JsonWriter& json, const Comparison& change, const ReportHeader& header) {
  const std::string& unit = change.variant->metric->unit;
  std::string detail = fmt::format("From {} to {}.", with_unit(change.baseline->value.value_or(0), unit),
                                   with_unit(change.variant->typical(), unit));
  if (change.judgement.basis == Basis::exact)
    detail += fmt::format(" The counts are exact, and the threshold is {:g}%.", 100 * change.variant->threshold());
  json.member("label", comparison_name(change)).member("figure", marked_change_text(change)).member("detail", detail);
  if (header.gate != nullptr && header.gate->accepted.contains(&change))
    json.member("accepted", header.gate->accepted.at(&change)->reason);
}

void write_changes(JsonWriter& json, const ReportHeader& header, const PageEntries& entries) {
  json.member("isGate", header.gate != nullptr).name("newFailures").begin_list();
  for (const GateFailure& failure : header.gate != nullptr ? header.gate->failures : std::vector<GateFailure>{}) {
    json.begin_list().value(entries.number_of(failure.cell)).value(status_label(failure.status));
    json.value(failure.evidence).end_list();
  }
  json.end_list().name("changes").begin_list();
  for (const auto* list : {&header.regressions, &header.improvements, &header.others}) {
    for (const Comparison* change : *list) {
      const std::optional<size_t> entry = entries.number_of(change->variant);
      if (!entry) continue;
      json.new_line().begin_object().member("entry", entry).member("verdict", verdict_name(change->judgement.verdict));
      if (list != &header.others) write_change(json, *change, header);
      json.end_object();
    }
  }
  json.end_list();
}

void write_flames(JsonWriter& json, const std::vector<Flame>& flames) {
  json.begin_list();
  for (const Flame& flame : flames) {
    json.begin_list().value(flame.function).value(flame.depth).value(flame.start).value(flame.width);
    json.value(flame.growth).end_list();
  }
  json.end_list();
}

void write_explanations(JsonWriter& json, const ReportHeader& header, const PageEntries& entries) {
  json.name("explanations").begin_list();
  for (const Comparison* change : header.gate != nullptr ? header.gate->changes() : std::vector<const Comparison*>{}) {
    if (!header.gate->explanations.contains(change)) continue;
    const Explanation& explanation = header.gate->explanations.at(change);
    json.new_line().begin_object().member("entry", entries.number_of(change->variant));
    json.member("label", comparison_name(*change)).member("lines", explanation_lines(explanation));
    write_flames(json.name("flames"), explanation.flames);
    write_flames(json.name("flamesBefore"), explanation.flames_before);
    json.end_object();
  }
  json.end_list();
}

std::string report_data(const Report& report, const ReportHeader& header, const Remarks& remarks,
                        const Selection& selection) {
  constexpr size_t most_entries_in_all_views = 50'000;
  PageEntries entries(report);
  Numbering heats;
  JsonWriter json(Audience::everyone);
  json.begin_object().name("views").begin_list();
  ViewWriter(report, entries, heats, json).write();
  size_t written = entries.size();
  for (const Strings& keys : other_competitions(report)) {
    written += entries.size();
    if (written > most_entries_in_all_views) break;
    Layout layout = report.layout;
    layout.columns = keys;
    for (std::optional<Strings>* part : {&layout.rows, &layout.tables}) {
      if (*part) std::erase_if(**part, [&](const std::string& key) { return contains(keys, key); });
    }
    ViewWriter(make_report(*report.analysis, selection, layout), entries, heats, json).write();
  }
  heats.write(json.end_list().name("heats"));
  entries.write(json);
  write_effects(json, header.summary, entries);
  write_changes(json, header, entries);
  write_explanations(json, header, entries);
  json.member("isRanked", !header.summary.rankings.empty()).member("by", header.summary.by);
  json.member("labels", header.presentation.labels).member("notes", notes_in(remarks));
  json.member("warnings", warnings_in(remarks)).member("nothingIsRanked", nothing_is_ranked);
  return json.end_object().take();
}

Document without_script(const ReportHeader& header, const Remarks& remarks) {
  constexpr size_t most_changes = 50;
  Document document;
  for (const GateFailure& failure : header.gate != nullptr ? header.gate->failures : std::vector<GateFailure>{}) {
    if (document.size() < most_changes) document.emplace_back(gate_failure_bullet(failure));
  }
  for (const auto* list : {&header.regressions, &header.improvements}) {
    if (!list->empty())
      document.emplace_back(comparison_grid(listed(std::span(*list).first(std::min(list->size(), most_changes))),
                                            header.gate != nullptr));
  }
  if (header.gate != nullptr) std::ranges::move(explanations_document(*header.gate), std::back_inserter(document));
  std::ranges::move(summary_document(header.summary, header.presentation, most_rivals_on_page),
                    std::back_inserter(document));
  add_remarks(document, remarks);
  return document;
}

}  // namespace

std::string html_page(const Report& report, const ReportHeader& header, const Selection& selection) {
  Strings names;
  for (const CellSummary* cell : report.cells) add_once(names, cell->benchmark());
  Remarks remarks = remarks_on(report);
  if (header.gate != nullptr) remarks += header.gate->gaps();
  const Presentation& presentation = header.presentation;
  Keys facts = provenance(report);
  facts.set("Measured", runs_text(report));
  const Paragraph headline = header.headline_has_ranking
                                 ? Paragraph{ranking_headline(header.summary.rankings.front(), presentation)}
                                 : header.headline;
  return to_html(Page{presentation.title.empty() ? join_some(names, 3) : presentation.title,
                      presentation.description,
                      facts,
                      headline,
                      without_script(header, remarks),
                      report_data(report, header, remarks, selection),
                      {"elements", "plot", "results", "meetings", "fit", "ranking", "shown", "overview", "flames",
                       "tables", "failures", "columns", "charts", "detail", "controls", "report"}});
}

}  // namespace furlong
