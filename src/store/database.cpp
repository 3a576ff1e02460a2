#include "store/database.hpp"

#include <sqlite3.h>

namespace furlong {

Query::~Query() { sqlite3_reset(statement_); }

bool Query::step() {
  column_ = 0;
  const int code = sqlite3_step(statement_);
  if (code != SQLITE_ROW && code != SQLITE_DONE) database_.check(code);
  return code == SQLITE_ROW;
}

std::string Query::text() {
  const auto* bytes = reinterpret_cast<const char*>(sqlite3_column_text(statement_, column_));
  const auto size = static_cast<size_t>(sqlite3_column_bytes(statement_, column_++));
  return bytes == nullptr ? "" : std::string(bytes, size);
}

bool Query::skip_null() {
  const bool is_null = sqlite3_column_type(statement_, column_) == SQLITE_NULL;
  if (is_null) ++column_;
  return is_null;
}

double Query::real_column() { return sqlite3_column_double(statement_, column_++); }

int64_t Query::integer_column() { return sqlite3_column_int64(statement_, column_++); }

void Query::read_json(Keys& keys) {
  if (const std::string json = text(); json != "{}") keys = parse_json(json).keys();
}

void Query::read_json(Strings& texts) {
  if (const std::string json = text(); json != "[]") texts = parse_json(json).texts();
}

void Query::bind_null() { database_.check(sqlite3_bind_null(statement_, ++bound_)); }

void Query::bind_text(std::string_view value) {
  database_.check(sqlite3_bind_text64(statement_, ++bound_, value.empty() ? "" : value.data(), value.size(),
                                      SQLITE_TRANSIENT, SQLITE_UTF8));
}

void Query::bind_real(double value) { database_.check(sqlite3_bind_double(statement_, ++bound_, value)); }

void Query::bind_integer(int64_t value) { database_.check(sqlite3_bind_int64(statement_, ++bound_, value)); }

Database::Database(Path file, Access access) : file_(std::move(file)), connection_(nullptr, sqlite3_close) {
  std::string address = "file:";
  for (const char c : file_.string()) address += is_one_of(c, "%?#") ? fmt::format("%{:02x}", c) : std::string(1, c);
  if (access == Access::frozen) address += "?immutable=1";
  if (access == Access::memory) address += "?mode=memory";
  const int flags = SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX | (access == Access::create ? SQLITE_OPEN_CREATE : 0) |
                    (access == Access::frozen ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE);
  sqlite3* connection = nullptr;
  const int code = sqlite3_open_v2(address.c_str(), &connection, flags, nullptr);
  connection_.reset(connection);
  check(code);
  sqlite3_busy_timeout(connection, 600'000);  // without WAL, a long export holds the writer up
}

Database::~Database() {
  for (const auto& [sql, statement] : statements_) sqlite3_finalize(statement);
}

void Database::detach_from_file() {
  sqlite3* opened = nullptr;
  const int code = sqlite3_open("", &opened);
  decltype(connection_) copy(opened, sqlite3_close);
  check(code);
  sqlite3_backup* backup = sqlite3_backup_init(copy.get(), "main", connection_.get(), "main");
  if (backup == nullptr) check(sqlite3_errcode(copy.get()));
  const int copied = sqlite3_backup_step(backup, -1);
  check(sqlite3_backup_finish(backup));
  if (copied != SQLITE_DONE) check(copied);
  for (const auto& [sql, statement] : std::exchange(statements_, {})) sqlite3_finalize(statement);
  connection_ = std::move(copy);
}

void Database::check(int code) const {
  if (code == SQLITE_OK) return;
  const std::string name = short_path(file_);
  const int cause = sqlite3_system_errno(connection_.get());
  std::error_code ignored;
  if (code == SQLITE_FULL || cause == ENOSPC || cause == EDQUOT ||
      std::filesystem::space(file_.parent_path(), ignored).available == 0) {
    fail(
        "cannot write {}: the disk is full (no space left). Earlier results are intact; free some space and repeat the "
        "command",
        name);
  }
  if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB) {
    fail(
        "{} is damaged ({}), and was left as it is; restore it from a copy, try sqlite3's .recover, or use another "
        "folder with -o",
        name, sqlite3_errstr(code));
  }
  if (code == SQLITE_READONLY || code == SQLITE_CANTOPEN || code == SQLITE_PERM) {
    fail("cannot open {}: {}; check the permissions of the file and its folder", name, sqlite3_errstr(code));
  }
  fail("cannot use {}: {}{}", name, sqlite3_errmsg(connection_.get()),
       code == SQLITE_IOERR ? " (" + errno_text(cause) + ')' : "");
}

void Database::script(const std::string& sql) const {
  check(sqlite3_exec(connection_.get(), sql.c_str(), nullptr, nullptr, nullptr));
}

sqlite3_stmt* Database::prepare(std::string_view sql) const {
  if (const auto found = statements_.find(sql); found != statements_.end()) return found->second;
  sqlite3_stmt* statement = nullptr;
  check(sqlite3_prepare_v3(connection_.get(), sql.data(), static_cast<int>(sql.size()), SQLITE_PREPARE_PERSISTENT,
                           &statement, nullptr));
  return statements_[std::string(sql)] = statement;
}

int64_t Database::last_row() const { return sqlite3_last_insert_rowid(connection_.get()); }

bool Database::in_transaction() const { return sqlite3_get_autocommit(connection_.get()) == 0; }

}  // namespace furlong
