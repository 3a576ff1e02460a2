#pragma once

#include "base/node.hpp"
#include "extract/log/log.hpp"

namespace furlong {

/// One of the YAML files in readers/.
struct BuiltinReader {
  std::string name;
  std::string_view text;

  [[nodiscard]] Node settings() const;
};

const std::vector<BuiltinReader>& builtin_readers();
/// By its name or one of its `aliases`. An unknown name is an error at `place`.
const BuiltinReader& builtin_reader(const std::string& name, const Place& place);

/// The built-in readers whose `detect` patterns occur in the log.
Strings readers_that_recognise(const Log& log);

/// What a reader's file may hold.
Strings reader_file_settings();

}  // namespace furlong
