#include "store/run_record.hpp"

namespace furlong {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Round, id, seed, members)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(RunRecord, run, round, replaced, machine, only_amends,
                                                has_files_of_last)

std::string record_to_text(const RunRecord& record) { return dump_any_bytes(record); }

RunRecord record_from_text(std::string_view text) {
  Json json = parse_any_bytes(text);
  migrate_record(json.at("run"));
  return json.get<RunRecord>();
}

std::string note_to_text(const RunNote& note) {
  Json json = note.run;
  json["boot_id"] = note.boot_id;
  return dump_any_bytes(std::move(json)) + '\n';
}

std::optional<RunNote> note_from_text(std::string_view text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  if (!Json::accept(line)) return std::nullopt;
  Json json = parse_any_bytes(line);
  if (!json.contains("boot_id")) return std::nullopt;
  migrate_record(json);
  return RunNote{json.get<Run>(), json.at("boot_id")};
}

}  // namespace furlong
