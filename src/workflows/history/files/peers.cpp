#include "workflows/history/files/peers.hpp"

namespace furlong {

ImportedHistory import_history(const Path& path, const ColumnChoices& choices) {
  if (!path_exists(path)) fail("cannot import {}: there is no such file or folder", path.string());
  const Path action_data = is_folder(path) ? path / "data.js" : path;
  const std::string extension = lower(action_data.extension().string());
  const bool is_of_action = path_exists(action_data) && (extension == ".js" || extension == ".json");
  if (!is_of_action && !is_folder(path)) return import_history_csv(path, choices);
  if (!choices.empty())
    fail("--key, --ignore and --better are for CSV, which {} is not; import it without them", short_path(path));
  return is_of_action ? import_benchmark_action(action_data) : import_asv(path);
}

}  // namespace furlong
