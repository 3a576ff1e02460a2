#include "pictures/page_entries.hpp"

#include "base/averages.hpp"
#include "report/tables.hpp"

namespace furlong {

size_t Numbering::of(const std::string& text) {
  const auto [entry, is_new] = numbers_.try_emplace(text, texts_.size());
  if (is_new) texts_.push_back(&entry->first);
  return entry->second;
}

void Numbering::write(JsonWriter& json) const {
  json.begin_list();
  for (const std::string* text : texts_) json.raw(*text);
  json.end_list();
}

void write_page_metric(JsonWriter& json, const Metric& metric, const std::vector<double>& values) {
  const Scale scale(metric.unit, values.empty() ? values : std::vector{median(values)});
  json.begin_object().member("name", metric.name).member("title", metric_title(metric));
  json.member("better", direction_name(metric.better));
  json.member("factor", convert(1, metric.unit, scale.suffix()).value_or(1)).member("suffix", scale.suffix());
  json.end_object();
}

namespace {

/// What the page needs to tell how the sample stands against another.
std::string rule_of(const Sample& sample) {
  const Metric& metric = *sample.metric;
  JsonWriter json(Audience::everyone);
  json.begin_object()
      .member("name", metric.name)
      .member("unit", metric.unit)
      .member("better", direction_name(metric.better));
  json.member("threshold", metric.threshold).member("ownThreshold", sample.threshold());
  json.member("hasKnownNoise", sample.has_known_noise()).member("hasTimedOut", sample.cell->has_timed_out());
  json.member("sag", static_cast<double>(sample.sag)).member("isThrottled", sample.is_throttled);
  return json.end_object().take();
}

/// What furlong measured of the machine and the service, with where it was read.
Keys resources_of(const CellSummary& cell) {
  Keys texts;
  for (const Sample& sample : cell.samples) {
    const OwnMetric* own = sample.metric->own;
    if (own == nullptr || own->kind == OwnMetric::Kind::of_command || !sample.value) continue;
    const std::string sensor = sample.facts.has("sensor") ? fmt::format(" ({})", sample.facts.get("sensor")) : "";
    texts.set(sample.metric->name, with_unit(*sample.value, sample.metric->unit) + sensor);
  }
  return texts;
}

}  // namespace

PageEntries::PageEntries(const Report& report) : report_(report) {
  for (const CellSummary* cell : report.cells) cells_.try_emplace(cell, cells_.size());
}

std::optional<size_t> PageEntries::number_of(const Sample* sample) const {
  const auto found = of_samples_.find(sample);
  return found == of_samples_.end() ? std::nullopt : std::optional(found->second);
}

std::optional<size_t> PageEntries::number_of(const Table& table, const TableRow& row, size_t column) {
  const Entry& entry = row.entries[column];
  if (entry.cell == nullptr) return std::nullopt;
  if (const std::optional<size_t> known = number_of(entry.sample)) return known;
  const Keys placed =
      entry.sample != nullptr ? entry.sample->keys() : table.keys.with(row.keys).with(table.columns[column].keys);
  Keys output = placed.without(entry.cell->keys().names());
  const size_t number = entry.sample != nullptr
                            ? of_samples_.try_emplace(entry.sample, size()).first->second
                            : of_failures_.try_emplace({entry.cell, output.identity()}, size()).first->second;
  if (number == size()) entries_.push_back({entry, std::move(output), entry_text(entry, row_scales(row)[column])});
  return number;
}

/// Those that tell some results apart, and are no number that each run measures anew.
Strings PageEntries::facts_to_offer() const {
  constexpr size_t most_values = 60;
  Strings names;
  std::map<std::string, std::set<std::string>> values;
  for (const Shown& shown : entries_) {
    if (shown.entry.sample == nullptr) continue;
    for (const auto& [name, value] : shown.entry.sample->description().without(shown.entry.sample->keys().names())) {
      if (has_text(name, without_infix) || name.starts_with("log.") || name.starts_with(input_unit_fact) ||
          value.empty())
        continue;
      if (values[name].empty()) names.push_back(name);
      if (values[name].size() <= most_values) values[name].insert(value);
    }
  }
  const Strings keys = report_.analysis->axes();
  std::erase_if(names, [&](const std::string& name) {
    return values[name].size() < 2 || values[name].size() > most_values || contains(keys, name);
  });
  return names;
}

const PageEntries::ValuesByRun& PageEntries::values_by_run(const Sample& sample) {
  const std::vector<Run>& runs = sample.cell->details().whole_runs;
  const auto [entry, is_new] = rows_of_cells_.try_emplace(sample.cell);
  const auto row = [&, &rows = entry->second](const std::string& metric, const Keys& keys) -> ValuesByRun& {
    return rows.try_emplace(series_identity(metric, keys), runs.size()).first->second;
  };
  for (size_t index = 0; is_new && index < runs.size(); ++index) {
    if (!runs[index].usable()) continue;
    for (const Measurement& each : runs[index].measurements) {
      std::optional<double>& value = row(each.metric, each.keys)[index];
      if (!value) value = each.value;
    }
  }
  return row(sample.metric->name, sample.output_keys);
}

void PageEntries::write_entry(JsonWriter& json, const Shown& shown, const Strings& facts) {
  const Sample* sample = shown.entry.sample;
  const Keys described =
      sample != nullptr ? sample->description() : shown.entry.cell->definition->fields_of(shown.entry.cell->axes);
  json.new_line().begin_list().value(cells_.at(shown.entry.cell));
  json.value(key_sets_.of(to_json(shown.output, Audience::everyone)));
  json.value(key_sets_.of(to_json(described.only(facts), Audience::everyone))).value(shown.text.front().text);
  json.value(shown.entry.value() ? std::optional(sample->typical()) : std::nullopt);
  Strings remarks;  // the change and the verdict follow the page's own baseline
  for (const Phrase& phrase : std::span(shown.text).subspan(1)) {
    if (phrase.tone == Tone::faint || phrase.tone == Tone::warning) remarks.push_back(phrase.text);
  }
  json.value(sample != nullptr ? sample->spread : std::nullopt).value(join(remarks, "\n"));
  json.value(shown.entry.value() ? std::optional(rules_.of(rule_of(*sample))) : std::nullopt);
  if (sample != nullptr && sample->cell->runs.size() > 1) {
    const Scale scale(sample->metric->unit, sample->values);
    json.begin_list();
    for (const std::optional<double>& value : values_by_run(*sample)) json.value(value ? scale.text(*value) : "");
    json.end_list();
  }
  json.end_list();
}

void PageEntries::write_cells(JsonWriter& json) {
  Numbering rounds;
  json.name("cells").begin_list();
  for (const CellSummary* cell : report_.cells) {
    json.new_line().begin_object().member("keys", cell->keys()).member("command", cell->details().command);
    json.member("hasValues", cell->shown > 0).member("hasFailed", !cell->failures().empty());
    if (!cell->failures().empty()) json.member("fields", cell->definition->fields_of(cell->axes));
    if (!cell->details().chosen.empty()) json.member("chosen", cell->details().chosen);
    if (const Keys used = resources_of(*cell); !used.empty()) json.member("resources", used);
    json.name("runs").begin_list();
    for (const Run& run : cell->details().whole_runs) {
      json.begin_list().value(run.round).value(run.is_paired() ? rounds.of(run.round_id) + 1 : 0).value(run.status);
      json.value(iso_time(run.started_ms)).value(run.machine.substr(0, 8));
      if (!run.evidence.empty() || !run.imported_path().empty())
        json.value(run.evidence).value(Path(run.imported_path()).filename().string());
      json.end_list();
    }
    json.end_list().end_object();
  }
  json.end_list().name("machines").begin_object();
  for (const auto& [id, facts] : report_.analysis->results().machines) json.member(id.substr(0, 8), facts);
  json.end_object();
}

/// The values of each in order, so that the page can offer "up to" for sizes without reading units itself.
void PageEntries::write_facts(JsonWriter& json, const Strings& facts) const {
  std::map<std::string, std::set<std::pair<std::optional<double>, std::string>>> values;
  for (const Shown& shown : entries_) {
    if (shown.entry.sample == nullptr || facts.empty()) continue;
    for (const auto& [name, value] : shown.entry.sample->description().only(facts)) {
      if (!value.empty()) values[name].emplace(key_number(value), value);
    }
  }
  json.name("facts").begin_list();
  for (const std::string& name : facts) {
    json.begin_object().member("key", name);
    json.member("isSize", values[name].size() > 4 && values[name].begin()->first.has_value());
    json.name("values").begin_list();
    for (const auto& [number, value] : values[name]) json.value(value);
    json.end_list().end_object();
  }
  json.end_list();
}

/// Whatever has a direction, judged or not, for setting two metrics against each other.
void PageEntries::write_measures(JsonWriter& json) const {
  constexpr size_t most_measures = 40;
  Sets<const Sample*> sets;
  std::vector<std::vector<const Sample*>>& measures = sets.all;
  for (const CellSummary* cell : report_.cells) {
    for (const Sample& sample : cell->samples) {
      const Metric& metric = *sample.metric;
      const bool is_wanted = of_samples_.contains(&sample) ||
                             contains(Strings{peak_rss, service_peak_rss, peak_gpu_memory, gpu_energy}, metric.name);
      if (!sample.value || metric.better == Better::neither || !is_wanted) continue;
      sets.add(metric_title(metric) + sample.output_keys.identity(), &sample);
    }
  }
  // Where there are many tests, the metrics of the whole run must not be the ones that are cut.
  if (measures.size() > most_measures)
    std::ranges::stable_partition(measures, [](const auto& each) { return each.front()->output_keys.empty(); });
  measures.resize(std::min(measures.size(), most_measures));
  json.name("measures").begin_list();
  for (const std::vector<const Sample*>& samples : measures) {
    std::vector<double> values;
    json.new_line().begin_object().member("keys", samples.front()->output_keys).name("values").begin_list();
    for (const Sample* sample : samples)
      json.begin_list().value(cells_.at(sample->cell)).value(values.emplace_back(sample->typical())).end_list();
    write_page_metric(json.end_list().name("metric"), *samples.front()->metric, values);
    json.end_object();
  }
  json.end_list();
}

void PageEntries::write(JsonWriter& json) {
  const Strings facts = facts_to_offer();
  json.name("entries").begin_list();
  for (const Shown& shown : entries_) write_entry(json, shown, facts);
  key_sets_.write(json.end_list().name("keySets"));
  rules_.write(json.name("rules"));
  write_cells(json);
  write_facts(json, facts);
  write_measures(json);
}

}  // namespace furlong
