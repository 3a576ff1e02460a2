#include "builds/build_inputs.hpp"

#include "model/run.hpp"
#include "provenance/images.hpp"
#include "provenance/variables.hpp"

namespace furlong {
namespace {

/// A compiler's cache, such as ccache's, gives the same products whatever it holds. Its folders bear the standard tag,
/// and lie side by side.
FileTrace without_caches(FileTrace trace, const PathNames& names) {
  std::unordered_map<std::string, std::string> homes;
  const std::function<std::string(const Path&)> home_of = [&](const Path& folder) -> std::string {
    if (!folder.has_relative_path()) return {};
    if (const auto known = homes.find(folder); known != homes.end()) return known->second;
    return homes[folder] =
               path_exists(folder / "CACHEDIR.TAG") ? folder.parent_path().native() : home_of(folder.parent_path());
  };
  const auto cache_of = [&](const PathUse& path) {
    return names.name_of(path.place).starts_with('/') ? home_of(Path(path.place).parent_path()) : "";
  };
  std::set<std::string> written;
  for (const PathUse& path : trace.paths) {
    if (path.is_write()) written.insert(cache_of(path));
  }
  written.erase("");
  if (!written.empty())
    std::erase_if(trace.paths, [&](const PathUse& path) { return written.contains(cache_of(path)); });
  return trace;
}

}  // namespace

BuildInputs::BuildInputs(const PathNames& names, const Command& command)
    : command_(command), used_(names, command, {}, state_) {
  named_.add(command);
}

void BuildInputs::add(const FileTrace* trace) {
  is_whole_ &= trace != nullptr && !trace->has_gaps && !trace->needs_privileges && !trace->has_connected;
  if (trace == nullptr) return;
  used_.add(without_caches(*trace, used_.names()), UsedFiles::Actor::hook);
  used_.add_start_of(command_);
  for (const PathUse& path : trace->paths) {
    wanted_.insert(path.place);
    if (path.is_write() && used_.names().counts(path.place)) written_.insert(path.place);
  }
}

Observation BuildInputs::observation() {
  for (const auto& [name, hash] : hashed_variables(new_id(), used_.names()))
    used_.add_entry(name, {WatchedFile::Kind::variable, hash});
  if (!is_whole_) used_.add_named(named_);
  if (const std::string image = container_of(command_); !image.empty()) named_.images.push_back(image);
  for (const std::string& image : named_.images) used_.add_image(image, image_identity(image));
  if (command_.is_wrapped()) return {Observation::Method::behind_wrapper, used_.files()};
  return {is_whole_ ? Observation::Method::observed : Observation::Method::named, used_.files()};
}

bool BuildInputs::may_have_wanted(const Path& file) const { return !is_whole_ || wanted_.contains(real_path(file)); }

void save_build_inputs(const Path& file, const Observation& inputs) {
  write_file(file, std::to_string(static_cast<int>(inputs.method)) + files_to_text(*inputs.files));
}

Observation load_build_inputs(const Path& file) {
  const std::string text = path_exists(file) ? read_file(file, size_t{1} << 30U) : "";
  if (text.empty()) return {};
  return {static_cast<Observation::Method>(text[0] - '0'),
          std::make_shared<const WatchedFiles>(files_from_text(text.substr(1)))};
}

}  // namespace furlong
