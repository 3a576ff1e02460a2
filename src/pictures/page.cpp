#include "pictures/page.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include "base/embedded.hpp"

namespace furlong {

EmbeddedFiles embedded_page();

namespace {

/// Up to here the data stays plain, so that the file can be searched.
constexpr size_t largest_plain_data = size_t{1} << 20U;

std::string_view page_part(std::string_view name) {
  const EmbeddedFiles files = embedded_page();
  return std::ranges::find(files, name, &EmbeddedFile::name)->content;
}

std::string deflated_in_base64(const std::string& text) {
  uLongf size = compressBound(text.size());
  std::vector<Bytef> bytes(size + 2);
  if (compress(bytes.data(), &size, reinterpret_cast<const Bytef*>(text.data()), text.size()) != Z_OK) {
    throw std::bad_alloc();
  }
  constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string encoded;
  for (size_t bit = 0; bit < size * 8; bit += 6) {
    const unsigned pair = unsigned{bytes[bit / 8]} << 8U | bytes[bit / 8 + 1];
    encoded += digits[pair >> (10 - bit % 8) & 63U];
  }
  return encoded;
}

/// The modules become one, so their imports and exports go.
std::string joined_modules(const Strings& names) {
  std::string script;
  for (const std::string& name : names) {
    for (std::string_view line : split(page_part(name), '\n')) {
      if (line.starts_with("export ")) line.remove_prefix(std::string_view("export ").size());
      if (!line.starts_with("import ")) script.append(line) += '\n';
    }
  }
  return script;
}

std::string_view tone_class(Tone tone) {
  if (tone == Tone::bad) return "bad";
  if (tone == Tone::warning) return "unsure";
  return tone == Tone::good ? "good" : "";
}

}  // namespace

std::string to_html(const Page& page) {
  std::string facts;
  for (const auto& [name, text] : page.facts)
    facts += fmt::format("<div><dt>{}</dt><dd>{}</dd></div>", xml_text(name), xml_text(text));
  const Keys parts{{"title", xml_text(page.title)},
                   {"description", xml_text(page.description)},
                   {"facts", facts},
                   {"tone", std::string(tone_class(page.headline.tone))},
                   {"headline", xml_text(page.headline.text)},
                   {"opening", to_html(page.opening)},
                   {"style", std::string(page_part("style"))},
                   {"script", joined_modules(page.modules)},
                   {"data", page.data.size() > largest_plain_data ? deflated_in_base64(page.data)
                                                                  : replace_all(page.data, "<", "\\u003c")}};
  // Names stand between pairs of @ in the frame, so every other piece is one.
  std::string html;
  bool is_name = false;
  for (const std::string_view piece : split(page_part("frame"), '@')) {
    html += is_name ? parts.get(piece) : std::string(piece);
    is_name = !is_name;
  }
  return html;
}

}  // namespace furlong
