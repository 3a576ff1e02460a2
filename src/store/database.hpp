#pragma once

#include <map>

#include "base/json.hpp"

struct sqlite3;
struct sqlite3_stmt;

namespace furlong {

class Database;

/// A prepared statement with its values bound. Columns are read in order.
class Query : Immovable {
 public:
  template <typename... Values>
  Query(const Database& database, sqlite3_stmt* statement, const Values&... values)
      : database_(database), statement_(statement) {
    (bind(values), ...);
  }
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

  /// The next column, as `bind` stored it.
  template <typename T>
  void read(T& value) {
    if constexpr (std::is_same_v<T, std::string>) {
      value = text();
    } else if constexpr (std::is_same_v<T, Keys> || std::is_same_v<T, Strings>) {
      read_json(value);
    } else if constexpr (requires { value.has_value(); }) {
      value = maybe<typename T::value_type>();
    } else {
      value = static_cast<T>(integer());
    }
  }
  /// Before the first step: the next of its values. Keys and lists become JSON.
  template <typename T>
  void bind(const T& value) {
    if constexpr (std::is_convertible_v<T, std::string_view>) {
      bind_text(value);
    } else if constexpr (std::is_same_v<T, Keys> || std::is_same_v<T, Strings>) {
      bind_text(to_json(value));
    } else if constexpr (requires { value.has_value(); }) {
      value ? bind(*value) : bind_null();
    } else if constexpr (std::is_floating_point_v<T>) {
      bind_real(value);
    } else {
      bind_integer(static_cast<int64_t>(value));
    }
  }

 private:
  void read_json(Keys& keys);
  void read_json(Strings& texts);
  void bind_null();
  void bind_text(std::string_view value);
  void bind_real(double value);
  void bind_integer(int64_t value);
  bool skip_null();
  double real_column();
  int64_t integer_column();

  const Database& database_;
  sqlite3_stmt* statement_;
  int column_ = 0;
  int bound_ = 0;
};

/// A connection to SQLite whose errors name the file, the cause and the mend.
class Database : Immovable {
 public:
  enum class Access : std::uint8_t { create, existing, frozen, memory };

  Database(Path file, Access access);
  ~Database();

  /// From here on it works on a temporary copy, and the file stays as it is.
  void detach_from_file();

  /// Runs statements that take no values.
  void script(const std::string& sql) const;

  /// Statements are prepared once, so two queries with the same text cannot be open together.
  template <typename... Values>
  [[nodiscard]] Query query(std::string_view sql, const Values&... values) const {
    return {*this, prepare(sql), values...};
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

  Path file_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection_;
  mutable std::map<std::string, sqlite3_stmt*, std::less<>> statements_;
};

}  // namespace furlong
