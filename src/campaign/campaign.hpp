#pragma once

#include <deque>

#include "campaign/axis.hpp"
#include "campaign/cell_filter.hpp"
#include "extract/reader_config.hpp"
#include "model/results.hpp"
#include "model/run_settings.hpp"
#include "shell/command.hpp"

namespace furlong {

/// The commands of a benchmark, as written or resolved for a cell.
struct Commands {
  Command run;
  std::optional<Command> build{};
  std::optional<Command> setup{};
  std::optional<Command> cleanup{};
  std::optional<Command> prepare{};
  std::optional<Command> conclude{};
  std::optional<Command> service{};  ///< Its timeout is for becoming ready.
  std::optional<Command> ready{};
  std::optional<Command> on_failure{};
  std::optional<Command> verify{};

  /// The commands besides `run`, by the names of their settings.
  using Member = std::optional<Command> Commands::*;
  static const std::vector<std::pair<std::string, Member>>& others();

  /// `run` and those of the others that are there.
  [[nodiscard]] std::vector<const Command*> all() const;
  /// Whether it is this object's `setup` or `cleanup`.
  [[nodiscard]] bool is_for_whole_group(const Command& command) const {
    return (setup && &*setup == &command) || (cleanup && &*cleanup == &command);
  }
  [[nodiscard]] Commands transformed(const std::function<Command(const Command&)>& change) const;
};

struct Benchmark {
  std::string name;
  Path folder{};  ///< `{here}`
  Path source{};  ///< `{source}`
  Keys variables{};
  std::vector<Axis> axes{};
  std::vector<CellCondition> excluded{};
  std::vector<Keys> included{};
  Commands commands{};
  std::vector<Template> depends{};
  std::vector<Template> ignored{};  ///< The entries of `depends` that start with `!`, without it.
  std::shared_ptr<const ReaderConfig> reader_config{};
  Strings compare{};
  Keys baseline{};
  Place baseline_place{};
  RoundSettings policy{};
  RunSettings settings{};
  std::vector<Template> sbatch_options{};
  int groups_per_task = 0;  ///< 0 to leave it to furlong.
  bool exclusive = true;
  bool reuses_service = false;
  Strings notes{};  ///< For its reports.
  std::vector<AcceptRule> accept_rules{};
  std::vector<CellFilter> filters{};

  /// Its position, if there is an axis of that name.
  [[nodiscard]] std::optional<size_t> axis_index(std::string_view axis) const;
  [[nodiscard]] Strings axis_names() const;
  [[nodiscard]] BenchmarkInfo definition() const;
  /// Sets what is judged. Fails if its commands cannot be measured in that way.
  void judge_by(Measure measure, const Strings& also_judged);
  /// Makes it a failure for a variant to print something else than its baseline.
  void require_same_output(const Place& place);
};

struct Campaign {
  Path file;                         ///< Empty if it has none.
  std::deque<Benchmark> benchmarks;  ///< Cells point into it.
  std::optional<double> budget;
  std::optional<int> stop_after;  ///< So many failed runs in a row end it.
  Node report;                    ///< Defaults for the flags of `report`.
  Node overlay;                   ///< The globs of what every revision takes from the working tree.
  FileNames file_names;
  std::vector<Path> list_files;  ///< Those that its axes take `lines` or `entries` from.
  /// For `diff`: how it differs from the base's.
  struct AgainstBase {
    bool is_new = false;
    Strings changes{};    ///< In sentences.
    Strings new_cells{};  ///< Their labels, without the revision.
  } against_base;

  /// The lists and readers that it is read from too.
  [[nodiscard]] std::vector<Path> other_files() const;
};

/// What the command line changes.
struct Overrides {
  Keys variables;
  Node settings;  ///< They replace those of every benchmark.
  bool quick = false;
  /// The sides that `diff` or `bisect` compares, the baseline first. They replace what the campaign compares.
  std::vector<AxisValue> revisions{};
  Strings judged{};  ///< Metrics that are to get verdicts.
};

inline const std::string revision_axis = "revision";

/// A campaign's settings, from a file or from flags.
struct CampaignText {
  Node root;
  std::string name;
  Path folder;
  Path file{};

  static CampaignText read(const Path& file);
};

/// Checks the settings. Errors name the line and column.
Campaign make_campaign(const CampaignText& text, const Overrides& overrides, FileNames file_names);

}  // namespace furlong
