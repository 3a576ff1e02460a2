#include "executor/side_by_side.hpp"

#include "provenance/used_files.hpp"

namespace furlong {
namespace {

/// Lines that are appended do not disturb each other, and an empty file is a lock or a mark.
bool is_changed_by(const PathUse& write, bool is_read) {
  using namespace protocol::use;
  const std::optional<FileStamp> now = file_stamp(write.place);
  if (write.has(made_folder | wanted_folder) || write.found == protocol::Found::other || (now && now->size == 0))
    return false;
  if (write.has(overwritten | (is_read ? appended : 0))) return true;
  if (write.has(replaced)) return now || write.found != protocol::Found::nothing;
  return write.has(opened_to_change) && !write.has(touched) && now.value_or(FileStamp{}) != write.stamp;
}

}  // namespace

void SideBySide::Group::add(const FileTrace& trace) {
  for (const PathUse& path : trace.paths) {
    if (path.has(protocol::use::read | protocol::use::started)) reads_.insert(path.place);
    if (path.is_write()) writes_.try_emplace(path.place, path).first->second.uses |= path.uses;
  }
}

void SideBySide::close(const Group& group) {
  groups_.remove_if([&](const Group& each) { return &each == &group; });
}

std::string SideBySide::file_that_disturbs(const Group& writer, const Group& other) const {
  for (const auto& [place, write] : writer.writes_) {
    const bool is_read = other.reads_.contains(place);
    if (!is_read && !other.writes_.contains(place)) continue;
    if (names_.counts(place) && !is_ignored(writer.ignored_, place) && is_changed_by(write, is_read)) return place;
  }
  return {};
}

void SideBySide::refuse_sharing(Group& group) {
  for (Group& other : groups_) {
    if (&other == &group || !refusal_.empty()) continue;
    for (const FileTrace& trace : other.peek_()) other.add(trace);
    std::string file = file_that_disturbs(group, other);
    if (file.empty()) file = file_that_disturbs(other, group);
    if (file.empty()) continue;
    refusal_ = fmt::format(
        "{} and {} ran at once and shared {}, which one of them writes, so neither run is stored; put the axes into "
        "the file's name, or leave out -j. If the file cannot move a result, add '!{}' to 'depends'",
        group.label_, other.label_, short_path(file), names_.name_of(file));
  }
  if (!refusal_.empty()) throw Error(refusal_);
}

}  // namespace furlong
