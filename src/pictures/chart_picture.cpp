#include <cmath>
#include <numbers>

#include "pictures/fonts.hpp"
#include "pictures/pictures.hpp"
#include "pictures/scale_axis.hpp"
#include "report/wording.hpp"

namespace furlong {

namespace {

class ChartPicture {
 public:
  explicit ChartPicture(const Chart& chart) {
    // Beside a curve, what was worked out from it needs no bars; the numbers are in the text.
    const bool has_curve = !chart.panels.front().over.empty();
    std::vector<const Chart::Panel*> panels;
    for (const Chart::Panel& panel : chart.panels) {
      const bool is_left_out = has_curve && panel.over.empty() && !panel.metric->of.empty();
      if (panels.size() < most_panels && !is_left_out) panels.push_back(&panel);
    }
    drawing.title = chart.title;
    drawing.width = 720;
    drawing.height = Drawing::margin;
    drawing.add_paragraph(chart.title, Drawing::ink, Drawing::title_size);
    if (has_curve) draw_legend(*panels.front());
    for (const Chart::Panel* panel : panels) {
      drawing.height += 10;
      drawing.add_paragraph(metric_title(*panel->metric), Drawing::faint_ink, size);
      drawing.height += 10;
      if (panel->over.empty()) {
        draw_bars(*panel);
      } else {
        draw_curves(*panel);
      }
    }
    drawing.height += Drawing::margin;
  }

  Drawing drawing;

 private:
  using Point = Drawing::Point;
  using Anchor = Drawing::Anchor;
  static constexpr double size = Drawing::text_size;
  static constexpr size_t most_panels = 8;
  static constexpr size_t most_markers = 40;

  static Colour colour_of(const Chart::Series& series) { return variant_colour(series.style, series.is_baseline); }

  void draw_line(const Chart::Series& series, std::vector<Point> points) {
    drawing.add(Drawing::Line{std::move(points), colour_of(series), 1.8, series.style / 7 % 2 == 1});
  }

  /// The shapes tell series apart where their colours do not.
  void draw_marker(const Chart::Series& series, Point centre) {
    constexpr std::array<std::pair<int, double>, 4> shapes{{{10, 0}, {4, 0.5}, {3, 0}, {4, 0}}};
    const auto [corners, turn] = shapes.at(series.style % shapes.size());
    const double radius = corners > 4 ? 3.2 : 4.3;
    Drawing::Area marker{{}, colour_of(series)};
    for (int i = 0; i < corners; ++i) {
      const double angle = 2 * std::numbers::pi * (i + turn) / corners;
      marker.corners.push_back({centre.x + radius * std::sin(angle), centre.y - radius * std::cos(angle)});
    }
    drawing.add(std::move(marker));
  }

  void draw_legend(const Chart::Panel& panel) {
    constexpr double sample = 34;
    const double right = drawing.width - Drawing::margin;
    double x = Drawing::margin;
    double top = drawing.height + 4;
    for (const Chart::Series& series : panel.series) {
      const auto failed =
          std::ranges::find_if(series.points, [](const Chart::Point& point) { return !point.entry.failure().empty(); });
      const std::string note = failed != series.points.end() ? " (" + status_label(failed->entry.failure()) + ')' : "";
      const Strings lines = wrap_to_width(series.label + note, right - Drawing::margin - sample, size);
      if (lines.empty()) continue;
      if (x + sample + widest(lines, size) > right) {
        x = Drawing::margin;
        top = drawing.height;
      }
      const double height = Drawing::line_height * static_cast<double>(lines.size()) + 2;
      draw_line(series, {{x, top + height / 2}, {x + sample - 6, top + height / 2}});
      draw_marker(series, {x + sample / 2 - 3, top + height / 2});
      drawing.add_lines({{x + sample, top + height / 2}, ""}, lines);
      x += sample + widest(lines, size) + 18;
      drawing.height = std::max(drawing.height, top + height);
    }
  }

  void draw_curves(const Chart::Panel& panel) {
    std::vector<double> places;
    std::vector<double> values;
    for (const Chart::Series& series : panel.series) {
      for (const auto& [place, x, entry, is_winner] : series.points) {
        places.push_back(x);
        if (entry.value()) values.push_back(*entry.value());
      }
    }
    ScaleAxis across =
        panel.has_named_places ? ScaleAxis::of_values(places, "", false) : ScaleAxis::of_places(places, panel.over);
    if (panel.has_named_places) {
      across.ticks.clear();
      for (const Chart::Point& point : panel.series.front().points) across.ticks.push_back({point.x, point.place});
    }
    const ScaleAxis up = ScaleAxis::of_values(values, panel.metric->unit, true);
    constexpr double left = 84;
    const double right = drawing.width - 48;
    const double top = drawing.height;
    const double bottom = top + 250;
    const auto at = [&](double x, double y) {
      return Point{left + (right - left) * across.fraction(x), bottom - (bottom - top) * up.fraction(y)};
    };

    double free_above = HUGE_VAL;
    for (const auto& [value, label] : up.ticks) {
      const double y = at(0, value).y;
      if (y > free_above) continue;
      drawing.add(Drawing::Line{{{left, y}, {right, y}}, Drawing::rule});
      drawing.add(Drawing::Text{{left - 8, y}, label, Anchor::end, Drawing::faint_ink});
      free_above = y - Drawing::line_height;
    }
    draw_place_ticks(across, [&](double x) { return at(x, 0).x; }, top, bottom);
    drawing.add_lines({{(left + right) / 2, bottom + 34}, "", Anchor::middle, Drawing::faint_ink},
                      {wrap_to_width(panel.over, right - left, size).front()});
    for (const Chart::Series& series : panel.series) draw_curve(series, at);
    drawing.height = bottom + 44;
  }

  /// As many as have room.
  void draw_place_ticks(const ScaleAxis& axis, const std::function<double(double)>& x_of, double top, double bottom) {
    double room = 0;
    for (const ScaleAxis::Tick& tick : axis.ticks) room = std::max(room, text_width(tick.label, size) + 10);
    double free_from = 0;
    for (const auto& [value, label] : axis.ticks) {
      const double x = x_of(value);
      if (x < free_from) continue;
      drawing.add(Drawing::Line{{{x, top}, {x, bottom + 4}}, Drawing::rule});
      drawing.add(Drawing::Text{{x, bottom + 15}, label, Anchor::middle, Drawing::faint_ink});
      free_from = x + room;
    }
  }

  void draw_curve(const Chart::Series& series, const std::function<Point(double, double)>& at) {
    std::vector<Point> line;
    Drawing::Area band{{}, colour_of(series), 0.16};
    std::vector<Point> lower_edge;
    for (const auto& [place, x, entry, is_winner] : series.points) {
      if (!entry.value()) continue;
      const double spread = entry.sample->spread.value_or(0);
      line.push_back(at(x, *entry.value()));
      band.corners.push_back(at(x, *entry.value() + spread));
      lower_edge.push_back(at(x, *entry.value() - spread));
    }
    band.corners.insert(band.corners.end(), lower_edge.rbegin(), lower_edge.rend());
    drawing.add(std::move(band));
    if (line.size() <= most_markers) {
      for (const Point& point : line) draw_marker(series, point);
    }
    draw_line(series, std::move(line));
  }

  void draw_bars(const Chart::Panel& panel) {
    constexpr double widest_label = 250;
    std::vector<double> values;
    std::vector<double> reaches;
    double label_width = 0;
    for (const Chart::Series& series : panel.series) {
      label_width = std::max(label_width, widest(wrap_to_width(series.label, widest_label, size), size));
      const Entry& entry = series.points.front().entry;
      if (!entry.value()) continue;
      values.push_back(*entry.value());
      reaches.push_back(entry.sample->typical() + std::copysign(entry.sample->spread.value_or(0), *entry.value()));
    }
    const ScaleAxis axis = ScaleAxis::of_values(reaches, panel.metric->unit, false);
    const Scale scale(panel.metric->unit, values);
    const double left = Drawing::margin + label_width + 10;
    const auto figure = [&](const Chart::Series& series) {
      const Sample& sample = *series.points.front().entry.sample;
      const std::string change = sample.change != nullptr ? " (" + heat_of(sample).text + ')' : "";
      const std::string mark = series.points.front().is_winner ? "★ " : "";
      return mark + scale.text(sample.typical(), sample.spread > 0 ? sample.spread : std::nullopt) + change;
    };
    double figure_width = 0;
    for (const Chart::Series& series : panel.series) {
      const Entry& entry = series.points.front().entry;
      if (entry.value()) figure_width = std::max(figure_width, text_width(figure(series), size));
    }
    const double right = drawing.width - Drawing::margin - figure_width - 24;
    const auto x_of = [&](double value) { return left + (right - left) * axis.fraction(value); };
    const double top = drawing.height;
    const auto first_bar = std::ssize(drawing.shapes);
    for (const Chart::Series& series : panel.series) {
      const Strings lines = wrap_to_width(series.label, widest_label, size);
      const double height = Drawing::line_height * static_cast<double>(std::max<size_t>(lines.size(), 1)) + 8;
      drawing.height += height;
      const double y = drawing.height - height / 2;
      drawing.add_lines({{left - 10, y}, "", Anchor::end}, lines);
      const Entry& entry = series.points.front().entry;
      if (!entry.value()) {
        drawing.add_lines({{x_of(0) + 6, y}, "", Anchor::start, Drawing::faint_ink},
                          wrap_to_width(status_label(entry.failure()), drawing.width - left - 22, size));
        continue;
      }
      const double value = entry.sample->typical();
      const double spread = entry.sample->spread.value_or(0);
      drawing.add_box({x_of(0), y - 8}, x_of(value) - x_of(0), 16, colour_of(series));
      if (spread > 0) {
        drawing.add(Drawing::Line{{{x_of(value - spread), y}, {x_of(value + spread), y}}, Drawing::ink, 1.5});
      }
      drawing.add(Drawing::Text{{drawing.width - Drawing::margin, y}, figure(series), Anchor::end});
    }
    const auto first_tick = std::ssize(drawing.shapes);
    draw_place_ticks(axis, x_of, top, drawing.height);
    std::rotate(drawing.shapes.begin() + first_bar, drawing.shapes.begin() + first_tick,
                drawing.shapes.end());  // behind the bars
    drawing.height += 24;
  }
};

}  // namespace

Drawing draw_chart(const Chart& chart) { return ChartPicture(chart).drawing; }

}  // namespace furlong
