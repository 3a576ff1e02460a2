#include "extract/builtin.hpp"

#include "base/embedded.hpp"
#include "extract/log/pattern.hpp"

namespace furlong {

EmbeddedFiles embedded_readers();

Strings reader_file_settings() {
  return {"about", "aliases", "detect", "wraps", "read", "metrics", "failures", "threshold"};
}

Node BuiltinReader::settings() const {
  Node root = parse_yaml(text, "readers/" + name + ".yaml");
  root.allow(reader_file_settings());
  return root;
}

const std::vector<BuiltinReader>& builtin_readers() {
  static const std::vector<BuiltinReader> readers = [] {
    std::vector<BuiltinReader> all;
    for (const EmbeddedFile& file : embedded_readers()) all.push_back({std::string(file.name), file.content});
    return all;
  }();
  return readers;
}

const BuiltinReader& builtin_reader(const std::string& name, const Place& place) {
  Strings names;
  for (const BuiltinReader& reader : builtin_readers()) {
    if (reader.name == name) return reader;
    names.push_back(reader.name);
  }
  for (const BuiltinReader& reader : builtin_readers()) {
    const Node settings = reader.settings();
    if (const Node* aliases = settings.find("aliases"); aliases != nullptr && contains(aliases->texts(), name)) {
      return reader;
    }
  }
  fail(place, "there is no built-in reader '{}'; {}", name, suggest(name, names));
}

namespace {

bool wraps_programs(const std::string& name) {
  const Node settings = std::ranges::find(builtin_readers(), name, &BuiltinReader::name)->settings();
  const Node* wraps = settings.find("wraps");
  return wraps != nullptr && wraps->boolean();
}

}  // namespace

Strings readers_that_recognise(const Log& log) {
  static const std::vector<std::pair<std::string, Pattern>> signs = [] {
    std::vector<std::pair<std::string, Pattern>> all;
    for (const BuiltinReader& reader : builtin_readers()) {
      const Node settings = reader.settings();
      for (const Node* sign : settings.at("detect").elements()) all.emplace_back(reader.name, Pattern(*sign));
    }
    return all;
  }();
  Strings names;
  log.unlabelled().for_each_block([&](const Log::Block& block) {
    for (const auto& [name, sign] : signs) {
      if (!contains(names, name) && sign.occurs_in(block.text)) names.push_back(name);
    }
    return true;
  });
  // A profiler's lines stand beside those of the program that it ran, which are the ones that are meant.
  if (names.size() > 1) std::erase_if(names, wraps_programs);
  return names;
}

}  // namespace furlong
