#include "extract/reread.hpp"

#include "extract/log/run_files.hpp"

namespace furlong {

bool reread(const Path& results, Run& run, const ReaderConfig& reader_config, Keys placeholders, const Path& base) {
  const Path folder = results / (run.logs.folder.empty() ? "logs/-" : run.logs.folder);
  if (std::ssize(list_files(folder)) < run.logs.files) return false;
  placeholders.set("round", std::to_string(run.round));
  const RunFiles files(reader_config, std::move(placeholders), base, folder);
  // An adopted run has one log, which every reader reads.
  const Output adopted{{Log(Path(run.adopted_from).filename(), folder / run_file::standard_output)}};
  read_output(run, reader_config, run.adopted_from.empty() ? files.output() : adopted);
  return true;
}

}  // namespace furlong
