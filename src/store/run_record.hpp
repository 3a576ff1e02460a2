#pragma once

#include "model/run_json.hpp"

namespace furlong {

/// A run outside the database, with all that storing it takes: in a journal, in a file from a compute node, or as the
/// note of the run in hand. A later furlong may be the one that reads it, so a change of its fields needs a migration.
struct RunRecord {
  Run run;
  std::optional<Round> round{};
  Strings replaced{};
  Keys machine{};
  bool only_amends = false;        ///< The run has only the id of an earlier one, and its files.
  bool has_files_of_last = false;  ///< In a journal: they are left out, as the cell's last run there has the same.
};

/// On one line.
std::string record_to_text(const RunRecord& record);
RunRecord record_from_text(std::string_view text);

/// A run that has begun, and the boot of the machine in which it did.
struct RunNote {
  Run run;
  std::string boot_id;
};

std::string note_to_text(const RunNote& note);
/// Absent if the text is cut off. What follows the note is passed over.
std::optional<RunNote> note_from_text(std::string_view text);

/// Does for a run outside the database what the `schema_steps` do for those in it. Jobs of an older furlong may go on
/// writing such runs after the database was migrated, so each is converted when it is read.
void migrate_record(Json& run);

}  // namespace furlong
