#include "executor/shared_files.hpp"

#include "extract/log/run_files.hpp"

namespace furlong {

bool SharedFileCheck::concerns(const ReaderConfig& reader_config) const {
  return (groups_run_at_once_ || reader_config.metrics.measure() == Measure::duet) &&
         std::ranges::any_of(reader_config.readers, reads_outside_out);
}

std::string SharedFileCheck::place_of(const Reader& reader, const Variant& variant) {
  std::string pattern = reader.from;
  for (const auto& [name, value] : variant.reader_placeholders) pattern = replace_all(pattern, '{' + name + '}', value);
  const Command& command = variant.run;
  const bool has_own_disk = command.is_wrapped() && !probes_.of(command).shares_results;
  return (has_own_disk ? join(command.wrapper_words()) : "") + (command.base / pattern).lexically_normal().string();
}

void SharedFileCheck::add(const GroupPlan& group) {
  const bool is_duet = group.reader_config->metrics.measure() == Measure::duet;
  ++groups_;
  for (const Variant& variant : group.variants) {
    const std::string label = cell_label(group.benchmark, variant.cell);
    for (const Reader& reader : group.reader_config->readers) {
      if (!reads_outside_out(reader)) continue;
      User& other = users_.try_emplace(place_of(reader, variant), User{groups_, label}).first->second;
      if (other.label != label && (other.group == groups_ ? is_duet : groups_run_at_once_)) {
        fail(reader.place,
             "{} and {} would run at once and both write {}, so each could get the other's numbers; write to {{out}}, "
             "or put the axes into the file's name",
             other.label, label, reader.from);
      }
      other = {groups_, label};
    }
  }
}

}  // namespace furlong
