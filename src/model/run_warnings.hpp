#pragma once

#include "model/run.hpp"

namespace furlong {

/// The warnings of many runs. Those of one rule are given once.
class RunWarnings {
 public:
  void add(const Run& run) { add(run.benchmark, run.cell, run.warnings); }
  void add(const std::string& benchmark, const Keys& cell, const Keys& warnings) {
    for (const auto& [rule, warning] : warnings) {
      const std::string kind = benchmark + '\n' + rule;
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
