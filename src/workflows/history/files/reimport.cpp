#include "workflows/history/files/reimport.hpp"

#include <map>

#include "base/redaction.hpp"
#include "model/run.hpp"

namespace furlong {
namespace {

constexpr int64_t day_ms = 86'400'000;

/// A value of the import.
struct Incoming {
  const HistoryPoint* point;
  const HistoryValue* entry;
};

/// Without what asv's parameters gain or lose: addresses, quotes, and the "(1)" of namesakes.
std::string plain_value(const std::string& value) {
  std::string text = without_addresses(value);
  const size_t open = text.rfind(" (");
  if (open != text.npos && text.ends_with(')') && text.find_first_not_of("0123456789", open + 2) == text.size() - 1)
    text.resize(open);
  std::erase(text, '\'');
  return text;
}

/// Finds the values of an import that a stored value may be.
class Twins {
 public:
  Twins(const ImportedHistory& imported, const History& stored) : imported_(imported), stored_(stored) {
    const std::vector<size_t> families = families_of(imported.history.series);
    stored_families_ = families_of(stored.series);
    for (const HistoryPoint& point : imported.history.points) {
      const size_t occasion = occasion_of(point);
      for (const HistoryValue& entry : point.values)
        incoming_[{occasion, families[entry.series], entry.value}].push_back({&point, &entry});
    }
  }

  std::vector<Incoming*> of(const HistoryPoint& point, const HistoryValue& entry) {
    std::vector<Incoming*> twins;
    const auto found = incoming_.find({occasion_of(point), stored_families_[entry.series], entry.value});
    const bool was_measured_here = point.rounds > 0 || entry.ratio;
    if (found == incoming_.end() || was_measured_here) return twins;
    const Keys& keys = stored_.series[entry.series].keys;
    for (Incoming& each : found->second) {
      const Keys& new_keys = imported_.history.series[each.entry->series].keys;
      // An earlier import may have taken the date, or its time of day, for a key.
      const int64_t date_ms = each.point->commit.date_ms;
      const bool has_gained_time = !keys.only(imported_.unused_columns).empty() && date_ms != 0 &&
                                   (point.commit.date_ms == 0 || point.commit.date_ms == date_ms - date_ms % day_ms);
      if (point.measured_ms == 0 && !has_gained_time && !is_at_same_place(point, *each.point)) continue;
      if (new_keys.includes(keys.only(imported_.added_keys))) twins.push_back(&each);
    }
    return twins;
  }

  static bool is_at_same_place(const HistoryPoint& a, const HistoryPoint& b) {
    return a.commit.date_ms == b.commit.date_ms && a.index == b.index;
  }

 private:
  /// Series are of one family if they differ only in what an import may read otherwise.
  std::vector<size_t> families_of(const std::vector<SeriesName>& series) {
    std::vector<size_t> families;
    for (const SeriesName& name : series) {
      SeriesName plain{name.benchmark, {}, name.metric};
      for (const auto& [key, value] : name.keys.without(imported_.added_keys).without(imported_.unused_columns))
        plain.keys.set(key, imported_.has_python_keys ? plain_value(value) : value);
      families.push_back(families_.try_emplace(plain.identity(), families_.size()).first->second);
    }
    return families;
  }

  size_t occasion_of(const HistoryPoint& point) {
    Occasion occasion{point.commit.hash, point.measured_ms, 0};
    if (point.commit.hash.empty()) std::get<2>(occasion) = point.index.value_or(point.commit.date_ms / day_ms);
    return occasions_.try_emplace(std::move(occasion), occasions_.size()).first->second;
  }

  using Occasion = std::tuple<std::string, int64_t, int64_t>;

  const ImportedHistory& imported_;
  const History& stored_;
  std::map<std::string, size_t> families_;
  std::map<Occasion, size_t> occasions_;
  std::vector<size_t> stored_families_;
  std::map<std::tuple<size_t, size_t, double>, std::vector<Incoming>> incoming_;
};

/// A stored series that lacks an added key keeps its name, as long as it holds one series of the import and no more.
void adopt_stored_names(ImportedHistory& imported, const History& stored, Twins& twins) {
  std::map<std::string, std::set<std::string>> held;
  for (const HistoryPoint& point : stored.points) {
    for (const HistoryValue& entry : point.values) {
      const SeriesName& name = stored.series[entry.series];
      for (const Incoming* twin : twins.of(point, entry)) {
        const SeriesName& new_name = imported.history.series[twin->entry->series];
        if (new_name.keys.without(imported.added_keys) == name.keys) held[name.identity()].insert(new_name.identity());
      }
    }
  }
  std::set<std::string> new_names;
  for (const SeriesName& name : imported.history.series) new_names.insert(name.identity());
  std::set<std::string> stored_names;
  for (const SeriesName& name : stored.series) stored_names.insert(name.identity());
  for (SeriesName& name : imported.history.series) {
    SeriesName shorter = name;
    shorter.keys = name.keys.without(imported.added_keys);
    const bool is_free = !stored_names.contains(name.identity()) && !new_names.contains(shorter.identity());
    if (is_free && held[shorter.identity()] == std::set{name.identity()}) name = std::move(shorter);
  }
}

bool is_read_alike(const SeriesName& a, const SeriesName& b) {
  return a.keys == b.keys && a.unit == b.unit && a.better == b.better;
}

/// A stored point, held against the import.
struct Match {
  std::vector<Incoming*> same;          ///< The import reads these values as they are stored.
  std::vector<HistoryValue> unrelated;  ///< The import lacks these.
  const HistoryValue* outdated = nullptr;
};

Match match_of(const HistoryPoint& point, const History& stored, const History& imported, Twins& twins) {
  Match match;
  std::set<const Incoming*> used;
  for (const HistoryValue& entry : point.values) {
    const std::vector<Incoming*> candidates = twins.of(point, entry);
    const auto same = std::ranges::find_if(candidates, [&](const Incoming* each) {
      return !used.contains(each) && Twins::is_at_same_place(point, *each->point) &&
             is_read_alike(stored.series[entry.series], imported.series[each->entry->series]);
    });
    if (same != candidates.end()) {
      used.insert(match.same.emplace_back(*same));
    } else if (std::ranges::any_of(candidates, [&](const Incoming* each) { return !used.contains(each); })) {
      match.outdated = &entry;
    } else {
      match.unrelated.push_back(entry);
    }
  }
  return match;
}

}  // namespace

Reimport::Reimport(ImportedHistory imported, const History& stored) : imported_(std::move(imported)) {
  for (const Replacement& each : stored.replacements)
    replaced_before_.insert(each.outdated.begin(), each.outdated.end());
  if (stored.points.empty()) return;
  History& history = imported_.history;
  for (SeriesName& name : history.series) name.keys = redacted(name.keys);  // as the stored ones are
  Twins twins(imported_, stored);
  adopt_stored_names(imported_, stored, twins);
  std::set<const HistoryValue*> known;
  std::vector<HistoryPoint> rests;
  for (const HistoryPoint& point : stored.points) {
    Match match = match_of(point, stored, history, twins);
    if (match.outdated == nullptr) {
      for (const Incoming* each : match.same) known.insert(each->entry);
      continue;
    }
    outdated_.push_back(point.record);
    if (!match.unrelated.empty()) rests.emplace_back(point).values = std::move(match.unrelated);
  }
  for (HistoryPoint& point : history.points) {
    point.values = filtered(point.values, [&](const HistoryValue& entry) { return !known.contains(&entry); });
  }
  known_points_ = std::erase_if(history.points, [](const HistoryPoint& point) { return point.values.empty(); });
  const auto offset = static_cast<uint32_t>(history.series.size());
  append(history.series, stored.series);
  for (HistoryPoint& rest : rests) {
    for (HistoryValue& entry : rest.values) entry.series += offset;
    history.points.push_back(std::move(rest));
  }
}

std::optional<Replacement> Reimport::replacement() const {
  if (outdated_.empty() && replaced_before_.empty()) return std::nullopt;
  Replacement replacement{outdated_, {}, now_ms()};
  for (const HistoryPoint& point : additions().points) {
    replacement.current.push_back(Path(record_name(to_record(point, additions().series))).filename());
  }
  const bool brings_back = std::ranges::any_of(
      replacement.current, [&](const std::string& each) { return replaced_before_.contains(each); });
  return brings_back || !outdated_.empty() ? std::optional(replacement) : std::nullopt;
}

}  // namespace furlong
