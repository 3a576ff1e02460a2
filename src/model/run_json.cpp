#include "model/run_json.hpp"

#include "base/unicode.hpp"
#include "model/run_fields.hpp"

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

template <typename MaybeConstRun, typename Visit>
void for_each_field_of_record(MaybeConstRun& run, const Visit& field) {
  for_each_field(run, field);
  field("benchmark", run.benchmark);
  field("cell", run.cell);
  field("round_id", run.round_id);
  field("observation", run.observation);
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
  field("sag", measurement.sag);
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

}  // namespace

void to_json(Json& out, const Measurement& measurement) { for_each_field_of_measurement(measurement, writer_to(out)); }

void from_json(const Json& in, Measurement& measurement) {
  for_each_field_of_measurement(measurement, reader_from(in));
}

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
  for (const Json& entry : in.at("entries")) keys.set(entry.at("name").get<std::string>(), entry.at("value"));
}

void to_json(Json& out, const Run& run) { for_each_field_of_record(run, writer_to(out)); }

void from_json(const Json& in, Run& run) { for_each_field_of_record(run, reader_from(in)); }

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

}  // namespace furlong
