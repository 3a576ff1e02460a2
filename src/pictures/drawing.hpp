#pragma once

#include "report/document.hpp"

namespace furlong {

/// A picture as a list of shapes, described once and painted as PNG or SVG. Lengths are in CSS pixels, from the top
/// left.
struct Drawing {
  struct Point {
    double x = 0;
    double y = 0;
  };
  struct Area {
    std::vector<Point> corners;
    Colour colour = 0;
    double opacity = 1;
  };
  struct Line {
    std::vector<Point> points;
    Colour colour = 0;
    double width = 1;
    bool dashed = false;
  };
  enum class Anchor : std::uint8_t { start, middle, end };
  struct Text {
    Point at;  ///< Halfway up its letters.
    std::string text;
    Anchor anchor = Anchor::start;
    Colour colour = ink;
    double size = text_size;
    bool upright = false;  ///< Turned to be read from below.
  };

  static constexpr Colour ink = 0x1F2328;
  static constexpr Colour faint_ink = 0x646C76;
  static constexpr Colour rule = 0xDDE1E6;

  static constexpr double text_size = 12;
  static constexpr double title_size = 15;
  static constexpr double line_height = 16;
  static constexpr double margin = 16;

  double width = 0;
  double height = 0;
  std::string title;
  std::vector<std::variant<Area, Line, Text>> shapes;

  void add(Area area) { shapes.emplace_back(std::move(area)); }
  void add(Line line) { shapes.emplace_back(std::move(line)); }
  void add(Text text) { shapes.emplace_back(std::move(text)); }
  void add_box(Point corner, double across, double down, Colour colour);
  /// Lines that together are centred on `first.at`.
  void add_lines(Text first, const Strings& lines);
  /// Wraps the text to the drawing's width below all that is there, and makes the drawing taller for it.
  void add_paragraph(const std::string& text, Colour colour, double size);
};

/// With `density` pixels for each unit of length, or fewer for a very large drawing.
std::string to_png(const Drawing& drawing, double density);

std::string to_svg(const Drawing& drawing);

}  // namespace furlong
