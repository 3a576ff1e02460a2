#pragma once

#include "provenance/file_check.hpp"
#include "store/writer.hpp"

namespace furlong {

// Commands that only read a results folder have no plan. These let them tell that the results are out of date.

/// Stands among the refs for the working tree. No ref has a space in its name.
inline const std::string working_tree_ref = "working tree";

/// What a plan was made of. Files are named as its project names them.
struct PlanInputs {
  Path folder;
  std::string campaign;  ///< Its file, as its benchmarks name it.
  std::map<std::string, std::string> digests{};
  Strings list_files{};
  Strings differing_files{};  ///< The last parts of the paths in which its revisions differ.
  Keys refs{};                ///< With their commits.
};
void save_inputs(StoreWriter& store, const PlanInputs& inputs);

/// Finds the files that have changed since runs were made. It finds none once the results have left their campaign's
/// file behind.
class InputCheck {
 public:
  explicit InputCheck(const Store& store);
  void look_at(const BenchmarkInfo& benchmark, const Observation& observation, const std::string& host);
  [[nodiscard]] Strings changed() const;

 private:
  std::map<std::string, std::pair<Path, FileCheck>> checks_;  ///< By campaign, with its folder.
  std::set<std::string> changed_;
};

/// The refs that name other commits by now, and the edited files of a working tree that was measured.
Strings moved_revisions(const Store& store);

// Of the last plan.
Path campaign_folder(const Store& store);
Strings list_file_names(const Store& store);
Strings differing_file_names(const Store& store);

}  // namespace furlong
