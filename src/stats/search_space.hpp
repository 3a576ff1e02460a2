#pragma once

#include <span>

#include "base/keys.hpp"

namespace furlong {

/// The settings that a search can try, and how alike any two of them are likely to perform.
class SearchSpace {
 public:
  /// A key whose values are all numbers is a scale, on which neighbours are most alike.
  explicit SearchSpace(std::span<const Keys> points);

  [[nodiscard]] size_t size() const { return size_; }
  [[nodiscard]] size_t dimensions() const { return dimensions_.size(); }
  /// For each point: 1 if it has the same settings as this one, and less the more they differ.
  [[nodiscard]] std::vector<float> likeness_to(size_t point) const;

 private:
  struct Dimension {
    std::vector<uint32_t> ranks;  ///< Of each point's value.
    size_t values = 0;
    bool is_scale = false;
  };

  static Dimension dimension_of(std::span<const Keys> points, const std::string& key);

  size_t size_;
  std::vector<Dimension> dimensions_;
};

}  // namespace furlong
