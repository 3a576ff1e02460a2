#include <set>

#include <fcntl.h>
#include <ranges>
#include "base/unicode.hpp"
#include "pictures/pictures.hpp"
#include "report/tables.hpp"

namespace furlong {

namespace {

constexpr size_t most_chart_files = 1000;
/// More pictures of one kind get a quarter of the pixels, so that they take seconds.
constexpr size_t most_sharp_pictures = 50;
const std::string chart_folder = "per_test";
const std::string page_name = "index.html";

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

class SetWriter {
 public:
  explicit SetWriter(Path folder) : folder_(std::move(folder)) {
    make_folders(folder_);
    const std::string index = read_if_possible(folder_ / set_index_name);
    for (const std::string_view name : split(index, '\n')) older_.emplace(name);
    index_ = Descriptor::open(folder_ / set_index_name, O_WRONLY | O_CREAT | O_APPEND);
  }

  /// The name is listed first, so that a set that was interrupted is cleared away too.
  void write(const std::string& name, std::string_view content) {
    index_.write(name + '\n', set_index_name);
    write_file(folder_ / name, content);
    written_.insert(name);
  }

  void write(const std::string& stem, const Drawing& drawing, size_t of_its_kind) {
    write(stem + ".png", to_png(drawing, of_its_kind > most_sharp_pictures ? 1 : 2));
    write(stem + ".svg", to_svg(drawing));
  }

  /// Returns the files that look like part of a set, and that furlong did not write.
  Strings finish() {
    Strings strangers;
    for (const std::string& name : list_files(folder_, 2)) {
      const bool is_of_a_set =
          name == page_name || name.starts_with("heatmap_") || name.starts_with(chart_folder + '/');
      if (written_.contains(name) || !is_of_a_set) continue;
      if (older_.contains(name)) {
        std::filesystem::remove(folder_ / name);
      } else {
        strangers.push_back(name);
      }
    }
    write_file(folder_ / set_index_name, join({written_.begin(), written_.end()}, "\n") + '\n');
    return strangers;
  }

 private:
  Path folder_;
  Descriptor index_;
  std::set<std::string> older_;
  std::set<std::string> written_;
};

}  // namespace

void remove_picture_set(const Path& folder) {
  if (path_exists(folder / set_index_name)) SetWriter(folder).finish();
}

Strings write_picture_set(const Report& report, const Summary& summary, const Selection& selection,
                          const Path& folder) {
  SetWriter set(folder);
  const Report labelled = summary.presentation.applied_to(report);
  Heatmap heatmap = make_heatmap(labelled);
  if (!summary.presentation.title.empty()) heatmap.title = summary.presentation.title + " · " + heatmap.title;
  const std::vector<Drawing> pages = draw_heatmap(heatmap);
  for (size_t number = 1; const Drawing& page : pages) {
    set.write(number == 1 ? "heatmap_summary" : fmt::format("heatmap_summary_{}", number), page, pages.size());
    ++number;
  }
  Document text = heatmap_with_values(heatmap);
  add_failures(text, report);
  add_remarks(text, report.notes, report.warnings);
  set.write("heatmap_summary.txt", to_text(text, {}));
  set.write("heatmap_data.csv", heatmap_csv(summary.presentation.labels.empty() ? heatmap : make_heatmap(report)));
  set.write(page_name, html_page(report, summary, selection));

  const std::vector<Chart> charts = make_charts(labelled);
  make_folders(folder / chart_folder);
  std::set<std::string> taken;  // in lower case, for the file systems that ignore it
  for (const Chart& chart : charts | std::views::take(most_chart_files)) {
    std::string name = chart_file_name(chart);
    for (int number = 2; !taken.insert(lower(name)).second; ++number) {
      name = fmt::format("{}-{}", chart_file_name(chart), number);
    }
    set.write(chart_folder + '/' + name, draw_chart(chart), charts.size());
    set.write(fmt::format("{}/{}.txt", chart_folder, name), to_text(chart_document(chart), {}));
  }

  Strings warnings;
  if (charts.size() > most_chart_files) {
    warnings.push_back(fmt::format("only the first {} of {} charts were drawn; select others with --only",
                                   most_chart_files, charts.size()));
  }
  if (const Strings strangers = set.finish(); !strangers.empty()) {
    warnings.push_back(fmt::format(
        "{} also holds {}, which furlong did not write and which is no part of this report; remove what is out of date",
        short_path(folder), join_some(strangers, 3)));
  }
  return warnings;
}

}  // namespace furlong
