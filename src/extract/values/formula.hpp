#pragma once

#include "base/error.hpp"
#include "base/text.hpp"

namespace furlong {

/// Arithmetic on named numbers. muparser would do, but Debian has no static build of it, which the tarball needs.
class Formula {
 public:
  Formula(std::string_view text, const Place& place);

  /// Gives the value of the name at this position. It is asked only for those that the result depends on.
  using Lookup = std::function<double(size_t)>;

  /// `backend == 'cpu'` counts as the name `backend=cpu`, whose value is 1 where it holds and else 0.
  [[nodiscard]] const Strings& names() const { return names_; }
  [[nodiscard]] double evaluate(const Lookup& value_of) const { return root_(value_of); }
  /// Takes a value for each of `names`.
  [[nodiscard]] double evaluate(const std::vector<double>& values) const {
    return root_([&](size_t at) { return values[at]; });
  }

 private:
  Strings names_;
  std::function<double(const Lookup&)> root_;
};

}  // namespace furlong
