#pragma once

#include "analysis/table.hpp"

namespace furlong {

/// How results are put before readers. CSV and JSON take no notice of it.
struct Presentation {
  std::string title{};
  std::string description{};
  Keys labels{};  ///< By `KEY`, or by `KEY:VALUE`.

  [[nodiscard]] std::string of_key(const std::string& key) const;
  [[nodiscard]] std::string of_value(const std::string& key, const std::string& value) const;
  [[nodiscard]] Keys of_keys(const Keys& keys) const;
  [[nodiscard]] std::string name_of(const Keys& keys) const;
  /// The same tables, with labels in place of names. They still refer to the original.
  [[nodiscard]] Report applied_to(const Report& report) const;
};

/// The machines, dates and builds of the runs, in a few words each.
Keys provenance(const Report& report);

}  // namespace furlong
