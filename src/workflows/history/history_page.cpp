// The data of a history's page.

#include "base/averages.hpp"
#include "pictures/page.hpp"
#include "pictures/page_entries.hpp"
#include "pictures/pictures.hpp"
#include "workflows/history/history_formats.hpp"

namespace furlong {
namespace {

class HistoryPageWriter {
 public:
  explicit HistoryPageWriter(const HistoryView& view) : view_(view), names_(view.trends) {}

  std::string write() {
    json_.begin_object().name("series").begin_list();
    for (const Trend& trend : view_.trends) write_series(trend);
    json_.end_list().name("items").begin_list();
    for (const HistoryItem& item : view_.items()) write_item(item);
    points_.write(json_.end_list().name("points"));
    const Bullet mend = view_.mend().value_or(Bullet{});
    json_.member("caption", names_.caption()).member("advice", mend.text).member("command", mend.quotation);
    return json_.member("warnings", warnings_in(view_.remarks)).end_object().take();
  }

 private:
  int64_t number_of(const HistoryPoint& point) {
    const auto [entry, is_new] = numbers_.try_emplace(&point);
    if (!is_new) return entry->second;
    const Commit& commit = view_.line->present(point.commit);
    const Strings texts{view_.name_of(point), commit.date_ms != 0 ? iso_time(commit.date_ms).substr(0, 10) : "",
                        commit.subject, commit.hash};
    return entry->second = static_cast<int64_t>(points_.of(to_json(texts, Audience::everyone)));
  }

  /// A value keeps every digit. What is computed from it keeps enough for a chart, so that a large page stays light.
  void write_heights(const Trend& trend) {
    const std::vector<double> values = mapped(trend.points, &TrendPoint::value);
    write_page_metric(json_.member("unit", trend.name.unit).name("metric"),
                      {trend.name.metric, trend.name.unit, trend.name.better}, values);
    json_.member("values", values);
    if (std::ranges::none_of(trend.points, [](const TrendPoint& each) { return each.stored->ratio.has_value(); }))
      return;
    const auto write = [&](std::string_view name, std::optional<double> MeasuredRatio::* end) {
      json_.name(name).begin_list();
      for (const TrendPoint& each : trend.points) {
        const MeasuredRatio ratio = each.stored->ratio.value_or(MeasuredRatio{});
        const double factor = end != nullptr ? (ratio.*end).value_or(ratio.value) / ratio.value : 1;
        json_.raw(fmt::format("{:.5g}", each.level * factor));
      }
      json_.end_list();
    };
    write("levels", nullptr);
    write("lows", &MeasuredRatio::low);
    write("highs", &MeasuredRatio::high);
  }

  /// The median between each two steps that still stand.
  void write_plateaus(const Trend& trend) {
    std::vector<size_t> ends;
    for (const Finding& finding : trend.findings) {
      if (!finding.is_creep && finding.state != Finding::State::dismissed && finding.index > 0)
        add_once(ends, finding.index);
    }
    ends.push_back(trend.attached);
    json_.name("plateaus").begin_list();
    for (size_t begin = 0; const size_t end : ends) {
      std::vector<double> levels;
      for (size_t i = begin; i < end; ++i) levels.push_back(trend.points[i].level);
      json_.begin_list().value(std::exchange(begin, end)).value(end).value(median(levels)).end_list();
    }
    json_.end_list();
  }

  void write_series(const Trend& trend) {
    json_.new_line().begin_object().member("id", trend.label()).member("label", names_.of(trend));
    json_.member("attached", trend.attached).name("points").begin_list();
    for (int64_t last = 0; const TrendPoint& each : trend.points) {
      const int64_t number = number_of(*each.point);
      json_.value(number - std::exchange(last, number));
    }
    json_.end_list();
    write_heights(trend);
    write_plateaus(trend);
    json_.name("findings").begin_list();
    for (const Finding& finding : trend.findings) {
      json_.begin_object().member("index", finding.index);
      json_.member("from", finding.is_creep ? finding.before : finding.index)
          .member("state", state_name(finding.state));
      json_.member("verdict", state_text(trend, finding))
          .member("isWorse", finding.is_worse)
          .member("text", evidence_text(finding))
          .end_object();
    }
    json_.end_list().end_object();
  }

  void write_item(const HistoryItem& item) {
    json_.new_line().begin_object().member("title", item.title).member("state", state_name(item.state));
    json_.member("isOpen", item.is_open).member("blocks", item.blocks).name("findings").begin_list();
    for (const auto& [trend, finding] : item.findings)
      json_.value(std::vector{trend - view_.trends.data(), finding - trend->findings.data()});
    json_.end_list().end_object();
  }

  const HistoryView& view_;
  SeriesNames names_;
  JsonWriter json_{Audience::everyone};
  Numbering points_;
  std::unordered_map<const HistoryPoint*, int64_t> numbers_;
};

Keys history_facts(const HistoryView& view) {
  const HistoryPoint* last = nullptr;
  std::optional<int64_t> first_ms;
  for (const Trend& trend : view.trends) {
    const HistoryPoint* own = trend.points[trend.attached - 1].point;
    if (last == nullptr || own->commit.date_ms > last->commit.date_ms) last = own;
    const int64_t start = trend.points.front().point->commit.date_ms;
    if (start != 0) first_ms = std::min(start, first_ms.value_or(start));
  }
  if (last == nullptr) return {};
  Keys facts{{"Last point", view.name_of(*last)}};
  if (first_ms) facts.set("Dates", iso_dates(*first_ms, last->commit.date_ms));
  if (!last->machine.empty()) facts.set("Machine", join(last->machine.only({"cpu", "gpu", "os"}).values()));
  return facts;
}

}  // namespace

std::string html_page(const HistoryView& view) {
  constexpr size_t most_items_without_script = 100;
  return to_html(Page{view.title,
                      "",
                      history_facts(view),
                      view.headline(),
                      shortened_document(view, true, most_items_without_script),
                      HistoryPageWriter(view).write(),
                      {"elements", "plot", "trends", "trend_chart", "history"}});
}

}  // namespace furlong
