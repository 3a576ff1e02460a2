#include <png.h>
#include <cmath>
#include <cstring>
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

/// cairo's own writer tries every filter on every row, which takes longer than the painting and gains nothing here.
std::optional<std::string> encode_png(cairo_surface_t* surface) {
  cairo_surface_flush(surface);
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  image.width = static_cast<png_uint_32>(cairo_image_surface_get_width(surface));
  image.height = static_cast<png_uint_32>(cairo_image_surface_get_height(surface));
  image.format = PNG_FORMAT_RGB;
  image.flags = PNG_IMAGE_FLAG_FAST;

  const unsigned char* painted = cairo_image_surface_get_data(surface);  // a word for each pixel, without padding
  std::vector<uint8_t> colours(size_t{3} * image.width * image.height);
  for (size_t pixel = 0; pixel < colours.size() / 3; ++pixel) {
    uint32_t word = 0;
    std::memcpy(&word, painted + 4 * pixel, sizeof word);
    colours[3 * pixel] = static_cast<uint8_t>(word >> 16U);
    colours[3 * pixel + 1] = static_cast<uint8_t>(word >> 8U);
    colours[3 * pixel + 2] = static_cast<uint8_t>(word);
  }
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::string bytes(size, '\0');
  if (png_image_write_to_memory(&image, bytes.data(), &size, 0, colours.data(), 0, nullptr) == 0) return std::nullopt;
  bytes.resize(size);
  return bytes;
}

}  // namespace

std::string to_png(const Drawing& drawing, double density) {
  constexpr double largest_side = 16'000;
  const double scale = std::min(density, largest_side / std::max(drawing.width, drawing.height));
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

  const cairo_status_t status = cairo_status(cairo.get());
  std::optional<std::string> bytes = status == CAIRO_STATUS_SUCCESS ? encode_png(surface.get()) : std::nullopt;
  if (!bytes) {
    fail("cannot paint '{}': {}; select less with --only", drawing.title,
         status == CAIRO_STATUS_SUCCESS ? "it cannot be stored as PNG" : cairo_status_to_string(status));
  }
  return std::move(*bytes);
}

}  // namespace furlong
