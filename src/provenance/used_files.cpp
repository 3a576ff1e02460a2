#include "provenance/used_files.hpp"

#include "process/digests.hpp"
#include "process/interrupt.hpp"
#include "process/process_spec.hpp"
#include "provenance/images.hpp"
#include "provenance/listing.hpp"
#include "provenance/placeless.hpp"

namespace furlong {
namespace {

using Kind = WatchedFile::Kind;
using protocol::Found;
namespace use = protocol::use;

std::string folder_of(const std::string& path) { return path.substr(0, std::max<size_t>(path.rfind('/'), 1)); }
std::string last_part(const std::string& path) { return path.substr(path.rfind('/') + 1); }

/// Its mode may differ, as after `chmod +x`.
bool is_unchanged(const PathUse& file, bool was_touched) {
  const std::optional<FileStamp> now = file_stamp(file.place);
  return file.found == Found::file && now && now->inode == file.stamp.inode && now->size == file.stamp.size &&
         (was_touched || now->modified_ns == file.stamp.modified_ns);
}

}  // namespace

bool is_ignored(const Strings& globs, const std::string& path) {
  return std::ranges::any_of(
      globs, [&](const std::string& glob) { return glob_match(glob, path) || glob_match(glob + "/*", path); });
}

std::string place_on_path(const std::string& program, const Command& command, const PathNames& names) {
  const Path found = find_program(program, command);
  // Two environments of Python have links to one program, so only the folder's own links are followed.
  return found.empty() ? "" : names.name_of(real_path(found.parent_path()) / program);
}

UsedFiles::UsedFiles(PathNames names, const Command& command, Strings ignored, Places& state)
    : names_(std::move(names)), command_(command), ignored_(std::move(ignored)), state_(state) {
  const std::string path = search_path_of(command);
  for (const std::string_view folder : split(path, ':')) path_.push_back(absolute_path(command.folder() / folder));
}

bool UsedFiles::counts(const std::string& path) const { return names_.counts(path) && !is_ignored(ignored_, path); }

bool UsedFiles::is_product(const std::string& place) const {
  if (writes_.contains(place) || state_.contains(place)) return true;
  for (std::string folder = folder_of(place); !writes_.empty() && folder != "/"; folder = folder_of(folder)) {
    if (writes_.contains(folder)) return true;
  }
  return false;
}

bool UsedFiles::is_on_path(const std::string& path) const { return contains(path_, folder_of(path)); }

void UsedFiles::add_write(const PathUse& write, Actor actor) {
  if (write.has(use::touched)) touched_.insert(write.place);
  if (write.has(use::wanted_folder) && wanted_folders_.insert(write.place).second) has_news_ = true;
  if (!write.has(use::overwritten | use::appended | use::replaced | use::made_folder)) {
    if (write.found == Found::folder || write.found == Found::other) return;
    if (is_unchanged(write, write.has(use::touched))) {
      if (write.has(use::opened_to_change) && !write.has(use::touched)) may_change_.try_emplace(write.place, write);
      return;
    }
  }
  const bool is_first = writes_.try_emplace(write.place, write).second;
  if (is_first && actor == Actor::hook && expects_to_stay_ && write.found == Found::nothing)
    made_once_.emplace(write.place, "");
  if (is_first || made_once_.erase(write.place) > 0) has_news_ = true;
  const bool is_state =
      actor == Actor::measured && (write.has(use::read | use::appended) || read_.contains(write.place));
  if ((is_state || state_.contains(write.place)) && own_state_.insert(write.place).second) has_news_ = true;
  if (is_state) state_.insert(write.place);
}

void UsedFiles::add_look(const PathUse& use, Kind kind) {
  const auto [at, is_new] = looks_.try_emplace(use.name, Look{use, kind});
  Look& known = at->second;
  const bool is_first_listing = use.has(use::listed | use::searched) && !known.use.has(use::listed | use::searched);
  if (is_first_listing) known.use.entries = use.entries;
  if (known.kind == Kind::dated && use.has(use::read)) known = {use, kind};
  if (kind == Kind::given) known.kind = kind;
  known.is_only_declared = kind == Kind::given && (is_new || known.is_only_declared);
  if (is_new || (use.uses & ~known.use.uses & ~use::fresh) != 0) has_news_ = true;
  known.use.uses |= use.uses;
  // A search leaves a trail of misses, unless it ends in the first folder.
  const bool is_first_hit = use.has(use::started) && folder_of(use.name) == path_.front();
  if (is_new && (is_first_hit || (use.found == Found::nothing && is_on_path(use.name))))
    programs_.insert(last_part(use.name));
}

void UsedFiles::add_writes(const FileTrace& trace, Actor actor) {
  for (const PathUse& path : trace.paths) {
    if (path.is_write() && counts(path.place)) add_write(path, actor);
  }
}

void UsedFiles::add(const FileTrace& trace, Actor actor) {
  for (const PathUse& path : trace.paths) {
    if (path.is_write() || path.found == Found::other || !counts(path.name) ||
        (path.place != path.name && !counts(path.place)))
      continue;
    const bool is_read = path.has(use::read | use::started);
    if (is_read) read_.insert(path.place);
    if (is_read || path.found == Found::folder || !names_.is_for_people(path.name)) add_look(path, Kind::file);
  }
  add_writes(trace, actor);
}

void UsedFiles::add_start_of(const Command& command) {
  Strings words = command.is_wrapped() ? command.wrapper_words() : words_of(command.prefix);
  if (words.empty()) words = command.use_shell ? command.shell_words() : words_of(command.script);
  if (!words.empty() && !has_text(words[0], "/") && programs_.insert(words[0]).second) has_news_ = true;
}

void UsedFiles::add_named(const Named& before) {
  for (const auto& [file, stamp] : before.files) {
    const PathUse path{file, real_path(file), use::read, Found::file, stamp};
    if (!counts(path.name)) continue;
    if (is_unchanged(path, false)) {
      add_look(path, Kind::named);
    } else if (!looks_.contains(path.name)) {
      writes_.try_emplace(path.place, path);
    }
  }
  programs_.insert(before.programs.begin(), before.programs.end());
  has_news_ = true;
}

void UsedFiles::take_for_products_since(int64_t time_ns) {
  if (!has_news_) return;
  for (const auto& [name, look] : looks_) {
    if (look.use.found == Found::file && look.digest.empty() && look.use.stamp.changed_ns >= time_ns)
      writes_.try_emplace(look.use.place, look.use);
  }
}

void UsedFiles::add_given(const Path& file) {
  const std::optional<FileStamp> stamp = file_stamp(file);
  if (stamp) add_look({absolute_path(file), real_path(file), use::read, Found::file, *stamp}, Kind::given);
}

void UsedFiles::add_entry(const std::string& name, const WatchedFile& entry) {
  if (entries_.emplace(name, entry).second) has_news_ = true;
}

void UsedFiles::add_image(const std::string& image, const std::string& identity) {
  if (!identity.empty())
    add_entry(with_path(image, [&](const std::string& path) { return names_.name_of(path); }), {Kind::image, identity});
}

void UsedFiles::note_names(const Named& named) {
  for (const auto& [file, stamp] : named.files) named_.insert(file);
}

void UsedFiles::settle() {
  std::erase_if(may_change_, [&](const auto& file) {
    if (is_unchanged(file.second, false)) return false;
    add_write(file.second, Actor::measured);
    return true;
  });
}

bool UsedFiles::take_for_state(const std::string& name) {
  const auto look = looks_.find(names_.path_of(name));
  const std::string place = look != looks_.end() ? look->second.use.place : real_path(names_.path_of(name)).native();
  if (!is_product(place)) return false;
  state_.insert(place);
  own_state_.insert(place);
  has_news_ = true;
  return true;
}

void UsedFiles::take_digest(Look& look) {
  const PathUse& file = look.use;
  const bool is_large = file.stamp.size > large_file;
  if (is_large && named_.contains(file.name) && file.has(use::read) && !is_program_or_library(file.name))
    look.kind = Kind::given;
  const std::string name = names_.name_of(file.name);
  if (is_below(name, PathNames::of_own_cache) || (has_text(file.place, "/.cache/") && !name.starts_with('{')))
    look.kind = Kind::given;  // it may be cleared
  if (is_large && !file.has(use::read | use::started)) look.kind = Kind::dated;
  try {
    if (look.kind != Kind::dated) look.digest = content_digest(file.place);
  } catch (const Interrupted&) {
    look.kind = Kind::dated;  // the run is finished, and must be stored
  }
  if (look.kind == Kind::dated) look.digest = declared_digest(file.place);
  if (!is_unchanged(file, touched_.contains(file.place))) look.digest = changed_in_use;
}

std::string UsedFiles::digest_if_made_once(const std::string& place) {
  const auto made = made_once_.find(place);
  if (made == made_once_.end() || !read_.contains(place) || interrupt_signal() != 0) return {};
  for (auto write = writes_.find(place); made->second.empty() && write != writes_.end();
       write = writes_.find(folder_of(write->first))) {
    if (write->second.has(use::looked_at | use::read)) made->second = content_digest(place);
    if (write->first == "/") break;
  }
  return made->second;
}

std::string UsedFiles::listing_of(const PathUse& folder, const Children& used, const Children& written) const {
  Listing listing;
  for (const std::string_view name : split(folder.entries, '/')) {
    if (!name.empty()) listing.entries.emplace(name);
  }
  if (const auto own = written.find(folder.place); own != written.end()) {
    for (const PathUse* product : own->second) listing.products.insert(last_part(product->place));
  }
  // A program in Python may also look at a folder before it lists it.
  listing.has_modules = folder.has(use::searched) && (std::ranges::any_of(listing.entries, Listing::is_module) ||
                                                      folder.place == real_path(command_.folder()));
  if (listing.has_modules && !folder.has(use::listed)) return listing.text();
  std::set<std::string> taken;
  if (const auto children = used.find(folder.place); children != used.end()) {
    for (const PathUse* child : children->second) {
      const std::string name = last_part(child->name);
      if (!listing.entries.contains(name)) continue;
      taken.insert(name);
      listing.endings.insert(Listing::ending_of(name, child->found == Found::folder));
    }
  }
  listing.takes_all = listing.products.empty() && (taken.empty() || taken == listing.entries);
  return listing.text();
}

void UsedFiles::add_input(WatchedFiles& files, Look& look, const Children& used, const Children& written) {
  const PathUse& path = look.use;
  // Through a link that the commands made, or that leads into or out of a checkout, the input is what it led to.
  const bool is_own_link = path.name != path.place &&
                           (is_product(path.name) || is_below(names_.name_of(path.name), PathNames::of_checkout) ||
                            names_.is_in_cache(path.place));
  const std::string name = names_.name_of(is_own_link ? path.place : path.name);
  if (path.found == Found::file) {
    if (look.digest.empty()) take_digest(look);
    files[name] = {look.is_only_declared && look.kind == Kind::given ? Kind::declared : look.kind, look.digest};
    return;
  }
  if (is_below(name, PathNames::of_checkout)) return;  // what it holds belongs to the revision
  if (path.found == Found::nothing) {
    if (!name.starts_with('/') || !is_on_path(path.name)) files[name] = {Kind::absent};
    return;
  }
  if (path.has(use::listed | use::searched)) files[name + '/'] = {Kind::listing, listing_of(path, used, written)};
  const bool is_for_output = written.contains(path.place) || wanted_folders_.contains(path.place);
  if (!is_for_output && !names_.is_above(path.place)) files[name] = {Kind::folder, names_.name_of(path.place)};
}

const std::shared_ptr<const WatchedFiles>& UsedFiles::files() {
  if (!std::exchange(has_news_, false)) return files_;
  WatchedFiles files = entries_;
  Children written;
  for (const auto& [place, write] : writes_) written[folder_of(place)].push_back(&write);
  std::vector<Look*> inputs;
  Children used;
  for (auto& [name, look] : looks_) {
    if (look.use.found == Found::file && state_.contains(look.use.place)) own_state_.insert(look.use.place);
    if (is_product(look.use.place)) continue;
    inputs.push_back(&look);
    const auto folder = looks_.find(folder_of(name));
    used[folder != looks_.end() ? folder->second.use.place : folder_of(look.use.place)].push_back(&look.use);
  }
  for (Look* look : inputs) add_input(files, *look, used, written);
  for (const auto& [place, write] : writes_) {
    if ((write.has(use::looked_at) || looks_.contains(place) || read_.contains(place) || named_.contains(place)) &&
        path_exists(place))
      files[names_.name_of(place)] = {Kind::product, digest_if_made_once(place)};
  }
  for (const std::string& place : own_state_) {
    const auto write = writes_.find(place);
    const bool was_there = write == writes_.end() || write->second.found == Found::file;
    const bool is_inherited =
        write != writes_.end() && was_there &&
        (write->second.has(use::read) || (write->second.has(use::appended) && read_.contains(place)));
    const std::string_view mark = is_inherited ? WatchedFile::inherited : "";
    if (was_there || path_exists(place))
      files[names_.name_of(place)] = {Kind::state, std::string(write == writes_.end() ? WatchedFile::borrowed : mark)};
  }
  for (const std::string& program : programs_) {
    const std::string place = place_on_path(program, command_, names_);
    if (place.empty() || !is_product(names_.path_of(place))) files[program + path_suffix] = {Kind::program, place};
  }
  if (!files_ || *files_ != files) files_ = std::make_shared<const WatchedFiles>(std::move(files));
  return files_;
}

WatchedFiles UsedFiles::missed_in_checkout() const {
  WatchedFiles missed;
  const auto add_if_missing = [&](const std::string& path) {
    const std::string name = names_.name_of(path);
    if (is_below(name, PathNames::of_source) && !path_exists(path)) missed[name] = {Kind::absent};
  };
  for (const auto& [path, look] : looks_) {
    if (look.use.found == Found::nothing) add_if_missing(path);
  }
  // A program that could not be started has left no trace.
  if (const Strings words = command_.use_shell ? Strings{} : words_of(command_.script);
      !words.empty() && has_text(words[0], "/"))
    add_if_missing(absolute_path(command_.folder() / words[0]));
  return missed;
}

std::optional<std::string> UsedFiles::all_that_was_seen(const Path& slot) {
  for (const auto& [place, write] : writes_) {
    if ((write.has(use::looked_at | use::read) || looks_.contains(place)) && file_stamp(place)) return std::nullopt;
  }
  WatchedFiles seen = *files();
  if (contains(std::views::values(seen), WatchedFile{Kind::state, std::string(WatchedFile::borrowed)}))
    return std::nullopt;
  std::erase_if(seen, [](const auto& file) { return file.second.is_written(); });
  for (const auto& [path, look] : looks_) {
    const std::string name = names_.name_of(path);
    if (!is_below(name, PathNames::of_checkout) || is_product(look.use.place) || look.use.found == Found::nothing)
      continue;
    std::vector<std::string_view> entries = split(look.use.entries, '/');
    std::ranges::sort(entries);
    if (seen[name].has_content() && !look.digest.empty()) seen[name].digest = placeless_digest(look.use.place, slot);
    seen[name].digest += fmt::format("{} {}", names_.name_of(look.use.place),
                                     look.use.has(use::listed) ? fmt::format("{}", fmt::join(entries, "/")) : "");
  }
  return files_to_text(seen);
}

bool UsedFiles::has_used_file_below(const Path& folder) const {
  const std::string real = real_path(folder);
  return std::ranges::any_of(looks_, [&](const auto& entry) {
    const PathUse& path = entry.second.use;
    return path.found == Found::file && is_below(path.place, real);
  });
}

}  // namespace furlong
