#include <fmt/format.h>
#include <array>

#include "pictures/drawing.hpp"

namespace furlong {

namespace {

struct SvgPainter {
  static std::string paint(std::string_view property, Colour colour) {
    return fmt::format(R"({}="#{:06x}")", property, colour);
  }

  static std::string listed(const std::vector<Drawing::Point>& points) {
    std::string text;
    for (const auto& [x, y] : points) text += fmt::format("{}{:.1f},{:.1f}", text.empty() ? "" : " ", x, y);
    return text;
  }

  std::string operator()(const Drawing::Area& area) const {
    return fmt::format(R"(<polygon points="{}" {}{}/>)", listed(area.corners), paint("fill", area.colour),
                       area.opacity < 1 ? fmt::format(R"( opacity="{}")", area.opacity) : "");
  }

  std::string operator()(const Drawing::Line& line) const {
    return fmt::format(R"(<polyline points="{}" fill="none" {} stroke-width="{}"{}/>)", listed(line.points),
                       paint("stroke", line.colour), line.width, line.dashed ? R"( stroke-dasharray="5")" : "");
  }

  std::string operator()(const Drawing::Text& text) const {
    constexpr std::array<std::string_view, 3> anchors{"", R"( text-anchor="middle")", R"( text-anchor="end")"};
    const auto [x, y] = text.at;
    return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" {}{}{}{}>{}</text>)", x, y + text.size * 0.35,
                       paint("fill", text.colour), anchors.at(static_cast<size_t>(text.anchor)),
                       text.size != Drawing::text_size ? fmt::format(R"( font-size="{}")", text.size) : "",
                       text.upright ? fmt::format(R"x( transform="rotate(-90 {:.1f} {:.1f})")x", x, y) : "",
                       xml_text(text.text));
  }
};

}  // namespace

std::string to_svg(const Drawing& drawing) {
  // Other sans-serif fonts are narrower than the one that the layout was measured with, so nothing overflows.
  std::string svg = fmt::format(
      R"(<svg xmlns="{0}" width="{1:.0f}" height="{2:.0f}" viewBox="0 0 {1:.0f} {2:.0f}" role="img" font-size="{3}" )"
      R"(font-family="DejaVu Sans, Helvetica, Arial, sans-serif" stroke-linejoin="round"><title>{4}</title>)",
      "http://www.w3.org/2000/svg", drawing.width, drawing.height, Drawing::text_size, xml_text(drawing.title));
  svg += R"(<rect width="100%" height="100%" fill="#fff"/>)";
  for (const auto& shape : drawing.shapes) svg += '\n' + std::visit(SvgPainter{}, shape);
  return svg + "\n</svg>\n";
}

}  // namespace furlong
