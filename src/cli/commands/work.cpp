#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "process/interrupt.hpp"
#include "runner/slurm/batch.hpp"

namespace furlong {
namespace {

ExitStatus work(const Arguments& arguments) {
  catch_interrupts();
  const auto task = static_cast<size_t>(Node::of_text(arguments.operands[1], Place::named("TASK")).count());
  work_on_task(SlurmBatch(absolute_path(arguments.operands[0])), task,
               [](const std::string& text) { tell_warning(text); });
  return ExitStatus::fine;
}

}  // namespace

Subcommand work_command() {
  return {"work",
          "BATCH TASK",
          "Play one task on a compute node",
          "The jobs of --on slurm call this. It is no part of the interface.",
          {},
          {"furlong work furlong.results/slurm/ID 0"},
          work};
}

}  // namespace furlong
