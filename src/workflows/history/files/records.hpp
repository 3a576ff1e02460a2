#pragma once

// A record is a file of JSON Lines. The first line has the format, the kind and the rest of the header. In a point,
// each further line is a series with its numbers. docs/history.md describes the fields.

#include "workflows/history/history.hpp"

namespace furlong {

constexpr int history_format = 1;

std::string to_record(const HistoryPoint& point, const std::vector<SeriesName>& series);
std::string to_record(const Proof& proof, const SeriesName& series);
std::string to_record(const HistoryAcceptance& acceptance);
std::string to_record(const Replacement& replacement);
/// Its path in a store, which follows from its content.
std::string record_name(std::string_view record);
bool is_record_name(std::string_view name);

/// Gives each series one place in a history's list.
class SeriesList {
 public:
  explicit SeriesList(std::vector<SeriesName>& series) : series_(series) {}

  uint32_t place_of(const SeriesName& name);
  uint32_t place_of_json(std::string_view json);

 private:
  std::vector<SeriesName>& series_;
  std::unordered_map<std::string, uint32_t> places_;
};

/// Adds a record to the history. If it is damaged or of a newer format, it adds a warning instead.
void read_record(const std::string& name, std::string_view text, History& history, SeriesList& list);

}  // namespace furlong
