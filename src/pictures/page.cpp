#include <zlib.h>

#include "base/embedded.hpp"
#include "base/error.hpp"
#include "pictures/page_data.hpp"
#include "pictures/pictures.hpp"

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

}  // namespace

std::string html_page(const Report& report, const Summary& summary) {
  const std::string data = page_data(report, summary);
  Strings names;
  for (const CellResult* cell : report.cells) add_once(names, cell->stored->benchmark);
  const Keys parts{
      {"title", xml_text(join_some(names, 3))},
      {"headline", xml_text(summary.headline.text)},
      {"style", std::string(page_part("style"))},
      {"script", std::string(page_part("script"))},
      {"data", data.size() > largest_plain_data ? deflated_in_base64(data) : replace_all(data, "<", "\\u003c")}};
  // Names stand between pairs of @ in the frame, so every other piece is one.
  std::string page;
  bool is_name = false;
  for (const std::string_view piece : split(page_part("frame"), '@')) {
    page += is_name ? parts.get(piece) : std::string(piece);
    is_name = !is_name;
  }
  return page;
}

}  // namespace furlong
