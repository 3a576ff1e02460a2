#include "base/secrets.hpp"

#include "base/files.hpp"
#include "base/numbers.hpp"
#include "base/units.hpp"

namespace furlong {
namespace {

constexpr std::string_view blanks = " \t\r\n";
constexpr size_t shortest_secret = 6;

bool is_capital(char c) { return c >= 'A' && c <= 'Z'; }

bool has_ending(const std::string& word, const Strings& endings) {
  return std::ranges::any_of(endings, [&](const std::string& ending) { return word.ends_with(ending); });
}

bool names_a_secret(std::string_view name, bool is_variable) {
  static const Strings plain_endings =
      split_list("token, secret, secrets, password, passwd, passphrase, apikey, authorization, sshpass, dbpass");
  // Benchmarks have keys and passes too, so these count only in the name of a variable, or after such a word.
  static const Strings short_words =
      split_list("key, pass, pw, pwd, pat, auth, creds, credential, credentials, cookie");
  static const Strings qualifiers = split_list("api, access, private, auth, db, license");
  static const Strings harmless_before =
      split_list("public, cache, sort, partition, primary, shard, join, llvm, opt, render, per, eos, bos, pad");
  static const Strings harmless_last = split_list(
      "file, path, dir, url, name, type, sock, alg, algorithm, distribution, dist, format, method, mode, order, "
      "pattern, pipeline, prefix, range, scheme, size, length");
  const Strings words = words_of_name(name);
  if (contains(words, "webhook")) return true;
  if (words.empty() || contains(harmless_last, words.back())) return false;
  is_variable |= std::ranges::none_of(name, [](char c) { return c >= 'a'; });
  for (size_t i = 0; i < words.size(); ++i) {
    const std::string before = i > 0 ? words[i - 1] : "";
    if (contains(harmless_before, before)) continue;
    if (has_ending(words[i], plain_endings)) return true;
    if (contains(short_words, words[i]) && ((is_variable && words.size() > 1) || contains(qualifiers, before)))
      return true;
  }
  return false;
}

/// People choose words and numbers as passwords. Those of throwaway servers are public, and name what is measured.
bool is_chosen_password(std::string_view name, std::string_view value) {
  static const Strings defaults = split_list(
      "password, secret, changeme, default, example, testing, 123456, 12345678, benchmark, sysbench, pgbench, docker, "
      "postgres, postgresql, mariadb, mongodb, oracle, clickhouse, cassandra, rabbitmq, minioadmin, elastic, "
      "disabled, enabled, required");
  const Strings words = words_of_name(name);
  return has_ending(words.back(), {"password", "passwd", "passphrase", "sshpass"}) && value.size() >= shortest_secret &&
         !value.starts_with('/') && !contains(defaults, lower(value));
}

/// As `$TOKEN`, `${TOKEN}` and `{token}` do in a command.
bool stands_for_a_value(std::string_view text) {
  if (text.starts_with("${") || text.starts_with("$(") || (text.starts_with('{') && text.ends_with('}'))) return true;
  return text.starts_with('$') &&
         std::ranges::all_of(text.substr(1), [](char c) { return is_capital(c) || is_digit(c) || c == '_'; });
}

/// `rest` is what follows the "://" of a URL. A password may hold a slash or an @ that nobody escaped.
void add_credentials(std::string_view rest, std::vector<std::string_view>& found) {
  constexpr size_t shortest_token = 20;
  rest = rest.substr(0, std::min(rest.find_first_of(blanks), rest.find("://")));
  size_t host = rest.find('@');
  if (host == rest.npos) return;
  host = rest.rfind('@', rest.find_first_of("/\"',;", host));
  const std::string_view user = rest.substr(0, std::min(rest.find(':'), host));
  const std::string_view password = user.size() < host ? rest.substr(user.size() + 1, host - user.size() - 1) : "";
  const size_t digits = password.find_first_not_of("0123456789");
  const bool is_port = digits > 0 && digits <= 5 && is_one_of(password[digits], "/?\"',;");
  if (is_port || user.find_first_of("/[\"?,") != user.npos) return;
  if (user.size() >= shortest_token && !stands_for_a_value(user)) found.push_back(user);
  if (!password.empty() && !stands_for_a_value(password)) found.push_back(password);
}

bool holds_a_secret(std::string_view name, std::string_view value) {
  return !stands_for_a_value(value) && (!is_commonplace(value) || is_chosen_password(name, trim(value)));
}

std::string_view assigned_value(std::string_view rest, std::string_view endings) {
  if (rest.starts_with('"') || rest.starts_with('\'')) return rest.substr(1, rest.find(rest[0], 1) - 1);
  return rest.substr(0, std::min(rest.find_first_of(blanks), rest.find_first_of(endings)));
}

/// The value that follows the name at `start`, as in `NAME=V`, `--name V`, `"name": "V"` and `X-Name: Bearer V`.
/// A lone word before a colon is left out, since it is mostly prose, as in "invalid token: x".
std::string_view value_after(std::string_view text, size_t start, std::string_view name) {
  std::string_view rest = text.substr(start + name.size());
  const bool is_in_query = start > 0 && is_one_of(text[start - 1], "?&");
  if (rest.starts_with('=')) return assigned_value(rest.substr(1), is_in_query ? "&#\"'" : ";\"'");
  if (name.starts_with("--") && rest.starts_with(' ') && !rest.starts_with(" -"))
    return assigned_value(rest.substr(1), ";\"'");
  const bool is_quoted = rest.starts_with("\":") || rest.starts_with("':");
  const bool is_identifier = name.find_first_of("-_") != name.npos || lower(name) == "authorization";
  if (!is_quoted && !(is_identifier && rest.starts_with(": "))) return {};
  rest = rest.substr(std::min(rest.find_first_not_of(' ', is_quoted ? 2 : 1), rest.size()));
  for (const std::string_view scheme : {"Bearer ", "Basic ", "token "}) {
    if (rest.starts_with(scheme)) rest.remove_prefix(scheme.size());
  }
  return assigned_value(rest, ",;)}\"'");
}

}  // namespace

bool is_commonplace(std::string_view value) {
  constexpr ptrdiff_t longest_word = 11;
  value = trim(value);
  if (value.size() < shortest_secret || (value.starts_with('/') && path_exists(value))) return true;
  const auto is_in_word = [](char c) { return is_letter(c) || is_one_of(c, "-_ "); };
  const ptrdiff_t letters = std::ranges::count_if(value, is_letter);
  const ptrdiff_t inner_capitals = std::ranges::count_if(value.substr(1), is_capital);
  if (std::ranges::all_of(value, is_in_word))
    return letters <= longest_word && (inner_capitals == 0 || inner_capitals == letters - 1);
  const Quantity number = parse_quantity(value);
  if (number.kind == Quantity::Kind::unreadable || (!number.unit.empty() && !parse_unit(number.unit).known))
    return false;
  return has_text(value, ".") || std::ranges::count_if(value, is_digit) <= longest_word;
}

bool is_secret(std::string_view name, std::string_view value) {
  return names_a_secret(name, true) && holds_a_secret(name, value);
}

std::vector<std::string_view> evident_secrets(std::string_view text) {
  std::vector<std::string_view> found;
  for (size_t at = text.find("://"); at != text.npos; at = text.find("://", at + 1)) {
    add_credentials(text.substr(at + 3), found);
  }
  for (size_t start = 0, end = 0; start < text.size(); start = ++end) {
    while (end < text.size() && (is_word(text[end]) || text[end] == '-')) ++end;
    const std::string_view name = text.substr(start, end - start);
    if (name.size() < std::string_view("token").size()) continue;
    const std::string_view value = value_after(text, start, name);
    if (value.size() >= shortest_secret && names_a_secret(name, false) && holds_a_secret(name, value))
      found.push_back(value);
  }
  return found;
}

}  // namespace furlong
