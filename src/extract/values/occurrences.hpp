#pragma once

#include <unordered_map>

#include "extract/log/log.hpp"
#include "extract/reader_config.hpp"
#include "model/run.hpp"

namespace furlong {

/// Keeps apart the results in one log that have the same keys, where the reader knows that they are no repeats.
class Occurrences {
 public:
  explicit Occurrences(Reader::SameKeys rule) : rule_(rule) {}

  /// Gives the second and later ones the fact `occurrence`, so that the first has the same keys with or without them.
  /// False if the measurement was only printed again.
  bool number(Measurement& measurement, const Spot& spot);

 private:
  struct Earlier {
    size_t count = 0;
    Strings lines;
  };

  Reader::SameKeys rule_;
  std::unordered_map<std::string, Earlier> earlier_;
};

}  // namespace furlong
