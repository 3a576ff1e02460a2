#pragma once

#include <functional>
#include "base/error.hpp"
#include "base/text.hpp"

namespace furlong {

/// Arithmetic on named numbers. muparser would do, but Debian has no static build of it, which the tarball needs.
class Formula {
 public:
  Formula(std::string_view text, const Place& place);

  [[nodiscard]] const Strings& names() const { return names_; }
  /// Takes a value for each of `names`.
  [[nodiscard]] double evaluate(const std::vector<double>& values) const { return root_(values); }

 private:
  Strings names_;
  std::function<double(const std::vector<double>&)> root_;
};

}  // namespace furlong
