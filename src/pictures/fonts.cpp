#include "pictures/fonts.hpp"

#include <cairo-ft.h>
#include <fribidi.h>
#include <map>

#include "base/embedded.hpp"
#include "base/unicode.hpp"

namespace furlong {

EmbeddedFiles embedded_font();

namespace {

struct Glyph {
  cairo_font_face_t* face = nullptr;
  unsigned long index = 0;
  double advance = 0;  ///< At size 1.
};

class Fonts {
 public:
  /// It lives as long as the program, as cairo keeps using faces after its last call.
  static Fonts& shared() {
    static Fonts& fonts = *new Fonts;
    return fonts;
  }

  const Glyph& glyph(FriBidiChar code) {
    const auto [entry, is_new] = glyphs_.try_emplace(code);
    if (!is_new) return entry->second;
    const Face* face = &own_;
    if (FT_Get_Char_Index(own_.outlines, code) == 0) face = fallback_for(code);
    const FT_UInt index = FT_Get_Char_Index(face->outlines, code);
    FT_Load_Glyph(face->outlines, index, FT_LOAD_NO_SCALE);
    // Whoever opens the SVG may have a font for a character that this machine lacks.
    const double advance =
        index == 0 ? 1 : static_cast<double>(face->outlines->glyph->metrics.horiAdvance) / face->outlines->units_per_EM;
    entry->second = {face->for_cairo, index, advance};
    return entry->second;
  }

 private:
  struct Face {
    FT_Face outlines = nullptr;
    cairo_font_face_t* for_cairo = nullptr;
  };

  Fonts() {
    const std::string_view bytes = embedded_font().front().content;
    if (FT_Init_FreeType(&library_) != 0 || FT_New_Memory_Face(library_, reinterpret_cast<const FT_Byte*>(bytes.data()),
                                                               std::ssize(bytes), 0, &own_.outlines) != 0) {
      fail("cannot load the built-in font; build furlong again");
    }
    own_.for_cairo = cairo_ft_font_face_create_for_ft_face(own_.outlines, FT_LOAD_NO_HINTING);
  }

  const Face* fallback_for(FriBidiChar code) {
    if (installed_ == nullptr) {
      const std::unique_ptr<FcPattern, void (*)(FcPattern*)> wanted(
          FcNameParse(reinterpret_cast<const FcChar8*>("sans-serif")), FcPatternDestroy);
      // Left to itself, fontconfig complains on a system that has no settings for it.
      const std::unique_ptr<FcConfig, void (*)(FcConfig*)> settings(FcConfigCreate(), FcConfigDestroy);
      FcConfigParseAndLoad(settings.get(), nullptr, FcFalse);
      FcConfigBuildFonts(settings.get());
      FcConfigSetCurrent(settings.get());
      FcConfigSubstitute(nullptr, wanted.get(), FcMatchPattern);
      FcDefaultSubstitute(wanted.get());
      FcResult result{};
      installed_ = FcFontSort(nullptr, wanted.get(), FcTrue, nullptr, &result);
    }
    for (int i = 0; installed_ != nullptr && i < installed_->nfont; ++i) {
      FcCharSet* characters = nullptr;
      FcChar8* file = nullptr;
      int index = 0;
      FcPatternGetCharSet(installed_->fonts[i], FC_CHARSET, 0, &characters);
      FcPatternGetString(installed_->fonts[i], FC_FILE, 0, &file);
      FcPatternGetInteger(installed_->fonts[i], FC_INDEX, 0, &index);
      if (file == nullptr || FcCharSetHasChar(characters, code) == 0) continue;
      const auto [entry, is_new] = fallbacks_.try_emplace(i);
      Face& face = entry->second;
      if (is_new && FT_New_Face(library_, reinterpret_cast<const char*>(file), index, &face.outlines) == 0 &&
          FT_IS_SCALABLE(face.outlines)) {
        face.for_cairo = cairo_ft_font_face_create_for_ft_face(face.outlines, FT_LOAD_NO_HINTING);
      }
      if (face.for_cairo != nullptr) return &face;
    }
    return &own_;
  }

  FT_Library library_ = nullptr;
  Face own_;
  FcFontSet* installed_ = nullptr;
  std::map<int, Face> fallbacks_;
  std::unordered_map<FriBidiChar, Glyph> glyphs_;
};

/// From left to right, with Arabic letters in their joined forms.
std::vector<FriBidiChar> visual_order(std::string_view text) {
  std::vector<FriBidiChar> logical(text.size() + 1);
  const FriBidiStrIndex count = fribidi_charset_to_unicode(FRIBIDI_CHAR_SET_UTF8, text.data(),
                                                           static_cast<FriBidiStrIndex>(text.size()), logical.data());
  logical.resize(static_cast<size_t>(count));
  if (logical.size() == text.size()) return logical;
  std::vector<FriBidiChar> visual(logical.size());
  FriBidiParType direction = FRIBIDI_PAR_LTR;
  return fribidi_log2vis(logical.data(), count, &direction, visual.data(), nullptr, nullptr, nullptr) != 0 ? visual
                                                                                                           : logical;
}

/// The size in bytes of the first line.
size_t first_line_size(std::string_view text, double width, double size) {
  size_t fits = 0;
  size_t after_separator = 0;
  for (double used = 0; fits < text.size();) {
    size_t next = fits + 1;
    while (next < text.size() && (static_cast<unsigned char>(text[next]) & 0xC0U) == 0x80) ++next;
    used += text_width(text.substr(fits, next - fits), size);
    if (used > width + 0.01 && fits > 0) return after_separator > 0 ? after_separator : fits;
    if (is_one_of(text[fits], " -_/,")) after_separator = next;
    fits = next;
  }
  return fits;
}

}  // namespace

double text_width(std::string_view text, double size) {
  double width = 0;
  for (const FriBidiChar code : visual_order(text)) width += Fonts::shared().glyph(code).advance * size;
  return width;
}

double widest(const Strings& lines, double size) {
  double width = 0;
  for (const std::string& line : lines) width = std::max(width, text_width(line, size));
  return width;
}

Strings wrap_to_width(std::string_view text, double width, double size) {
  constexpr size_t longest_label = 240;
  const std::string safe = shorten(printable(text), longest_label);
  Strings lines;
  for (std::string_view rest = safe; !rest.empty(); rest.remove_prefix(lines.back().size())) {
    lines.emplace_back(rest.substr(0, first_line_size(rest, width, size)));
  }
  return lines;
}

void show_text(cairo_t* painter, std::string_view text, double size) {
  cairo_glyph_t placed{};
  cairo_get_current_point(painter, &placed.x, &placed.y);
  cairo_set_font_size(painter, size);
  for (const FriBidiChar code : visual_order(text)) {
    const Glyph& glyph = Fonts::shared().glyph(code);
    placed.index = glyph.index;
    cairo_set_font_face(painter, glyph.face);
    cairo_show_glyphs(painter, &placed, 1);
    placed.x += glyph.advance * size;
  }
}

}  // namespace furlong
