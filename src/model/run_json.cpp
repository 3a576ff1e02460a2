#include "model/run_json.hpp"

#include "base/unicode.hpp"
#include "model/metric.hpp"
#include "model/run_record.hpp"

namespace furlong {
namespace {

/// Starts a text that is no UTF-8, and whose bytes follow in hexadecimal.
constexpr char hex_mark = '\1';

void change_texts(Json& value, void (*change)(std::string&)) {
  if (value.is_string()) change(value.get_ref<std::string&>());
  if (!value.is_structured()) return;
  for (Json& item : value) change_texts(item, change);
}

void encode_bytes(std::string& text) {
  if (!text.starts_with(hex_mark) && valid_utf8(text) == text) return;
  std::string hex(1, hex_mark);
  for (const char byte : text) hex += fmt::format("{:02x}", static_cast<unsigned char>(byte));
  text = std::move(hex);
}

void decode_bytes(std::string& text) {
  if (!text.starts_with(hex_mark)) return;
  std::string bytes;
  for (size_t i = 1; i + 1 < text.size(); i += 2) bytes += static_cast<char>(std::stoi(text.substr(i, 2), nullptr, 16));
  text = std::move(bytes);
}

/// The one list of a run's fields, for writing and for reading.
template <typename MaybeConstRun, typename Visit>
void for_each_field(MaybeConstRun& run, const Visit& field) {
  field("id", run.id);
  field("benchmark", run.benchmark);
  field("cell", run.cell);
  field("fingerprint", run.fingerprint);
  field("commit", run.commit);
  field("invocation", run.invocation);
  field("purpose", run.purpose);
  field("round_id", run.round_id);
  field("shuffle_id", run.shuffle_id);
  field("round", run.round);
  field("attempt", run.attempt);
  field("started_ms", run.started_ms);
  field("seconds_spent", run.seconds_spent);
  field("host", run.host);
  field("machine", run.machine);
  field("ending", run.ending.status);
  field("ending_note", run.ending.note);
  field("exit_code", run.ending.exit_code);
  field("signal", run.ending.signal);
  field("logs", run.logs.folder);
  field("log_files", run.logs.files);
  field("other_load", run.load.other_cores);
  field("swapped", run.load.swapped_pages);
  field("logs_cut", run.logs.cut);
  field("observation", run.observation);
  field("status", run.status);
  field("evidence", run.evidence);
  field("reading", run.readers_digest);
  field("promoted", run.promoted);
  field("measurements", run.measurements);
  field("is_paired", run.state.paired);
  field("to_repeat", run.state.to_repeat);
}

template <typename MaybeConstMeasurement, typename Visit>
void for_each_field_of_measurement(MaybeConstMeasurement& measurement, const Visit& field) {
  field("metric", measurement.metric);
  field("keys", measurement.keys);
  field("value", measurement.value);
  field("unit", measurement.unit);
  field("stddev", measurement.stddev);
  field("n", measurement.n);
  field("facts", measurement.facts);
  field("source", measurement.source);
}

/// Empty fields are left out, since a record is written between every two runs.
auto writer_to(Json& out) {
  return [&](const char* name, const auto& value) {
    if constexpr (requires { value.empty(); }) {
      if (value.empty()) return;
    } else if constexpr (requires { value.has_value(); }) {
      if (!value) return;
    }
    out[name] = value;
  };
}

auto reader_from(const Json& in) {
  return [&](const char* name, auto& value) { value = in.value(name, value); };
}

/// Records of format 1 had neither purposes nor sources. The migration of the database fills them in likewise.
void complete_format_1(Run& run) {
  if (run.round == 0) run.purpose = Purpose::warm_up;
  const Strings own{wall_time, user_time, system_time, peak_rss};
  for (Measurement& measurement : run.measurements) {
    if (contains(own, measurement.metric) && measurement.keys.empty()) measurement.source = Source::process;
  }
}

}  // namespace

void to_json(Json& out, const Measurement& measurement) { for_each_field_of_measurement(measurement, writer_to(out)); }

void from_json(const Json& in, Measurement& measurement) {
  for_each_field_of_measurement(measurement, reader_from(in));
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Round, id, seed, members)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RunRecord, run, round, replaced, machine)

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(WatchedFile, kind, digest)
using WatchedList = std::vector<std::pair<std::string, WatchedFile>>;

void to_json(Json& out, const Observation& observation) {
  out = {{"method", observation.method}, {"used_own_revision", observation.used_own_revision}};
  // As a list, since only values may hold any bytes.
  if (observation.files) out["files"] = WatchedList(observation.files->begin(), observation.files->end());
}

void from_json(const Json& in, Observation& observation) {
  observation = {in.at("method"), nullptr, in.at("used_own_revision")};
  if (!in.contains("files")) return;
  const auto entries = in.at("files").get<WatchedList>();
  observation.files = std::make_shared<const WatchedFiles>(entries.begin(), entries.end());
}

void to_json(Json& out, const Keys& keys) {
  Json& entries = out["entries"];
  entries = Json::array();
  for (const auto& [name, value] : keys) entries.push_back({{"name", name}, {"value", value}});
}

void from_json(const Json& in, Keys& keys) {
  keys = {};
  if (in.contains("entries") && in.at("entries").is_array()) {
    for (const Json& entry : in.at("entries")) keys.set(entry.at("name").get<std::string>(), entry.at("value"));
    return;
  }
  for (const auto& member : in.items()) keys.set(member.key(), member.value());  // as in a note of format 1
}

void to_json(Json& out, const Run& run) { for_each_field(run, writer_to(out)); }

void from_json(const Json& in, Run& run) {
  for_each_field(run, reader_from(in));
  if (!in.contains("purpose")) complete_format_1(run);
}

std::string dump_any_bytes(Json value) {
  change_texts(value, encode_bytes);
  return value.dump();
}

Json parse_any_bytes(std::string_view text) {
  Json value = Json::parse(text, nullptr, false);
  if (value.is_discarded()) fail("stored JSON is damaged: {}", shorten(printable(text), 80));
  change_texts(value, decode_bytes);
  return value;
}

std::string record_to_text(const RunRecord& record) { return dump_any_bytes(record); }

RunRecord record_from_text(std::string_view text) { return parse_any_bytes(text).get<RunRecord>(); }

std::string note_to_text(const RunNote& note) {
  Json json = note.run;
  json["boot_id"] = note.boot_id;
  return dump_any_bytes(std::move(json)) + '\n';
}

std::optional<RunNote> note_from_text(std::string_view text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  if (!Json::accept(line)) return std::nullopt;
  const Json json = parse_any_bytes(line);
  if (!json.contains("boot_id")) return std::nullopt;
  return RunNote{json.get<Run>(), json.at("boot_id")};
}

}  // namespace furlong
