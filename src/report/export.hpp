#pragma once

#include "base/csv.hpp"
#include "base/json.hpp"
#include "model/results.hpp"
#include "stats/pair.hpp"

namespace furlong {

/// Results that are too large to hold: `runs` hands over one run at a time, and may be called more than once.
struct ExportSource {
  std::function<void(const std::function<void(const Run&)>&)> runs;
  std::function<std::string(const std::string& fingerprint)> command;
  std::map<std::string, Keys> machines;
  std::vector<BenchmarkInfo> benchmarks;
  std::vector<Invocation> invocations;
};

using Sink = std::function<void(std::string_view)>;

void export_json(const ExportSource& source, const Sink& sink);
/// One row a measurement, one for a run without any, and a column for each key.
void export_csv(const ExportSource& source, const Sink& sink);
/// Go's benchmark format, for benchstat. Only usable runs.
void export_gobench(const ExportSource& source, const Sink& sink);

void write_failure(JsonWriter& json, const Run& run);
void write_measurements(JsonWriter& json, const Run& run);
/// As members of an open object. A verdict is only given for what was paired, unless `always` asks for it.
void write_judgement(JsonWriter& json, const Judgement& judgement, bool paired, bool always = false);

}  // namespace furlong
