#include "report/export.hpp"

#include <set>

#include "base/unicode.hpp"

namespace furlong {
namespace {

/// In Go's format blanks end a name, and slashes part its keys. Escapes keep unlike names apart.
std::string go_word(std::string_view text, std::string_view also_escaped = "") {
  std::string word;
  for (const char c : valid_utf8(redacted(text))) {
    const auto byte = static_cast<unsigned char>(c);
    word += byte <= ' ' || c == '%' || is_one_of(c, also_escaped) ? fmt::format("%{:02X}", byte) : std::string(1, c);
  }
  for (const std::string_view space : {"\u0085", "\u00A0", "\u2009", "\u202F", "\u3000"}) {
    word = replace_all(word, space, "%20");
  }
  return word;
}

std::string go_name(const Run& run, const Keys& output_keys) {
  std::string name = "Benchmark" + go_word(run.benchmark, "/");
  if (char& first = name[std::string_view("Benchmark").size()]; first >= 'a' && first <= 'z') {
    first = static_cast<char>(first - 'a' + 'A');
  }
  for (const auto& [key, value] : run.cell.with(output_keys)) {
    name += '/' + go_word(key, "/=") + '=' + go_word(value, "/");
  }
  // A closing "-8" would be taken for the number of processors.
  const size_t dash = name.find_last_not_of("0123456789");
  return name[dash] == '-' && dash + 1 < name.size() ? name.replace(dash, 1, "%2D") : name;
}

/// The unit is also the metric's name there.
std::pair<double, std::string> go_value(const Measurement& measurement, double value) {
  if (measurement.metric == wall_time) return {convert(value, measurement.unit, "ns").value_or(value), "ns/op"};
  const std::string name = go_word(measurement.metric);
  if (const auto seconds = measurement.unit.empty() ? std::nullopt : convert(value, measurement.unit, "s")) {
    return {*seconds, name + "-sec"};
  }
  return {value, measurement.unit.empty() ? name : name + '-' + go_word(measurement.unit)};
}

}  // namespace

void write_failure(JsonWriter& json, const Run& run) {
  json.new_line().begin_object().member("id", run.id).member("benchmark", run.benchmark).member("cell", run.cell);
  json.member("status", run.status).member_or_null("evidence", run.evidence).end_object();
}

void write_measurements(JsonWriter& json, const Run& run) {
  json.name("measurements").begin_list();
  for (const Measurement& m : run.measurements) {
    json.begin_object().member("metric", m.metric).member("keys", m.keys).member("value", m.value);
    json.member_or_null("unit", m.unit).member("stddev", m.stddev).member("n", m.n).member("facts", m.facts);
    json.member("sag", m.sag).end_object();
  }
  json.end_list();
}

void write_judgement(JsonWriter& json, const Judgement& judgement, bool paired, bool always) {
  json.member("rounds", judgement.rounds).member("ratio", judgement.ratio).member("low", judgement.low);
  json.member("high", judgement.high);
  json.member_or_null("verdict", paired || always ? verdict_name(judgement.verdict) : "");
  json.member_or_null("likely", judgement.likely == Verdict::inconclusive ? "" : verdict_name(judgement.likely));
  json.member("difference", judgement.difference).member("paired", paired);
  json.member_or_null("basis", always && !paired ? "spreads" : basis_name(judgement.basis));
  if (judgement.range) json.member("range", std::vector{judgement.range->first, judgement.range->second});
  if (judgement.stalls) {
    json.name("stalls").begin_object().member("variant", judgement.stalls->variant);
    json.member("baseline", judgement.stalls->baseline).end_object();
  }
}

void export_json(const ExportSource& source, const Sink& sink) {
  JsonWriter json(Audience::everyone);
  json.begin_object().member("format", 1).name("runs").begin_list();
  source.runs([&](const Run& run) {
    json.new_line().begin_object().member("id", run.id).member("benchmark", run.benchmark).member("cell", run.cell);
    json.member("round", run.round).member("status", run.status).member("exit_code", run.ending.exit_code);
    json.member("signal", run.ending.signal).member_or_null("evidence", run.evidence).member_or_null("host", run.host);
    json.member("attempt", run.attempt).member("current", run.state.current);
    json.member_or_null("round_id", run.state.paired ? run.round_id : "").member("started", iso_time(run.started_ms));
    json.member_or_null("commit", run.commit).member_or_null("command", source.command(run.fingerprint));
    json.member_or_null("machine", run.machine).member_or_null("logs", run.logs.folder);
    json.member_or_null("source", run.imported_path()).member_or_null("invocation", run.invocation);
    json.member_or_null("kept_despite", run.kept_despite).member_or_null("throttled", run.throttled);
    write_measurements(json, run);
    sink(json.end_object().take());
  });
  json.end_list().new_line().name("machines").begin_object();
  for (const auto& [id, facts] : source.machines) json.member(id, facts);
  json.end_object().name("invocations").begin_list();
  for (const Invocation& invocation : source.invocations) {
    json.new_line().begin_object().member("id", invocation.id).member("started", iso_time(invocation.started_ms));
    json.member_or_null("commit", invocation.commit).member("dirty", invocation.dirty).end_object();
  }
  sink(json.end_list().end_object().take() + '\n');
}

void export_csv(const ExportSource& source, const Sink& sink) {
  Strings keys;
  Strings output_keys;
  source.runs([&](const Run& run) {
    for (const auto& [name, value] : run.cell) add_once(keys, name);
    for (const Measurement& measurement : run.measurements) {
      for (const auto& [name, value] : measurement.keys) add_once(output_keys, name);
    }
  });
  for (const std::string& key : output_keys) add_once(keys, key);

  const Strings own{"round",     "status", "metric", "value",   "unit",     "stddev", "n",
                    "exit_code", "signal", "host",   "current", "evidence", "id"};
  // Keys of these names had their columns before, and must keep them.
  const auto later = [&](const std::string& name) { return contains(keys, name) ? "run." + name : name; };
  CsvWriter csv;
  csv.text(benchmark_key);
  for (const std::string& key : keys) csv.text(contains(own, key) ? "key." + key : key);
  csv.texts(own).text(later("commit")).text(later("started"));
  sink(csv.text(later("sag")).text(later("throttled")).end_row().take());
  const std::vector<Measurement> none(1);
  source.runs([&](const Run& run) {
    const std::vector<Measurement>& rows = run.measurements.empty() ? none : run.measurements;
    for (const Measurement& m : rows) {
      csv.text(run.benchmark);
      for (const std::string& key : keys) csv.text(run.cell.get(key, m.keys.get(key)));
      csv.number(run.round).text(run.status).text(m.metric).number(m.value).text(m.unit).number(m.stddev).number(m.n);
      csv.number(run.ending.exit_code).number(run.ending.signal).text(run.host);
      csv.text(run.state.current ? "true" : "false").text(run.evidence).text(run.id).text(run.commit);
      csv.text(iso_time(run.started_ms)).number(m.sag).text(run.throttled).end_row();
    }
    sink(csv.take());
  });
}

void export_gobench(const ExportSource& source, const Sink& sink) {
  std::set<std::string> described;
  source.runs([&](const Run& run) {
    if (!run.usable()) return;
    const auto definition = std::ranges::find(source.benchmarks, run.benchmark, &BenchmarkInfo::name);
    std::vector<std::pair<std::string, std::string>> lines;
    for (const Measurement& measurement : run.measurements) {
      if (!measurement.value) continue;
      const auto [value, unit] = go_value(measurement, *measurement.value);
      if (definition != source.benchmarks.end() && described.insert(unit).second) {
        const Metric metric = definition->metrics.describe(measurement);
        if (metric.better != Better::neither) {
          sink(fmt::format("Unit {} better={}{}\n", unit, metric.better == Better::lower ? "lower" : "higher",
                           metric.exact ? " assume=exact" : ""));
        }
      }
      const std::string name = go_name(run, measurement.keys);
      if (lines.empty() || lines.back().first != name) lines.emplace_back(name, "");
      lines.back().second += fmt::format("\t{} {}", value, unit);
    }
    for (const auto& [name, values] : lines) sink(fmt::format("{}\t1{}\n", name, values));
  });
}

}  // namespace furlong
