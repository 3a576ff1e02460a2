#include "report/export.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/results_flags.hpp"

namespace furlong {
namespace {

ExitStatus export_runs(const Arguments& arguments) {
  const Store store(collected_results(arguments));
  const Selection selection = selection_of(arguments, store);
  const ExportSource source{[&](const std::function<void(const Run&)>& visit) {
                              store.for_each_run(arguments.has("all") ? Runs::all : Runs::current, [&](Run& run) {
                                if (selection.narrow(run)) visit(run);
                              });
                            },
                            [&](const std::string& fingerprint) { return store.command(fingerprint); },
                            store.machines(), store.definitions(), store.invocations()};
  const std::string format = arguments.text("format", "json");
  const auto write = [](std::string_view text) { print(text); };
  if (format == "json") {
    export_json(source, write);
  } else if (format == "csv") {
    export_csv(source, write);
  } else {
    export_gobench(source, write);
  }
  return ExitStatus::fine;
}

}  // namespace

Subcommand export_command() {
  return {"export",
          "[DIR]",
          "Print every run and measurement",
          "DIR defaults to furlong.results. Numbers keep every digit.",
          Options{{"format", "json|csv|gobench", "The form of the export; benchstat reads gobench (default json)"},
                  {"all", "", "Add the out-of-date, interrupted and retried runs"}} +
              results_options(),
          {"furlong export --format csv", "furlong export sweep.results --only metric=throughput --all"},
          export_runs};
}

}  // namespace furlong
