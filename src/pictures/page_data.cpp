#include "pictures/page_data.hpp"

#include <cmath>
#include <ranges>
#include <unordered_map>

#include "analysis/warnings.hpp"
#include "base/json.hpp"
#include "pictures/pictures.hpp"
#include "report/gate_formats.hpp"
#include "report/tables.hpp"

namespace furlong {

namespace {

constexpr size_t most_page_charts = 600;
constexpr size_t most_baselines = 40;
constexpr size_t most_highlights = 200;

std::string one_line(const GridCell& cell) {
  Strings lines;
  for (const Phrase& phrase : cell) lines.push_back(phrase.text);
  return join(lines, "\n");
}

std::string_view tone_class(Tone tone) {
  if (tone == Tone::bad) return "bad";
  return tone == Tone::good ? "good" : "";
}

class PageWriter {
 public:
  PageWriter(const Report& report, const Summary& summary)
      : report_(report), analysis_(*report.analysis), heatmap_(make_heatmap(report)) {
    for (const CellResult* cell : report.cells) cells_.try_emplace(cell, cells_.size());
    json.begin_object().member("tone", tone_class(summary.headline.tone));
    const std::optional<Gate>& gate = summary.gate;
    json.member("notes", gate ? with_gaps(*gate, report.notes, Remark::note) : report.notes);
    json.member("warnings", gate ? with_gaps(*gate, report.warnings, Remark::warning) : report.warnings);
    json.member("legend", heatmap_.legend);
    json.name("tables").begin_list();
    for (const Table& table : report.tables) write_table(table);
    json.end_list();
    write_heatmap();
    write_highlights(summary);
    write_entries();
    write_views();
    write_cells();
    write_charts();
    json.end_object();
  }

  JsonWriter json;

 private:
  struct Shown {
    Entry entry;
    std::string text;
    Heat heat;
  };

  /// An entry is its sample, or the cell that failed to give one.
  static const void* identity(const Entry& entry) {
    return entry.sample != nullptr ? static_cast<const void*>(entry.sample) : entry.cell;
  }

  void write_position(const Entry& entry) {
    const auto found = positions_.find(identity(entry));
    if (found == positions_.end()) {
      json.null();
    } else {
      json.value(found->second);
    }
  }

  void write_table(const Table& table) {
    const Grid grid = table_grid(table);
    json.begin_object()
        .member("title", table_title(table))
        .member("keys", table.keys)
        .member("rowKeys", table.row_keys)
        .name("columns")
        .begin_list();
    for (size_t i = 0; i < table.columns.size(); ++i) {
      json.begin_object().member("label", column_label(table, i)).member("keys", table.columns[i].keys).end_object();
    }
    json.end_list().name("rows").begin_list();
    for (const TableRow& row : table.rows) {
      const std::vector<Scale> scales = row_scales(row);
      json.new_line()
          .begin_object()
          .member("keys", row.keys)
          .member("winner", table.competes ? lead_text(table, row).front().text : "")
          .name("entries")
          .begin_list();
      for (size_t i = 0; i < row.entries.size(); ++i) {
        const Entry& entry = row.entries[i];
        if (entry.cell != nullptr && positions_.try_emplace(identity(entry), shown_.size()).second) {
          shown_.push_back(
              {entry, entry_text(entry, scales[i]).front().text, heat_of(row, i, analysis_.comparison_count())});
        }
        write_position(entry);
      }
      json.end_list().end_object();
    }
    json.end_list().member("meansLabel", mean_row_label(table).text).name("means").begin_list();
    if (table.mean_row) {
      for (size_t i = 0; i < table.columns.size(); ++i) json.value(one_line(grid.rows.back()[grid.labels + i]));
    }
    json.end_list().end_object();
  }

  void write_heatmap() {
    json.name("heatmap")
        .begin_object()
        .member("title", heatmap_.title)
        .member("keys", Keys{})
        .member("rowKeys", heatmap_.row_keys)
        .name("columns")
        .begin_list();
    for (size_t i = 0; i < heatmap_.columns.size(); ++i) {
      const Heatmap::Column& column = heatmap_.columns[i];
      json.begin_object()
          .member("label", heatmap_.heading(i))
          .member("keys", column.keys.with({{metric_key, column.metric->name}}))
          .end_object();
    }
    json.end_list().name("rows").begin_list();
    for (const Heatmap::Row& row : heatmap_.rows) {
      json.new_line().begin_object().member("keys", row.keys).name("entries").begin_list();
      for (const Heatmap::Cell& cell : row.cells) write_position(cell.entry);
      json.end_list().end_object();
    }
    json.end_list().end_object();
  }

  template <typename Item, typename Write>
  void write_highlight(const std::string& title, std::string_view tone, const std::vector<Item>& items, Write write) {
    if (items.empty()) return;
    json.begin_object()
        .member("title", title)
        .member("tone", tone)
        .member("count", items.size())
        .name("items")
        .begin_list();
    for (const Item& item : items | std::views::take(most_highlights)) {
      json.begin_object();
      write(item);
      json.end_object();
    }
    json.end_list().end_object();
  }

  void write_highlights(const Summary& summary) {
    const auto change = [&](const Comparison* comparison) {
      json.member("text", comparison_label(*comparison))
          .member("figure", heat_of(*comparison->variant).text)
          .name("entry");
      write_position({comparison->variant->cell, comparison->variant});
    };
    json.name("highlights").begin_list();
    if (summary.gate) {
      write_highlight("New failures", "bad", summary.gate->failures, [&](const GateFailure& failure) {
        json.member("text", cell_label(failure.cell->stored->benchmark, failure.cell->stored->keys));
        json.member("figure", status_label(failure.status));
        if (cells_.contains(failure.cell)) json.member("cell", cells_.at(failure.cell));
      });
    }
    write_highlight(summary.gate ? "Regressions" : "Worse as logged", "bad", summary.regressions, change);
    write_highlight(summary.gate ? "Improvements" : "Better as logged", "good", summary.improvements, change);
    write_highlight(
        fmt::format("Wins, of {}", counted(summary.contests, "row")), "good", summary.wins,
        [&](const Summary::Tally& tally) {
          json.member("text", tally.label).member("figure", std::to_string(tally.count)).member("filter", tally.column);
        });
    for (const auto& [status, tallies] : summary.failed_cells) {
      write_highlight(status_label(status), "bad", tallies, [&, &name = status](const Summary::Tally& tally) {
        json.member("text", tally.label.empty() ? "all" : tally.label)
            .member("figure", counted(tally.count, "cell"))
            .member("filter", tally.column)
            .member("status", name);
      });
    }
    json.end_list();
  }

  void write_entries() {
    json.name("entries").begin_list();
    for (const auto& [entry, text, heat] : shown_) {
      json.new_line().begin_list().value(cells_.at(entry.cell)).value(text).value(entry.value());
      if (const Sample* sample = entry.sample; sample != nullptr) {
        const Scale scale(sample->metric->unit, sample->values);
        Strings values;
        if (sample->values.size() > 1) {
          for (const double value : sample->values) values.push_back(scale.text(value));
        }
        json.value(cell_label(metric_label(*sample->metric), sample->output_keys)).value(join(values));
      }
      json.end_list();
    }
    json.end_list();
  }

  /// Texts and colours repeat, so each view refers to one list of them.
  void write_heat(const Heat& heat) {
    const std::string colours =
        fmt::format("#{:06x} #{:06x}", heat.colour(), heat.muted ? Drawing::faint_ink : ink_on(heat.colour()));
    for (const std::string* word : {&heat.text, &heat.detail, &colours}) {
      const auto [entry, is_new] = word_positions_.try_emplace(*word, words_.size());
      if (is_new) words_.push_back(*word);
      json.value(entry->second);
    }
  }

  /// The changes are what the heatmap is sorted by: in percent, and as exact as they are shown.
  void write_view(const std::string& label, const std::vector<Heat>& heats) {
    json.new_line().begin_object().member("label", label).name("heats").begin_list();
    for (const Heat& heat : heats) write_heat(heat);
    json.end_list().name("changes").begin_list();
    for (const Heat& heat : heats) {
      if (heat.ratio) {
        json.value(std::round((*heat.ratio - 1) * 1000) / 10);
      } else {
        json.null();
      }
    }
    json.end_list().end_object();
  }

  void write_views() {
    json.name("views").begin_list();
    std::vector<Heat> heats;
    for (const Shown& shown : shown_) heats.push_back(shown.heat);
    write_view(heatmap_.title.substr(0, heatmap_.title.find(':')), heats);
    std::vector<Keys> baselines;
    for (const Heatmap::Column& column : heatmap_.columns) {
      if (!column.keys.empty() && baselines.size() <= most_baselines) add_once(baselines, column.keys);
    }
    if (baselines.size() < 2 || baselines.size() > most_baselines) baselines.clear();
    std::unordered_map<const Sample*, size_t> sample_positions;
    for (const Sample& sample : analysis_.samples()) sample_positions.try_emplace(&sample, sample_positions.size());
    for (const Keys& baseline : baselines) {
      const Analysis other(analysis_.results(), baseline);  // it has the same samples, in the same order
      for (size_t i = 0; i < shown_.size(); ++i) {
        const Sample* sample = shown_[i].entry.sample;
        if (sample != nullptr) heats[i] = heat_of(other.samples()[sample_positions.at(sample)]);
      }
      write_view("Change from " + keys_label(baseline), heats);
    }
    json.end_list().member("words", words_);
  }

  void write_cells() {
    json.name("cells").begin_list();
    for (const CellResult* cell : report_.cells) {
      json.new_line()
          .begin_object()
          .member("keys", cell->keys())
          .member("command", cell->stored->command)
          .name("runs")
          .begin_list();
      for (const Run* run : cell->runs) {
        json.begin_list()
            .value(run->round)
            .value(run->status)
            .value(iso_time(run->started_ms))
            .value(run->machine.substr(0, 8));
        if (!run->evidence.empty() || !run->imported_path().empty()) {
          json.value(run->evidence).value(Path(run->imported_path()).filename().string());
        }
        json.end_list();
      }
      json.end_list().end_object();
    }
    json.end_list().name("machines").begin_object();
    for (const auto& [id, facts] : analysis_.results().machines) json.member(id.substr(0, 8), facts);
    json.end_object();
  }

  void write_charts() {
    const std::vector<Chart> charts = make_charts(report_);
    json.member("chartsLeftOut", charts.size() - std::min(charts.size(), most_page_charts)).name("charts").begin_list();
    for (const Chart& chart : charts | std::views::take(most_page_charts)) {
      json.new_line()
          .begin_object()
          .member("keys", chart.keys)
          .member("svg", to_svg(draw_chart(chart), true))
          .end_object();
    }
    json.end_list();
  }

  const Report& report_;
  const Analysis& analysis_;
  Heatmap heatmap_;
  std::unordered_map<const CellResult*, size_t> cells_;
  std::unordered_map<const void*, size_t> positions_;
  std::vector<Shown> shown_;
  std::unordered_map<std::string, size_t> word_positions_;
  Strings words_;
};

}  // namespace

std::string page_data(const Report& report, const Summary& summary) { return PageWriter(report, summary).json.take(); }

}  // namespace furlong
