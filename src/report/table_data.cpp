// A report's tables for programs and spreadsheets.

#include "base/averages.hpp"
#include "report/export.hpp"
#include "report/tables.hpp"

namespace furlong {
namespace {

std::string data_label(const Table& table, size_t column) {
  return table.columns[column].keys.empty() ? "value" : keys_label(table.columns[column].keys);
}

/// The columns of the CSV that stand for one column of the tables.
struct CsvColumn {
  std::string label;
  bool has_spread = false;
  bool has_change = false;
  bool has_difference = false;  ///< Some change has no ratio.
  bool has_verdict = false;
  bool has_weighted_mean = false;
};

class ReportCsv {
 public:
  explicit ReportCsv(const Report& report) : chosen_keys_(report.analysis->results().best_of) {
    for (const Table& table : report.tables) survey(table, report.tables.size() > 1);
    if (report.tables.empty() && !survey_layout(report)) return;
    csv_.texts(keys_);
    for (const CsvColumn& column : columns_) {
      csv_.text(column.label);
      if (column.has_spread) csv_.text(column.label + " stddev");
      if (column.has_change) csv_.text(column.label + " change %");
      if (column.has_difference) csv_.text(column.label + " difference");
      if (column.has_verdict) {
        csv_.texts({column.label + " low %", column.label + " high %", column.label + " verdict"});
      }
    }
    if (competes_) csv_.texts({"outcome", "best", "lead %"});
    for (const CsvColumn& column : columns_) {
      for (const std::string& key : chosen_keys_) csv_.text(column.label + ' ' + key);
      if (column.has_weighted_mean) csv_.text(column.label + " weighted mean");
    }
    csv_.end_row();
    for (const Table& table : report.tables) {
      for (const TableRow& row : table.rows) write(table, row);
    }
  }

  std::string take() { return csv_.take(); }

 private:
  void survey(const Table& table, bool one_of_several) {
    if (one_of_several) {
      for (const std::string& key : table.keys.names()) add_once(keys_, key);
    }
    for (const std::string& key : table.row_keys) add_once(keys_, key);
    competes_ |= table.competes;
    for (size_t i = 0; i < table.columns.size(); ++i) {
      const std::string label = data_label(table, i);
      const auto found = std::ranges::find(columns_, label, &CsvColumn::label);
      CsvColumn& column = found != columns_.end() ? *found : columns_.emplace_back(CsvColumn{label});
      column.has_weighted_mean |= table.mean_row && table.mean_row->means[i].weighted;
      for (const TableRow& row : table.rows) {
        const Sample* sample = row.entries[i].sample;
        if (sample == nullptr) continue;
        column.has_spread |= sample->spread && table.column_keys != Strings{metric_key};
        column.has_change |= sample->change != nullptr;
        column.has_difference |= sample->change != nullptr && !sample->change->judgement.ratio;
        column.has_verdict |= sample->change != nullptr && sample->change->paired;
      }
    }
  }

  /// With every run failed, a layout that fixes the columns still gives the header that a script expects.
  bool survey_layout(const Report& report) {
    if (!report.layout.rows || report.layout.columns != Strings{metric_key} || report.cells.empty()) return false;
    keys_ = *report.layout.rows;
    for (const Metric& metric : report.cells.front()->definition->metrics.declared()) {
      if (metric.named) columns_.push_back({metric.name});
    }
    return true;
  }

  void percent(std::optional<double> ratio) { csv_.number(ratio ? std::optional((*ratio - 1) * 100) : std::nullopt); }

  void write(const Table& table, const TableRow& row) {
    const Keys keys = table.keys.with(row.keys);
    for (const std::string& key : keys_) csv_.text(keys.get(key));
    std::map<std::string, Entry> entries;
    std::map<std::string, std::optional<double>> weighted_means;
    for (size_t i = 0; i < table.columns.size(); ++i) {
      const std::string label = data_label(table, i);
      entries[label] = row.entries[i];
      if (table.mean_row && table.mean_row->means[i].weighted) weighted_means[label] = table.mean_row->means[i].value;
    }
    for (const CsvColumn& column : columns_) {
      const Entry& entry = entries[column.label];
      if (entry.failure().empty()) {
        csv_.number(entry.value());
      } else {
        csv_.text(entry.failure());
      }
      const Comparison* change = entry.sample != nullptr ? entry.sample->change.get() : nullptr;
      const Judgement judgement = change != nullptr ? change->judgement : Judgement{};
      if (column.has_spread) csv_.number(entry.sample != nullptr ? entry.sample->spread : std::nullopt);
      if (column.has_change) percent(judgement.ratio);
      if (column.has_difference) csv_.number(change != nullptr ? std::optional(judgement.difference) : std::nullopt);
      if (!column.has_verdict) continue;
      percent(judgement.low);
      percent(judgement.high);
      csv_.text(change != nullptr && change->paired ? verdict_name(judgement.verdict) : "");
    }
    if (competes_) {
      const Strings names = mapped(row.lead.columns, [&](const size_t column) { return data_label(table, column); });
      csv_.text(lead_name(row.lead.kind)).text(join(names));
      csv_.number(row.lead.margin ? std::optional(*row.lead.margin * 100) : std::nullopt);
    }
    for (const CsvColumn& column : columns_) {
      const CellSummary* cell = entries[column.label].cell;
      for (const std::string& key : chosen_keys_) csv_.text(cell != nullptr ? cell->details().chosen.get(key) : "");
      if (column.has_weighted_mean) csv_.number(weighted_means[column.label]);
    }
    csv_.end_row();
  }

  CsvWriter csv_;
  Strings keys_;
  Strings chosen_keys_;
  std::vector<CsvColumn> columns_;
  bool competes_ = false;
};

void write_metric(JsonWriter& json, const Metric* metric) {
  const Metric none{};
  const Metric& shown = metric != nullptr ? *metric : none;
  json.member_or_null("metric", shown.name).member_or_null("unit", shown.unit);
  json.member_or_null("better", direction_name(shown.better));
}

std::string entry_status(const Entry& entry) {
  if (entry.sample == nullptr) return entry.failure();
  return entry.value() ? status::ok : status::partial;
}

void write_entry(JsonWriter& json, const Entry& entry) {
  const Sample none{};
  const Sample& sample = entry.sample != nullptr ? *entry.sample : none;
  const auto if_any = [&](auto summary) {
    return sample.values.empty() ? std::nullopt : std::optional(summary(sample.values));
  };
  json.begin_object().member("value", sample.value).member("stddev", sample.spread).member("mean", if_any(mean));
  json.member("max", if_any(std::ranges::max)).member("runs", sample.values.size());
  json.member("failed", entry.cell != nullptr ? entry.cell->failures().size() : 0);
  if (entry.cell != nullptr && !entry.cell->details().chosen.empty())
    json.member("chosen", entry.cell->details().chosen);
  if (sample.sag < 0) json.member("sag", static_cast<double>(sample.sag));
  if (sample.is_throttled) json.member("throttled", true);
  json.member_or_null("status", entry_status(entry)).name("change");
  if (sample.change != nullptr) {
    write_judgement(json.begin_object(), sample.change->judgement, sample.change->paired);
    json.end_object();
  } else {
    json.null();
  }
  json.end_object();
}

void write_lead(JsonWriter& json, const Table& table, const Lead& lead) {
  if (lead.kind == Lead::Kind::none) {
    json.null();
    return;
  }
  json.begin_object().member("outcome", lead_name(lead.kind)).name("best").begin_list();
  for (const size_t column : lead.columns) json.value(table.columns[column].keys);
  json.end_list().member("lead", lead.margin).member("paired", lead.paired).end_object();
}

void write_table(JsonWriter& json, const Table& table) {
  write_metric(json.new_line().begin_object().member("keys", table.keys), table.metric);
  json.name("columns").begin_list();
  for (const TableColumn& column : table.columns) {
    write_metric(json.begin_object().member("keys", column.keys), column.metric);
    json.end_object();
  }
  json.end_list().name("rows").begin_list();
  for (const TableRow& row : table.rows) {
    json.new_line().begin_object().member("keys", row.keys).name("cells").begin_list();
    for (const Entry& entry : row.entries) write_entry(json, entry);
    write_lead(json.end_list().name("winner"), table, row.lead);
    json.end_object();
  }
  json.end_list().new_line().name("closing");
  if (table.mean_row) {
    json.begin_list();
    for (const MeanRow::Mean& mean : table.mean_row->means) {
      json.begin_object().member("value", mean.value).member("mean", mean.weighted ? "weighted" : "geometric");
      json.member("rows", mean.rows).member("ratio", mean.ratio).end_object();
    }
    json.end_list();
  } else {
    json.null();
  }
  json.end_object();
}

}  // namespace

std::string report_csv(const Report& report) { return ReportCsv(report).take(); }

std::string report_json(const Report& report) {
  JsonWriter json(Audience::everyone);
  json.begin_object().member("format", 1).name("tables").begin_list();
  for (const Table& table : report.tables) write_table(json, table);
  json.end_list().new_line().name("failures").begin_list();
  for (const Run* run : report.failures) write_failure(json, *run);
  const Remarks remarks = remarks_on(report);
  json.end_list().new_line().member("notes", notes_in(remarks)).member("warnings", warnings_in(remarks));
  return json.end_object().take() + '\n';
}

}  // namespace furlong
