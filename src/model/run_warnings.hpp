#pragma once

#include <algorithm>

#include "model/run.hpp"

namespace furlong {

/// What the `failures` rules with `warn` have found. Such a run still counts, and holds them as the lines of its
/// evidence.
inline Strings warnings_of(const Run& run) {
  if (run.status != status::ok || run.evidence.empty()) return {};
  const std::vector<std::string_view> lines = split(run.evidence, '\n');
  return {lines.begin(), lines.end()};
}

/// The warnings of many runs. Those of one kind, which start alike up to the first colon, are given once.
class RunWarnings {
 public:
  /// Returns those of a new kind.
  Strings add(const Run& run) {
    Strings fresh;
    for (const std::string& warning : warnings_of(run)) {
      const std::string kind = run.benchmark + '\n' + warning.substr(0, warning.find(':'));
      const auto known = std::ranges::find(kinds_, kind, &Kind::name);
      if (known != kinds_.end()) {
        ++known->runs;
        continue;
      }
      fresh.push_back(cell_label(run.benchmark, run.cell) + ": " + warning);
      kinds_.push_back({kind, fresh.back()});
    }
    return fresh;
  }

  [[nodiscard]] Strings all() const {
    Strings warnings;
    for (const Kind& kind : kinds_) {
      warnings.push_back(kind.first);
      if (kind.runs > 1) warnings.back() += fmt::format(" (and so in {})", counted(kind.runs - 1, "more run"));
    }
    return warnings;
  }

 private:
  struct Kind {
    std::string name;
    std::string first;
    size_t runs = 1;
  };
  std::vector<Kind> kinds_;
};

}  // namespace furlong
