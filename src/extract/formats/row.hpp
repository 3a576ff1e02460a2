#pragma once

#include <cstdint>
#include <functional>

#include "extract/log/log.hpp"
#include "extract/reader_config.hpp"

namespace furlong {

/// A named group, a table's cell or a JSON member.
struct Field {
  enum class Role : std::uint8_t {
    open,      ///< The reader's settings and the column's content decide.
    key,       ///< From a file's name, a section title or a JSON path.
    repeated,  ///< An element of a JSON list: a value or nothing.
    context,   ///< From an enclosing JSON object: a key or nothing.
    value,
    fact,
    dropped,
  };

  std::string name;
  std::string text;
  Role role = Role::open;
  std::string unit{};     ///< From its column's heading.
  std::string heading{};  ///< What it was called in the log, if that differs from its name.
  bool json_number = false;
};

struct Row {
  std::vector<Field> fields;
  Spot spot;
};

/// Where a format's parser delivers what it finds in one log.
struct RowSink {
  /// Rows that share their columns.
  std::function<void(std::vector<Row>&)> table;
  /// Something that should have been a row and cannot be read.
  std::function<void(const Spot&, const std::string& cause)> problem;
  /// What was seen, in case no row is found.
  std::function<void(const std::string&)> hint;
};

void regex_rows(const Reader& reader, const Log& log, const RowSink& sink);
void table_rows(const Reader& reader, std::string_view text, const RowSink& sink);
void csv_rows(const Reader& reader, std::string_view text, const RowSink& sink);
void json_rows(const Reader& reader, const std::string& text, const RowSink& sink);

/// A name in a reader's settings against a field's name: in any letter case, and `*` stands for any text.
bool name_matches(std::string_view wanted, std::string_view name);
bool names_match(const Strings& wanted, std::string_view name);
std::string renamed(const Keys& rename, const std::string& name);

/// A field for a cell under a heading such as `Latency (us)` or `t[usec]`.
Field column_field(std::string_view heading);

/// One for each heading. Columns that would share a name keep their whole headings, and equal ones are numbered.
std::vector<Field> column_fields(const Strings& headings);

/// If the cells are a row of units below the header, gives those to the columns and returns true.
bool take_units(std::vector<Field>& columns, const Strings& cells);
/// Whether these headings are the ones that a table or CSV reader looks for.
bool is_wanted_header(const Reader& reader, const Strings& headings, std::string_view line);
/// Whether the reader says anything about the header that it looks for.
bool describes_header(const Reader& reader);

/// The fields from the section titles above a place. Places must be asked for in order.
class Sections {
 public:
  explicit Sections(const Reader& reader) : patterns_(reader.sections), titles_(patterns_.size()) {}
  /// Starts on the next block of the log.
  void enter(std::string_view text);
  void advance(size_t offset);
  void add_fields(Row& row);
  /// How many titles lie above the last place.
  [[nodiscard]] size_t passed() const { return passed_; }

 private:
  struct Title {
    std::optional<Pattern::Match> next;
    std::vector<Field> fields;
  };
  const std::vector<Pattern>& patterns_;
  std::vector<Title> titles_;
  std::string_view text_;
  size_t passed_ = 0;
};

}  // namespace furlong
