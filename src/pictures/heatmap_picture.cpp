#include "pictures/fonts.hpp"
#include "pictures/pictures.hpp"

namespace furlong {

namespace {

constexpr size_t rows_per_page = 50;
constexpr size_t columns_per_page = 24;

class HeatmapPage {
 public:
  HeatmapPage(const Heatmap& heatmap, std::span<const Heatmap::Row> rows, std::span<const size_t> columns,
              const std::string& title)
      : heatmap_(heatmap), rows_(rows), columns_(columns) {
    measure();
    drawing.title = title;
    drawing.width = std::max(left_ + cell_width_ * static_cast<double>(columns.size()), 560.0) + Drawing::margin;
    drawing.height = Drawing::margin;
    drawing.add_paragraph(title, Drawing::ink, Drawing::title_size);
    drawing.height += 10;
    if (!heatmap.has_one_metric()) draw_metrics();
    draw_headings();
    for (const Heatmap::Row& row : rows) draw_row(row);
    draw_legend();
  }

  Drawing drawing;

 private:
  using Text = Drawing::Text;
  using Anchor = Drawing::Anchor;
  static constexpr double size = Drawing::text_size;
  static constexpr double gap = 14;

  static double height_of(size_t lines) {
    return Drawing::line_height * static_cast<double>(std::max<size_t>(lines, 1)) + 8;
  }
  [[nodiscard]] double x_of(size_t position) const { return left_ + cell_width_ * static_cast<double>(position); }

  void measure() {
    constexpr double widest_label = 340;
    for (const std::string& key : heatmap_.row_keys) {
      double width = widest(wrap_to_width(key, widest_label, size), size);
      for (const Heatmap::Row& row : rows_) {
        width = std::max(width, widest(wrap_to_width(row.keys.get(key), widest_label, size), size));
      }
      label_widths_.push_back(width);
      left_ += width + gap;
    }
    // A few columns can be wide enough for their names. Many cannot, and then the names stand upright.
    const double roomy = std::min(220.0, 1000 / static_cast<double>(std::max<size_t>(columns_.size(), 1)));
    for (const size_t column : columns_) {
      for (const Heatmap::Row& row : rows_) {
        cell_width_ = std::max(cell_width_, widest(wrap_to_width(row.cells[column].heat.text, 110, size), size) + gap);
      }
      const Heatmap::Column& shown = heatmap_.columns[column];
      const double name = widest(wrap_to_width(shown.label, roomy, size), size);
      const double metric =
          heatmap_.has_one_metric() ? 0 : widest(wrap_to_width(shown.metric->name, roomy, size), size);
      if (columns_.size() <= 12) cell_width_ = std::max(cell_width_, std::max(name, metric) + gap);
    }
  }

  void draw_metrics() {
    std::vector<std::tuple<size_t, size_t, Strings>> spans;
    size_t most_lines = 0;
    for (size_t first = 0, end = 0; first < columns_.size(); first = end) {
      const Metric& metric = *heatmap_.columns[columns_[first]].metric;
      const auto is_alike = [&](const Metric& other) {
        return other.name == metric.name && other.better == metric.better;
      };
      while (end < columns_.size() && is_alike(*heatmap_.columns[columns_[end]].metric)) ++end;
      Strings lines = wrap_to_width(metric.name, x_of(end) - x_of(first) - 6, size);
      if (metric.better != Better::neither) {
        lines.emplace_back(metric.better == Better::lower ? "↓ better" : "↑ better");
      }
      most_lines = std::max(most_lines, lines.size());
      spans.emplace_back(first, end, std::move(lines));
    }
    drawing.height += height_of(most_lines);
    const double bottom = drawing.height;
    for (const auto& [first, end, lines] : spans) {
      drawing.add_lines({{(x_of(first) + x_of(end)) / 2, bottom - height_of(lines.size()) / 2}, "", Anchor::middle},
                        lines);
      drawing.add(Drawing::Line{{{x_of(first) + 3, bottom}, {x_of(end) - 3, bottom}}, Drawing::faint_ink});
    }
  }

  void draw_headings() {
    const auto wrapped = [&](size_t column, double width) {
      return wrap_to_width(heatmap_.columns[column].label, width, size);
    };
    const bool upright =
        std::ranges::any_of(columns_, [&](size_t column) { return wrapped(column, cell_width_ - 6).size() > 4; });
    double room = upright ? 200 : cell_width_ - 6;
    const auto overflows = [&](size_t column) { return height_of(wrapped(column, room).size()) > cell_width_; };
    while (upright && std::ranges::any_of(columns_, overflows)) room += 50;
    double height = 0;
    for (const size_t column : columns_) {
      height = std::max(height,
                        upright ? widest(wrapped(column, room), size) + 10 : height_of(wrapped(column, room).size()));
    }
    for (size_t i = 0; i < label_widths_.size(); ++i) {
      height = std::max(height, height_of(wrap_to_width(heatmap_.row_keys[i], label_widths_[i], size).size()));
    }
    drawing.height += height;
    const double bottom = drawing.height;
    for (size_t i = 0; i < columns_.size(); ++i) {
      const Strings lines = wrapped(columns_[i], room);
      const Drawing::Point at{x_of(i) + cell_width_ / 2, bottom - (upright ? 6 : height_of(lines.size()) / 2)};
      drawing.add_lines({at, "", upright ? Anchor::start : Anchor::middle, Drawing::ink, size, upright}, lines);
    }
    double x = Drawing::margin;
    for (size_t i = 0; i < label_widths_.size(); ++i) {
      const Strings lines = wrap_to_width(heatmap_.row_keys[i], label_widths_[i], size);
      drawing.add_lines({{x, bottom - height_of(lines.size()) / 2}, "", Anchor::start, Drawing::faint_ink}, lines);
      x += label_widths_[i] + gap;
    }
  }

  void draw_cell(const Heat& heat, double x, double width, double height, const Strings& lines) {
    drawing.add_box({x + 1, drawing.height + 1}, width - 2, height - 2, heat.colour());
    drawing.add_lines({{x + width / 2, drawing.height + height / 2},
                       "",
                       Anchor::middle,
                       heat.muted && std::abs(heat.shade) < 2 ? Drawing::faint_ink : ink_on(heat.colour())},
                      lines);
  }

  void draw_row(const Heatmap::Row& row) {
    std::vector<Strings> texts;
    for (size_t i = 0; i < label_widths_.size(); ++i) {
      texts.push_back(wrap_to_width(row.keys.get(heatmap_.row_keys[i]), label_widths_[i], size));
    }
    for (const size_t column : columns_) {
      texts.push_back(wrap_to_width(row.cells[column].heat.text, cell_width_ - gap, size));
    }
    const double height = height_of(texts.empty() ? 1 : std::ranges::max(texts, {}, &Strings::size).size());
    double x = Drawing::margin;
    for (size_t i = 0; i < label_widths_.size(); ++i) {
      drawing.add_lines({{x, drawing.height + height / 2}, ""}, texts[i]);
      x += label_widths_[i] + gap;
    }
    for (size_t i = 0; i < columns_.size(); ++i) {
      const Heat& heat = row.cells[columns_[i]].heat;
      if (!heat.text.empty()) draw_cell(heat, x_of(i), cell_width_, height, texts[label_widths_.size() + i]);
    }
    drawing.height += height;
  }

  void draw_legend() {
    constexpr double swatch = 42;
    drawing.height += 14;
    const double middle = drawing.height + 10;
    drawing.add(Text{{Drawing::margin, middle}, "worse", Anchor::start, Drawing::faint_ink});
    double x = Drawing::margin + 42;
    for (int shade = -5; shade <= (heatmap_.can_be_better ? 5 : 0); ++shade) {
      const auto step = static_cast<size_t>(std::abs(shade));
      draw_cell({.shade = shade}, x, swatch, 20,
                {step < 2 ? "" : fmt::format("{:.0f}%", shade_steps.at(step - 2) * 100)});
      x += swatch;
    }
    drawing.add(Text{
        {x + 6, middle}, heatmap_.can_be_better ? "better" : "level with the best", Anchor::start, Drawing::faint_ink});
    drawing.height += 28;
    drawing.add_paragraph(heatmap_.legend, Drawing::faint_ink, size);
    drawing.height += Drawing::margin;
  }

  const Heatmap& heatmap_;
  std::span<const Heatmap::Row> rows_;
  std::span<const size_t> columns_;
  std::vector<double> label_widths_;
  double left_ = Drawing::margin;
  double cell_width_ = 68;
};

/// Parts of nearly equal size, so that no page holds only a row or two.
template <typename T>
std::vector<std::span<const T>> pages_of(const std::vector<T>& all, size_t most) {
  const size_t count = std::max<size_t>(1, (all.size() + most - 1) / most);
  std::vector<std::span<const T>> pages;
  for (size_t i = 0; i < count; ++i) {
    pages.emplace_back(all.data() + all.size() * i / count, all.data() + all.size() * (i + 1) / count);
  }
  return pages;
}

}  // namespace

std::vector<Drawing> draw_heatmap(const Heatmap& heatmap) {
  const std::vector<size_t> shown = heatmap.columns_of_changes();
  const auto row_pages = pages_of(heatmap.rows, rows_per_page);
  const auto column_pages = pages_of(shown, columns_per_page);
  const size_t count = row_pages.size() * column_pages.size();
  std::vector<Drawing> pages;
  for (const auto& rows : row_pages) {
    for (const auto& columns : column_pages) {
      const std::string number = count > 1 ? fmt::format(" (page {} of {})", pages.size() + 1, count) : "";
      pages.push_back(
          HeatmapPage(heatmap, rows, columns, heatmap.rows.empty() ? "No run gave a result" : heatmap.title + number)
              .drawing);
    }
  }
  return pages;
}

}  // namespace furlong
