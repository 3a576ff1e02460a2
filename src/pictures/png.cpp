#include <cmath>
#include <memory>
#include <numbers>

#include "base/error.hpp"
#include "pictures/drawing.hpp"
#include "pictures/fonts.hpp"

namespace furlong {

namespace {

struct CairoPainter {
  cairo_t* cairo;

  void use(Colour colour, double opacity = 1) const {
    cairo_set_source_rgba(cairo, (colour >> 16U) / 255.0, (colour >> 8U & 255U) / 255.0, (colour & 255U) / 255.0,
                          opacity);
  }

  void trace(const std::vector<Drawing::Point>& points) const {
    cairo_new_path(cairo);
    for (const auto& [x, y] : points) cairo_line_to(cairo, x, y);
  }

  void operator()(const Drawing::Area& area) const {
    use(area.colour, area.opacity);
    trace(area.corners);
    cairo_fill(cairo);
  }

  void operator()(const Drawing::Line& line) const {
    const double dash = 5;
    use(line.colour);
    trace(line.points);
    cairo_set_line_width(cairo, line.width);
    cairo_set_line_join(cairo, CAIRO_LINE_JOIN_ROUND);
    cairo_set_dash(cairo, &dash, line.dashed ? 1 : 0, 0);
    cairo_stroke(cairo);
  }

  void operator()(const Drawing::Text& text) const {
    use(text.colour);
    cairo_save(cairo);
    cairo_translate(cairo, text.at.x, text.at.y);
    if (text.upright) cairo_rotate(cairo, -std::numbers::pi / 2);
    cairo_move_to(cairo, -text_width(text.text, text.size) * static_cast<int>(text.anchor) / 2, text.size * 0.35);
    show_text(cairo, text.text, text.size);
    cairo_restore(cairo);
  }
};

}  // namespace

std::string to_png(const Drawing& drawing) {
  constexpr double largest_side = 16'000;
  const double scale = std::min(2.0, largest_side / std::max(drawing.width, drawing.height));
  const auto pixels = [&](double length) { return static_cast<int>(std::ceil(length * scale)); };
  const std::unique_ptr<cairo_surface_t, void (*)(cairo_surface_t*)> surface(
      cairo_image_surface_create(CAIRO_FORMAT_RGB24, pixels(drawing.width), pixels(drawing.height)),
      cairo_surface_destroy);
  const std::unique_ptr<cairo_t, void (*)(cairo_t*)> cairo(cairo_create(surface.get()), cairo_destroy);
  const CairoPainter painter{cairo.get()};
  cairo_scale(cairo.get(), scale, scale);
  painter.use(0xFFFFFF);
  cairo_paint(cairo.get());
  for (const auto& shape : drawing.shapes) std::visit(painter, shape);

  std::string bytes;
  const auto append = [](void* to, const unsigned char* data, unsigned size) {
    static_cast<std::string*>(to)->append(data, data + size);
    return CAIRO_STATUS_SUCCESS;
  };
  cairo_status_t status = cairo_status(cairo.get());
  if (status == CAIRO_STATUS_SUCCESS) status = cairo_surface_write_to_png_stream(surface.get(), append, &bytes);
  if (status != CAIRO_STATUS_SUCCESS) {
    fail("cannot paint '{}': {}; select less with --only", drawing.title, cairo_status_to_string(status));
  }
  return bytes;
}

}  // namespace furlong
