#include <fcntl.h>

#include "base/unicode.hpp"
#include "pictures/picture_folder.hpp"
#include "pictures/pictures.hpp"
#include "report/tables.hpp"

namespace furlong {

namespace {

constexpr size_t most_chart_files = 1000;
/// More pictures of one kind get a quarter of the pixels, so that they take seconds.
constexpr size_t most_sharp_pictures = 50;

/// Letters of any script stay, and nothing that a path or a shell gives a meaning.
std::string chart_file_name(const Chart& chart) {
  std::string name;
  for (const char c : shorten(printable(chart.title), 60)) {
    if (is_word(c) || static_cast<unsigned char>(c) >= 0x80 || (!name.empty() && is_one_of(c, ".-+"))) {
      name += c;
    } else if (c != '=' && !name.ends_with('_')) {
      name += '_';
    }
  }
  return name.empty() ? "_" : name;
}

void write_picture(PictureFolder& folder, const std::string& stem, const Drawing& drawing, size_t of_its_kind) {
  folder.write(stem + ".png", to_png(drawing, of_its_kind > most_sharp_pictures ? 1 : 2));
  folder.write(stem + ".svg", to_svg(drawing));
}

/// Without their endings.
Strings chart_files(const std::vector<Chart>& charts) {
  Strings stems;
  std::set<std::string> taken;  // in lower case, for the file systems that ignore it
  for (const Chart& chart : charts | std::views::take(most_chart_files)) {
    std::string name = chart_file_name(chart);
    for (int number = 2; !taken.insert(lower(name)).second; ++number) {
      name = fmt::format("{}-{}", chart_file_name(chart), number);
    }
    stems.push_back(chart_prefix + name);
  }
  return stems;
}

}  // namespace

Strings write_picture_set(const Report& report, const ReportHeader& header, const Selection& selection,
                          const Path& folder) {
  PictureFolder set(folder);
  const Report labelled = header.presentation.applied_to(report);
  const std::vector<Chart> charts = make_charts(labelled);
  const Strings stems = chart_files(charts);
  set.refuse_strangers(stems);
  Heatmap heatmap = make_heatmap(labelled);
  if (!header.presentation.title.empty()) heatmap.title = header.presentation.title + " · " + heatmap.title;
  const std::vector<Drawing> pages = draw_heatmap(heatmap);
  for (size_t number = 1; const Drawing& page : pages) {
    write_picture(set, number == 1 ? heatmap_stem : fmt::format("{}_{}", heatmap_stem, number), page, pages.size());
    ++number;
  }
  Document text = heatmap_with_values(heatmap);
  add_failures(text, report);
  add_remarks(text, remarks_on(report));
  set.write(heatmap_stem + ".txt", to_text(text, {}));
  set.write(heatmap_data_name, heatmap_csv(header.presentation.labels.empty() ? heatmap : make_heatmap(report)));
  set.write(page_name, html_page(report, header, selection));

  for (size_t i = 0; i < stems.size(); ++i) {
    write_picture(set, stems[i], draw_chart(charts[i]), charts.size());
    set.write(stems[i] + ".txt", to_text(chart_document(charts[i]), {}));
  }
  Strings warnings;
  if (charts.size() > most_chart_files) {
    warnings.push_back(fmt::format("only the first {} of {} charts were drawn; select others with --only",
                                   most_chart_files, charts.size()));
  }
  if (const Strings strangers = set.remove_older(); !strangers.empty()) {
    warnings.push_back(fmt::format(
        "{} also holds {}, which furlong did not write and which is no part of this report; remove what is out of date",
        short_path(folder), join_some(strangers, 3)));
  }
  return warnings;
}

}  // namespace furlong
