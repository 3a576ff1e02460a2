#pragma once

// Reports and verdicts in the form that the flags ask for. Several commands end with one.

#include "cli/arguments.hpp"
#include "gate/gate.hpp"
#include "workflows/report/stored_report.hpp"

namespace furlong {

/// Prints the report that the flags, and the stored defaults for them, ask for.
/// `given` is the selection on the command line, already checked. Returns what kept it from printing tables.
Remarks print_report(const Store& store, const Arguments& arguments, const Selection& given);
/// Tells and returns why tables would show one program's values under the names of several revisions, if they would.
Remarks tell_objections_to_tables(const Store& store, const StoredReport& stored);
void write_pictures(const Analysis& analysis, const Gate& gate, const ReportRequest& request, const Path& folder);

/// `--format`, `--strict` and `--unpaired`.
Options gate_options();
GateOptions gate_options_of(const Arguments& arguments);
/// Reviewers read the comment and not the log, so an error must not leave it empty.
ExitStatus with_errors_in_comment(const Arguments& arguments, const std::function<ExitStatus()>& work);
void print_gate(const Gate& gate, const Arguments& arguments);
/// Prints the verdicts in the `--format`, or why there are none. They do not wait for the `slow_work`. `explain` adds
/// the gate's explanations: a format that can be continued gives its verdict before that, and any gives it if that is
/// interrupted.
ExitStatus print_gate(
    const Gate& gate, const Analysis& analysis, const Selection& selection, const Arguments& arguments,
    const std::function<void()>& slow_work = [] {}, const std::function<void()>& explain = nullptr);

/// The flags of `report`. A campaign's setting `report` gives their defaults.
Options report_options();
Options against_option();

/// With the stored defaults of the campaign. Without terms in `given`, the selection is one of those.
ReportRequest report_request(const Store& store, const Arguments& arguments, const Selection& given);
void warn_about(const StoredReport& stored);

}  // namespace furlong
