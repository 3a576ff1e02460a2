#pragma once

// Reports and verdicts in the form that the flags ask for. Several commands end with one.

#include "analysis/table.hpp"
#include "cli/report_flags.hpp"
#include "gate/gate.hpp"

namespace furlong {

/// Prints the report that the flags, and the stored defaults for them, ask for.
/// `given` is the selection on the command line, already checked.
void print_report(const Store& store, const Arguments& arguments, const Selection& given);
void write_pictures(const Analysis& analysis, const Selection& selection, const Path& folder,
                    const GateOptions& options, const ReportRequest* request = nullptr);

/// `--format`, `--strict` and `--unpaired`.
Options gate_options();
void print_gate(const Gate& gate, const Arguments& arguments);
/// Prints the verdicts in the `--format`, and returns the exit status. Fails if there is nothing to judge.
/// `slow_work` is done in either case, and the verdicts do not wait for it.
int print_gate(
    const Analysis& analysis, const Selection& selection, const Arguments& arguments, const GateOptions& options,
    const std::function<void()>& slow_work = [] {});

}  // namespace furlong
