#pragma once

#include <map>
#include <memory>
#include <optional>

#include "base/files.hpp"

struct sqlite3;
struct sqlite3_stmt;

namespace furlong {

class Database;

/// A prepared statement with its values bound. Columns are read in order.
class Query {
 public:
  Query(const Database& database, sqlite3_stmt* statement) : database_(database), statement_(statement) {}
  Query(const Query&) = delete;
  Query& operator=(const Query&) = delete;
  ~Query();

  /// Moves to the next row, if there is one.
  bool step();

  std::string text();
  int64_t integer() { return maybe<int64_t>().value_or(0); }
  template <typename T>
  std::optional<T> maybe() {
    if (skip_null()) return std::nullopt;
    return std::is_floating_point_v<T> ? static_cast<T>(real_column()) : static_cast<T>(integer_column());
  }

 private:
  friend class Database;
  bool skip_null();
  double real_column();
  int64_t integer_column();

  const Database& database_;
  sqlite3_stmt* statement_;
  int column_ = 0;
};

/// A connection to SQLite whose errors name the file, the cause and the mend.
class Database {
 public:
  enum class Access : std::uint8_t { create, existing, frozen, memory };

  Database(Path file, Access access);
  Database(const Database&) = delete;
  Database& operator=(const Database&) = delete;
  ~Database();

  /// From here on it works on a temporary copy, and the file stays as it is.
  void detach_from_file();

  /// Runs statements that take no values.
  void script(const std::string& sql) const;

  /// Statements are prepared once, so two queries with the same text cannot be open together.
  template <typename... Values>
  [[nodiscard]] Query query(std::string_view sql, const Values&... values) const {
    sqlite3_stmt* statement = prepare(sql);
    [[maybe_unused]] int index = 0;
    (bind(statement, ++index, values), ...);
    return {*this, statement};
  }
  template <typename... Values>
  void run(std::string_view sql, const Values&... values) const {
    Query statement = query(sql, values...);
    while (statement.step()) {
    }
  }
  /// The first column of the first row.
  template <typename... Values>
  [[nodiscard]] std::optional<int64_t> number(std::string_view sql, const Values&... values) const {
    Query statement = query(sql, values...);
    return statement.step() ? statement.maybe<int64_t>() : std::nullopt;
  }

  [[nodiscard]] int64_t last_row() const;
  [[nodiscard]] bool in_transaction() const;
  [[nodiscard]] const Path& file() const { return file_; }
  void check(int code) const;

 private:
  [[nodiscard]] sqlite3_stmt* prepare(std::string_view sql) const;
  void bind(sqlite3_stmt* statement, int index, std::nullopt_t /*absent*/) const;
  void bind(sqlite3_stmt* statement, int index, std::string_view value) const;
  void bind(sqlite3_stmt* statement, int index, double value) const;
  void bind(sqlite3_stmt* statement, int index, int64_t value) const;
  void bind(sqlite3_stmt* statement, int index, int value) const { bind(statement, index, int64_t{value}); }
  template <typename T>
  void bind(sqlite3_stmt* statement, int index, const std::optional<T>& value) const {
    value ? bind(statement, index, *value) : bind(statement, index, std::nullopt);
  }

  Path file_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection_;
  mutable std::map<std::string, sqlite3_stmt*, std::less<>> statements_;
};

}  // namespace furlong
