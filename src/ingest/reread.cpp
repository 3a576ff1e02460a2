#include "ingest/reread.hpp"

#include "extract/log/run_files.hpp"

namespace furlong {

Output adopted_output(const Run& run, const Path& results) {
  return {{Log(Path(run.adopted_from).filename(), results / run.logs.folder / run_file::standard_output)}};
}

bool reread(StoreWriter& store, Run& run, const ReaderConfig& reader_config, Keys placeholders, const Path& base) {
  const Path folder = store.folder() / (run.logs.folder.empty() ? "logs/-" : run.logs.folder);
  if (std::ssize(list_files(folder)) < run.logs.files) return false;
  placeholders.set("round", std::to_string(run.round));
  const RunFiles files(reader_config, std::move(placeholders), base, folder);
  read_output(run, reader_config, run.adopted_from.empty() ? files.output() : adopted_output(run, store.folder()));
  store.update(run);
  return true;
}

}  // namespace furlong
