#pragma once

#include <map>

#include "base/node.hpp"

namespace furlong {

/// A value of a `revisions` axis, or a side of `diff`.
struct Revision {
  std::string ref;
  Place place{};
  std::string commit{};   ///< The plan finds it, unless it is given.
  std::string content{};  ///< The digest of its files; with `stored_runs_only`, as their fingerprints have it.
  std::string label{};    ///< What its runs record: a `CommitLabel`, which for a snapshot names HEAD.
  std::string build_args{};
  Keys run_env{};                 ///< For every command of a run, and not for the build.
  Path finished_build{};          ///< Stands for `{build}`, and nothing is built.
  bool must_build = false;        ///< Without it there is nothing to compare with.
  bool stored_runs_only = false;  ///< Its last runs stay current, and it is neither built nor run.
  bool any_build = false;         ///< Its last build will do, whatever has changed since.
  Strings uncommitted{};          ///< For a snapshot: its new files, among which may be what was built by hand.
  bool is_working_tree = false;
  bool is_of_series = false;    ///< It came from a range or a glob of tags, which are in commit order.
  std::string overlaid{};       ///< A child of its commit with the campaign's `overlay`, if there is one.
  bool is_head = false;         ///< Its build is the one that a later `diff --incremental` updates.
  bool is_incremental = false;  ///< It may itself be made in that way.

  [[nodiscard]] const std::string& checked_out() const { return overlaid.empty() ? commit : overlaid; }
};

struct AxisValue {
  std::string name;  ///< Shown in reports, and part of a cell's identity.
  std::string text;  ///< What `{AXIS}` stands for.
  Keys fields{};
  std::vector<Path> files{};    ///< For a `files` value: it, or all of its shards.
  std::string portable_path{};  ///< For a `files` value: a path that stays the same when the campaign's folder moves.
  bool only_included = false;   ///< An `include` brought it, so it is not crossed with other axes.
  std::shared_ptr<Revision> revision{};

  /// Null if it has none. Field names match as column names do, since they can come from a CSV file.
  [[nodiscard]] const std::string* field(std::string_view field_name) const;
};

/// Holds for a cell in which each `axis` or `axis.field` matches one of its globs.
struct CellCondition {
  struct Term {
    std::string axis;
    std::string field;
    Strings globs;
    Place place;
  };
  std::vector<Term> terms;

  static CellCondition parse(const Node& node);
};

struct Axis {
  std::string name;
  std::vector<AxisValue> values{};
  CellCondition when{};
  Place place{};

  [[nodiscard]] bool holds_revisions() const { return values.front().revision != nullptr; }
};

/// The names that `files` values have been given, by axis and portable path. A name once stored stays.
using FileNames = std::map<std::string, std::map<std::string, std::string>>;

/// What an axis's source may refer to.
struct AxisContext {
  Path folder;
  Keys variables;
  FileNames& file_names;
  Strings& used_variables;
  std::vector<Path>& list_files;  ///< Gains the files that values are read from.
};

/// From a member of `matrix`.
Axis parse_axis(const Node& node, AxisContext& context);
/// From a scalar, or a mapping with `name`.
AxisValue parse_axis_value(const Node& node);

/// Makes a value stand for a revision.
AxisValue with_revision(AxisValue value, Revision revision);

// The sources that read the disk. `node` is the axis's mapping.
std::vector<AxisValue> file_values(const Node& node, AxisContext& context);
std::vector<AxisValue> line_values(const Node& node, AxisContext& context);
std::vector<AxisValue> entry_values(const Node& node, AxisContext& context);

/// A source's path or glob, with variables filled in.
std::string source_text(const Node& node, AxisContext& context);

}  // namespace furlong
