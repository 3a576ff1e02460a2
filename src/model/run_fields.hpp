#pragma once

#include "model/run.hpp"

namespace furlong {

/// The one list of a run's plain fields. Each has one name, as a column of the database and in a record.
template <typename MaybeConstRun, typename Visit>
void for_each_field(MaybeConstRun& run, const Visit& field) {
  field("id", run.id);
  field("fingerprint", run.fingerprint);
  field("git_commit", run.commit);
  field("invocation", run.invocation);
  field("purpose", run.purpose);
  field("round", run.round);
  field("attempt", run.attempt);
  field("shuffle_id", run.shuffle_id);
  field("is_final", run.is_final);
  field("started_ms", run.started_ms);
  field("log_states_date", run.log_states_date);
  field("seconds_spent", run.seconds_spent);
  field("host", run.host);
  field("machine", run.machine);
  field("ending", run.ending.status);
  field("ending_note", run.ending.note);
  field("lost_its_wrapper", run.ending.lost_its_wrapper);
  field("exit_code", run.ending.exit_code);
  field("signal", run.ending.signal);
  field("logs", run.logs.folder);
  field("log_files", run.logs.files);
  field("logs_cut", run.logs.cut);
  field("printed", run.printed.digest);
  field("printed_in", run.printed.checkout);
  field("printed_before", run.printed.repeats);
  field("other_load", run.load.other_cores);
  field("swapped", run.load.swapped_pages);
  field("looks", run.looks.all);
  field("idle_looks", run.looks.idle);
  field("parallel_looks", run.looks.parallel);
  field("warm_up_failure", run.warm_up_failure);
  field("throttled", run.throttled);
  field("conduct", run.conduct);
  field("kept_despite", run.kept_despite);
  field("status", run.status);
  field("evidence", run.evidence);
  field("warnings", run.warnings);
  field("reading", run.readers_digest);
  field("promoted", run.promoted);
}

inline Strings columns_of_fields() {
  Strings names;
  const Run any;
  for_each_field(any, [&](const char* name, const auto& /*value*/) { names.emplace_back(name); });
  return names;
}

}  // namespace furlong
