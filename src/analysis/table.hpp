#pragma once

#include "analysis/analysis.hpp"
#include "model/selection.hpp"

namespace furlong {

/// What stands where a row and a column meet.
struct Entry {
  const CellSummary* cell = nullptr;   ///< Null if the campaign has no such cell, or it has not run.
  const Sample* sample = nullptr;      ///< Null if the cell gave no such number.
  const Sample* older = nullptr;       ///< What a cell that has not run gave before it went out of date.
  const Sample* unfinished = nullptr;  ///< What a run printed for this row before it failed.

  [[nodiscard]] std::optional<double> value() const { return sample != nullptr ? sample->value : std::nullopt; }
  /// The status that left it without a value, or nothing.
  [[nodiscard]] std::string failure() const;
};

/// How a rival stands against one that is ahead of it. This one rule decides a trophy, a star and "ranks first".
enum class Standing : std::uint8_t {
  level,   ///< Within the threshold or the spreads.
  behind,  ///< Beyond both, with nothing to tell whether that is noise or heat.
  beaten,  ///< Proven by paired rounds, or without them beyond the threshold and spreads that are known.
};
Standing standing_of(const Sample& first, const Sample& other, const Analysis& analysis);
/// How much of the first's lead heat could explain, as a logarithm. Nothing tells what throttling has cost, so that has
/// no bound.
double heat_allowance(const Sample& first, const Sample& other, bool are_paired);
bool heat_may_decide(const Sample& first, const Sample& other, bool are_paired);

/// Which columns of a row come first.
struct Lead {
  enum class Kind : std::uint8_t {
    none,
    winner,  ///< It has beaten every rival.
    leader,  ///< No rival is level with it.
    tie,
    sole,  ///< The only one with a value.
  };
  Kind kind = Kind::none;
  std::vector<size_t> columns{};   ///< The best first.
  std::optional<double> margin{};  ///< Over the runner-up, as a fraction.
  bool paired = false;
  bool settled = true;                  ///< For a paired tie: more rounds would not break it.
  std::optional<Judgement> evidence{};  ///< For a paired lead: the runner-up against the first.
};

/// From the standings of all rivals against the first.
Lead::Kind lead_kind(std::span<const Standing> standings);

struct TableRow {
  Keys keys;
  std::vector<Entry> entries{};
  Lead lead{};
};

struct TableColumn {
  Keys keys;
  const Metric* metric = nullptr;  ///< Null if its rows have different ones.
};

/// The mean of each column: weighted where its metric has a `weight`, else geometric.
struct MeanRow {
  struct Mean {
    std::optional<double> value;
    std::optional<double> ratio;  ///< To the baseline's column.
    size_t rows = 0;              ///< That it covers.
    bool weighted = false;
  };
  std::vector<Mean> means;
};

struct Table {
  Keys keys;
  const Metric* metric = nullptr;  ///< Null if it has several.
  Strings row_keys{};
  Strings column_keys{};
  std::vector<TableColumn> columns{};
  std::vector<TableRow> rows{};
  std::optional<MeanRow> mean_row{};
  Keys fixed_keys{};        ///< Those that have one value in the whole table.
  Strings parting_keys{};   ///< They keep rivals from meeting in a row.
  bool has_rivals = false;  ///< It has several columns, which are alternatives to each other.
  bool is_ranked = false;   ///< Its columns enter a ranking, however few they are.
  bool competes = false;    ///< Its rows have a `lead`.
};

/// Absent parts take their defaults.
struct Layout {
  std::optional<Strings> rows{};
  std::optional<Strings> columns{};
  std::optional<Strings> tables{};
  bool output_keys_compete = false;        ///< Among the columns. By themselves they are different tests.
  std::map<std::string, Strings> order{};  ///< By key, the values that come first.
};

/// The one model that every format shows. It refers to the analysis.
struct Report {
  const Analysis* analysis = nullptr;
  Layout layout{};
  std::vector<Table> tables{};
  std::vector<const CellSummary*> cells{};  ///< The selected ones.
  std::vector<const Run*> failures{};
  bool is_narrowed = false;             ///< By a selection.
  std::string guessed_rivals{};         ///< The axis of its columns, if nobody named one.
  std::deque<Metric> unseen_metrics{};  ///< Named, but in no usable run.

  /// Of the selected cells.
  [[nodiscard]] size_t runs() const;
  /// Of all tables, in the order of first use.
  [[nodiscard]] Strings column_keys() const;
};

Report make_report(const Analysis& analysis, const Selection& selection, const Layout& layout);

/// Whether a report with this selection shows the sample.
bool is_shown(const Sample& sample, const Selection& selection);

/// A ranking or a heatmap needs rivals, so where none are named it takes the likeliest axis.
Report report_with_rivals(const Analysis& analysis, const Selection& selection, Layout layout);

/// The axis that names what is measured, such as the model, and is no choice of the user's. Empty if none is known.
std::string workload_axis(const Report& report);

// The steps after the layout.
void find_leads(Table& table, const Analysis& analysis);
void add_mean_row(Table& table);

}  // namespace furlong
