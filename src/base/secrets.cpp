#include "base/secrets.hpp"

#include "base/files.hpp"
#include "base/numbers.hpp"
#include "base/units.hpp"

namespace furlong {
namespace {

constexpr std::string_view blanks = " \t\r\n";

bool is_capital(char c) { return c >= 'A' && c <= 'Z'; }

bool names_a_secret(std::string_view name) {
  static const Strings plain_endings{"token", "secret", "secrets", "password", "passwd", "passphrase", "apikey"};
  // Benchmarks have keys and passes too, so these count only in the environment's spelling, or after such a word.
  static const Strings short_words{"key", "pass", "pwd", "pat", "auth", "credential", "credentials", "cookie"};
  static const Strings qualifiers{"api", "access", "private", "auth", "db", "license"};
  static const Strings about_a_secret{"file", "path", "dir", "url", "name", "type", "sock"};
  const Strings words = words_of_name(name);
  if (words.empty() || contains(about_a_secret, words.back())) return false;
  const bool is_of_environment = words.size() > 1 && std::ranges::none_of(name, [](char c) { return c >= 'a'; });
  for (size_t i = 0; i < words.size(); ++i) {
    const std::string before = i > 0 ? words[i - 1] : "";
    if (std::ranges::any_of(plain_endings, [&](const std::string& ending) { return words[i].ends_with(ending); }))
      return true;
    if (before == "public" || before == "cache" || !contains(short_words, words[i])) continue;
    if (is_of_environment || contains(qualifiers, before)) return true;
  }
  return false;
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

std::string_view assigned_value(std::string_view rest, bool is_in_query) {
  if (rest.starts_with('"') || rest.starts_with('\'')) return rest.substr(1, rest.find(rest[0], 1) - 1);
  return rest.substr(0, std::min(rest.find_first_of(blanks), rest.find_first_of(is_in_query ? "&#\"'" : ";\"'")));
}

}  // namespace

bool is_commonplace(std::string_view value) {
  constexpr size_t shortest_secret = 6;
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
  return names_a_secret(name) && !stands_for_a_value(value) && !is_commonplace(value);
}

std::vector<std::string_view> evident_secrets(std::string_view text) {
  std::vector<std::string_view> found;
  for (size_t at = text.find("://"); at != text.npos; at = text.find("://", at + 1)) {
    add_credentials(text.substr(at + 3), found);
  }
  for (size_t sign = text.find('='); sign != text.npos; sign = text.find('=', sign + 1)) {
    size_t start = sign;
    while (start > 0 && (is_word(text[start - 1]) || text[start - 1] == '-')) --start;
    const std::string_view name = text.substr(start, sign - start);
    if (name.size() < std::string_view("token").size() || !names_a_secret(name)) continue;
    const std::string_view value = assigned_value(text.substr(sign + 1), start > 0 && is_one_of(text[start - 1], "?&"));
    if (is_secret(name, value)) found.push_back(value);
  }
  return found;
}

}  // namespace furlong
