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
  void add(const Run& run) { add(run.benchmark, run.cell, warnings_of(run)); }
  void add(const std::string& benchmark, const Keys& cell, const Strings& warnings) {
    for (const std::string& warning : warnings) {
      const std::string kind = benchmark + '\n' + warning.substr(0, warning.find(':'));
      const auto known = std::ranges::find(kinds_, kind, &Kind::name);
      if (known != kinds_.end()) {
        ++known->runs;
        continue;
      }
      kinds_.push_back({kind, cell_label(benchmark, cell) + ": " + warning});
    }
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
