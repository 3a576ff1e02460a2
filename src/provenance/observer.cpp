#include "provenance/observer.hpp"

#include "process/digests.hpp"
#include "provenance/images.hpp"

namespace furlong {

Observer::Observer(PathNames names, Keys variables, Contents expected)
    : names_(std::move(names)), variables_(std::move(variables)), expected_(std::move(expected)) {}

UsedFiles Observer::new_cell(const Path& slot, const Command& command, const Strings& ignored) {
  UsedFiles used(names_.in_slot(slot), command, ignored, state_);
  for (const auto& [name, hash] : variables_) used.add_entry(name, {WatchedFile::Kind::variable, hash});
  return used;
}

void Observer::add_images(UsedFiles& used, const Strings& images) {
  for (const std::string& image : images) {
    if (!images_.contains(image)) images_[image] = image_identity(image);
    used.add_image(image, images_[image]);
  }
}

void Observer::check_expected(const Named& named) {
  for (const auto& [file, stamp] : named.files) {
    const auto expected = expected_.find(file);
    if (expected != expected_.end() && !state_.contains(file) && content_digest(file) != expected->second)
      changed_[names_.name_of(file)];
  }
}

void Observer::note_trace(const FileTrace& trace) {
  for (const PathUse& path : trace.paths) {
    if (path.is_write()) {
      expected_.erase(path.place);
      // One cell has made what another looked for, as with a cache that they share.
      const auto relied_on = relied_on_.find(path.place);
      if (relied_on != relied_on_.end() && relied_on->second.kind == WatchedFile::Kind::absent)
        state_.insert(path.place);
    } else if (trace.has_connected && path.has(protocol::use::fresh) && !found_fresh_.insert(path.place).second) {
      state_.insert(path.place);
    }
  }
}

void Observer::blame_servers_for(const WatchedFiles& changes, const PathNames& names) {
  for (const auto& [name, now] : changes) {
    if (const std::string place = real_path(names.path_of(name)); found_fresh_.contains(place)) state_.insert(place);
  }
}

void Observer::rely_on(const WatchedFiles& files, const PathNames& names) {
  for (const auto& [name, file] : files) {
    if (!file.has_content() && file.kind != WatchedFile::Kind::absent) continue;
    const std::string path = names.path_of(name);
    const auto expected = expected_.find(path);
    const WatchedFile& earlier = relied_on_.try_emplace(path, file).first->second;
    if (earlier.digest != file.digest || file.digest == UsedFiles::changed_in_use ||
        (expected != expected_.end() && expected->second != file.digest))
      changed_[name];
  }
}

void Observer::note_changes(const WatchedFiles& changes) { changed_.insert(changes.begin(), changes.end()); }

void Observer::check_all() {
  const Observation all{Observation::Method::observed, std::make_shared<const WatchedFiles>(relied_on_)};
  for (const auto& [path, now] : FileCheck(names_).changes(all, "", {})) {
    if (!state_.contains(real_path(path))) changed_[names_.name_of(path)];
  }
}

void Observer::refuse_changes() {
  if (!changed_.empty()) throw InputChanged(shown_names(std::exchange(changed_, {})));
}

}  // namespace furlong
