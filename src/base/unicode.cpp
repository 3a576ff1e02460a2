#include "base/unicode.hpp"

#include <fmt/format.h>
#include <utf8proc.h>

#include <array>

namespace furlong {
namespace {

using namespace std::string_view_literals;

constexpr int32_t replacement_character = 0xFFFD;

void append_character(std::string& text, int32_t code) {
  std::array<utf8proc_uint8_t, 4> bytes{};
  const auto size = utf8proc_encode_char(utf8proc_codepoint_valid(code) ? code : replacement_character, bytes.data());
  text.append(bytes.begin(), bytes.begin() + size);
}

/// Removes and returns the first character. A byte that is not UTF-8 gives its negated value.
int32_t take_character(std::string_view& text) {
  int32_t code = 0;
  const auto* bytes = reinterpret_cast<const utf8proc_uint8_t*>(text.data());
  const auto size = utf8proc_iterate(bytes, static_cast<utf8proc_ssize_t>(text.size()), &code);
  text.remove_prefix(size > 0 ? static_cast<size_t>(size) : 1);
  return size > 0 ? code : -int32_t{bytes[0]};
}

int32_t from_windows_1252(int32_t byte) {
  constexpr std::u16string_view from_0x80 = u"€\uFFFD‚ƒ„…†‡ˆ‰Š‹Œ\uFFFDŽ\uFFFD\uFFFD‘’“”•–—˜™š›œ\uFFFDžŸ";
  return byte < 0xA0 ? from_0x80[static_cast<size_t>(byte) - 0x80] : byte;
}

size_t character_width(int32_t code) { return code < 0 ? 1 : static_cast<size_t>(utf8proc_charwidth(code)); }

/// The longest start of the text that is at most `width` wide.
std::string_view head_within(std::string_view text, size_t width) {
  std::string_view rest = text;
  for (size_t used = 0; !rest.empty();) {
    std::string_view next = rest;
    used += character_width(take_character(next));
    if (used > width) break;
    rest = next;
  }
  return text.substr(0, text.size() - rest.size());
}

int32_t code_unit(std::string_view bytes, size_t size, bool little) {
  uint32_t unit = 0;
  for (size_t i = 0; i < size; ++i) unit = unit << 8U | static_cast<unsigned char>(bytes[little ? size - 1 - i : i]);
  return static_cast<int32_t>(unit);
}

}  // namespace

Encoding take_encoding(std::string_view& head) {
  constexpr std::array<std::pair<std::string_view, Encoding>, 5> marks{{{"\xEF\xBB\xBF", Encoding::utf8},
                                                                        {"\xFF\xFE\0\0"sv, Encoding::utf32_little},
                                                                        {"\0\0\xFE\xFF"sv, Encoding::utf32_big},
                                                                        {"\xFF\xFE", Encoding::utf16_little},
                                                                        {"\xFE\xFF", Encoding::utf16_big}}};
  for (const auto& [mark, encoding] : marks) {
    if (head.starts_with(mark)) {
      head.remove_prefix(mark.size());
      return encoding;
    }
  }
  // Without a mark, UTF-16 shows as a NUL in nearly every other byte.
  const size_t pairs = std::min<size_t>(head.size() / 2, 256);
  std::array<size_t, 2> zeros{};
  for (size_t i = 0; i < 2 * pairs; ++i) zeros.at(i % 2) += head[i] == '\0' ? 1 : 0;
  if (pairs >= 4 && zeros[0] == 0 && zeros[1] * 10 >= pairs * 8) return Encoding::utf16_little;
  if (pairs >= 4 && zeros[1] == 0 && zeros[0] * 10 >= pairs * 8) return Encoding::utf16_big;
  return Encoding::utf8;
}

std::string take_utf8(std::string_view& bytes, Encoding encoding) {
  if (encoding == Encoding::utf8) return std::string(std::exchange(bytes, {}));
  const bool little = encoding == Encoding::utf16_little || encoding == Encoding::utf32_little;
  const size_t size = encoding == Encoding::utf16_little || encoding == Encoding::utf16_big ? 2 : 4;
  std::string text;
  while (bytes.size() >= size) {
    int32_t code = code_unit(bytes, size, little);
    if (size == 2 && code >= 0xD800 && code < 0xDC00) {
      if (bytes.size() < 4) break;
      if (const int32_t low = code_unit(bytes.substr(2), 2, little); low >= 0xDC00 && low < 0xE000) {
        code = 0x10000 + (code - 0xD800) * 0x400 + (low - 0xDC00);
        bytes.remove_prefix(2);
      }
    }
    bytes.remove_prefix(size);
    append_character(text, code);
  }
  return text;
}

std::string valid_utf8(std::string_view text) {
  std::string result;
  result.reserve(text.size());
  while (!text.empty()) {
    const auto other = std::ranges::find_if(text, [](char c) { return static_cast<unsigned char>(c) >= 0x80; });
    result.append(text.begin(), other);
    text = {other, text.end()};
    if (text.empty()) break;
    const int32_t code = take_character(text);
    append_character(result, code < 0 ? from_windows_1252(-code) : code);
  }
  return result;
}

std::string decode_text(std::string_view bytes) {
  const Encoding encoding = take_encoding(bytes);
  std::string text = replace_all(valid_utf8(take_utf8(bytes, encoding)), "\r\n", "\n");
  std::ranges::replace(text, '\r', '\n');
  if (text.ends_with('\x1A')) text.pop_back();  // the end-of-file mark of DOS
  return text;
}

std::string printable(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    int32_t code = take_character(text);
    if (code < 0) code = from_windows_1252(-code);
    if (code == '\n') {
      result += "\\n";
    } else if (code == '\t') {
      result += ' ';
    } else if (code < 0x20 || (code >= 0x7F && code < 0xA0)) {
      result += fmt::format("\\x{:02x}", code);
    } else {
      append_character(result, code);
    }
  }
  return result;
}

size_t display_width(std::string_view text) {
  size_t width = 0;
  while (!text.empty()) width += character_width(take_character(text));
  return width;
}

std::string shorten(std::string_view text, size_t width) {
  const size_t whole = display_width(text);
  if (whole <= width) return std::string(text);
  if (width == 0) return {};
  const std::string_view head = head_within(text, width / 2);
  const size_t room = width - 1 - display_width(head);
  std::string_view tail = text.substr(head_within(text, whole - room).size());
  if (display_width(tail) > room) take_character(tail);
  return fmt::format("{}…{}", head, tail);
}

Strings wrap(std::string_view text, size_t width) {
  Strings lines;
  do {
    std::string_view line = head_within(text, std::max<size_t>(width, 2));
    if (line.size() < text.size() && text[line.size()] != ' ') {
      if (const size_t space = line.rfind(' '); space != line.npos && space > 0) line = line.substr(0, space);
    }
    lines.emplace_back(line);
    text.remove_prefix(line.size());
    while (text.starts_with(' ')) text.remove_prefix(1);
  } while (!text.empty());
  return lines;
}

}  // namespace furlong
