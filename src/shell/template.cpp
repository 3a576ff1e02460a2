#include "shell/template.hpp"

#include <cstdlib>

#include "base/numbers.hpp"
#include "shell/words.hpp"

namespace furlong {
namespace {

using Pieces = std::vector<Template::Piece>;

void append_text(Pieces& pieces, std::string_view text) {
  if (pieces.empty() || pieces.back().slot) pieces.emplace_back();
  pieces.back().text += text;
}

bool is_plain_name(std::string_view name) {
  const std::vector<std::string_view> parts = split(name, '.');
  return parts.size() <= 2 && std::ranges::all_of(parts, is_identifier);
}

std::optional<Slot> parse_slot(std::string_view inside) {
  const bool words = inside.ends_with("...");
  if (words) inside.remove_suffix(3);
  Slot slot{std::string(inside), words};
  const std::optional<Slot> chooser = slot.field_chooser();
  const bool is_valid = chooser ? is_identifier(inside.substr(0, inside.find(".{"))) && is_plain_name(chooser->name)
                                : is_plain_name(inside);
  return is_valid ? std::optional(std::move(slot)) : std::nullopt;
}

std::string escaped(const std::string& value, const Slot& slot, const Place& place) {
  if (!slot.document_end.empty()) {
    for (const std::string_view line : split(value, '\n')) {
      if (trim(line) == slot.document_end) {
        fail(place, "the value of {{{}}} would end its here-document; use another word than {}", slot.name, line);
      }
    }
  }
  const std::string gap = slot.touches_syntax ? "\"\"" : "";
  switch (slot.quoting) {
    case Quoting::bare: return gap + shell_quote(value);
    case Quoting::single_quotes: return replace_all(value, "'", "'\\''");
    case Quoting::double_quotes: return gap + escape_each(value, "$`\"\\");
    case Quoting::here_document: return escape_each(value, "$`\\");
    case Quoting::arithmetic:
      if (!parse_double(value)) {
        fail(place, "{{{}}} stands in arithmetic, but its value '{}' is no number", slot.name, value);
      }
      return value;
    case Quoting::literal_document:
    case Quoting::text: break;
  }
  return value;
}

std::string filled(const std::string& value, const Slot& slot, const Place& place) {
  std::string text;
  if (!slot.words) {
    text = escaped(value, slot, place);
  } else if (const std::optional<Strings> words = split_words(value)) {
    text = slot.quoting == Quoting::bare ? shell_join(*words) : escaped(join(*words, " "), slot, place);
  } else {
    fail(place, "{{{}...}} cannot be split into words, as a quote in it is not closed: {}", slot.name, value);
  }
  return slot.in_backticks ? escape_each(text, "`\\") : text;
}

size_t closing_brace(std::string_view text) {
  int depth = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '{') ++depth;
    if (text[i] != '}') continue;
    --depth;
    if (depth == 0) return i;
  }
  return text.npos;
}

size_t variable_length(std::string_view text) {
  if (text.empty() || is_digit(text[0])) return 0;
  return static_cast<size_t>(std::ranges::find_if_not(text, is_word) - text.begin());
}

enum class Variables : std::uint8_t { none, braced, any };

void parse_plain(Pieces& pieces, std::string_view text, Variables variables, const Place& place);

/// Takes `${NAME}` or `${NAME:-default}`. Whether the default applies is decided now, from the present environment.
void take_variable(Pieces& pieces, std::string_view& text, const Place& place) {
  const size_t end = closing_brace(text);
  const std::string_view inside = text.substr(2, end == text.npos ? 0 : end - 2);
  const std::string name(inside.substr(0, variable_length(inside)));
  const std::string_view rest = inside.substr(name.size());
  if (name.empty() || (!rest.empty() && !rest.starts_with(":-"))) {
    fail(place, "cannot read '{}'; an env value may hold ${{NAME}} and ${{NAME:-default}}", text);
  }
  if (!rest.empty() && environment().get(name).empty()) {
    parse_plain(pieces, rest.substr(2), Variables::any, place);
  } else {
    pieces.push_back({"", Slot{'$' + name}});
  }
  text.remove_prefix(end + 1);
}

void parse_plain(Pieces& pieces, std::string_view text, Variables variables, const Place& place) {
  while (!text.empty()) {
    if (variables != Variables::none && text.starts_with("${")) {
      take_variable(pieces, text, place);
    } else if (const size_t length = text[0] == '$' ? variable_length(text.substr(1)) : 0;
               length > 0 && variables == Variables::any) {
      pieces.push_back({"", Slot{std::string(text.substr(0, length + 1))}});
      text.remove_prefix(length + 1);
    } else if (std::optional<Template::Piece> piece = take_placeholder(text)) {
      pieces.push_back(std::move(*piece));
    } else {
      const size_t size = text.starts_with("${") ? 2 : 1;
      append_text(pieces, text.substr(0, size));
      text.remove_prefix(size);
    }
  }
}

std::string written(const Slot& slot) {
  if (slot.name.starts_with('$')) return "${" + slot.name.substr(1) + '}';
  return '{' + slot.name + (slot.words ? "...}" : "}");
}

}  // namespace

std::optional<Slot> Slot::field_chooser() const {
  const size_t at = name.find(".{");
  if (at == name.npos || !name.ends_with('}')) return std::nullopt;
  return Slot{name.substr(at + 2, name.size() - at - 3)};
}

std::optional<Template::Piece> take_placeholder(std::string_view& text) {
  if (!text.starts_with('{')) return std::nullopt;
  const bool doubled = text.starts_with("{{");
  const size_t start = doubled ? 2 : 1;
  const auto next_stop = [&](size_t from) { return text.find_first_of("{} \n", from); };
  size_t end = next_stop(start);
  if (end != text.npos && text.substr(end - 1).starts_with(".{")) {  // a placeholder chooses the field
    const size_t inner_end = next_stop(end + 1);
    end = inner_end == text.npos ? inner_end : next_stop(inner_end + 1);
  }
  if (end == text.npos || !text.substr(end).starts_with(doubled ? "}}" : "}")) return std::nullopt;
  std::optional<Slot> slot = parse_slot(text.substr(start, end - start));
  if (!slot) return std::nullopt;
  text.remove_prefix(end + start);
  return doubled ? Template::Piece{written(*slot)} : Template::Piece{"", std::move(slot)};
}

Template Template::plain(std::string_view text, Place place) {
  Pieces pieces;
  parse_plain(pieces, text, Variables::none, place);
  return {std::move(pieces), std::move(place)};
}

Template Template::environment(std::string_view text, Place place) {
  Pieces pieces;
  parse_plain(pieces, text, Variables::braced, place);
  return {std::move(pieces), std::move(place)};
}

Template Template::bind(const Lookup& lookup) const {
  Pieces pieces;
  for (const Piece& piece : pieces_) {
    if (!piece.slot) {
      append_text(pieces, piece.text);
    } else if (const std::optional<std::string> value = lookup(*piece.slot)) {
      append_text(pieces, filled(*value, *piece.slot, place_));
    } else {
      pieces.push_back(piece);
    }
  }
  return {std::move(pieces), place_};
}

Template::Lookup Template::lookup_in(const Keys& values) {
  return [&values](const Slot& slot) {
    const std::string* value = values.find(slot.name);
    return value != nullptr ? std::optional(*value) : std::nullopt;
  };
}

std::string Template::text() const {
  std::string result;
  for (const Piece& piece : pieces_) result += piece.slot ? written(*piece.slot) : piece.text;
  return result;
}

std::string Template::as_shell_word() const {
  std::string result;
  for (const Piece& piece : pieces_) {
    if (piece.slot) {
      result += piece.slot->name.starts_with('$') ? '"' + written(*piece.slot) + '"' : written(*piece.slot);
    } else if (!piece.text.empty()) {
      result += shell_quote(piece.text);
    }
  }
  return result.empty() ? "''" : result;
}

std::vector<Slot> Template::slots() const {
  std::vector<Slot> result;
  for (const Piece& piece : pieces_) {
    if (piece.slot) result.push_back(*piece.slot);
  }
  return result;
}

bool Template::uses(std::string_view name) const {
  return std::ranges::any_of(pieces_, [&](const Piece& piece) { return piece.slot && piece.slot->name == name; });
}

}  // namespace furlong
