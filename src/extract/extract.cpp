#include "extract/extract.hpp"

#include <deque>
#include <ranges>
#include <set>

#include "base/units.hpp"
#include "extract/status.hpp"
#include "extract/values/collector.hpp"
#include "extract/values/derive.hpp"
#include "extract/values/part_sums.hpp"
#include "extract/values/shape.hpp"

namespace furlong {
namespace {

/// What a reader's `rename`, `ignore` and `keys` do to the measurements of the readers that it uses.
bool adjust(Measurement& sample, const Reader& user) {
  if (names_match(user.ignore, sample.metric)) return false;
  sample.metric = renamed(user.rename, sample.metric);
  if (user.rename.empty() && user.ignore.empty() && user.keys.empty()) return true;
  Keys keys;
  Keys facts;
  for (const Keys* source : {&sample.keys, &sample.facts}) {
    for (const auto& [name, value] : *source) {
      const std::string new_name = renamed(user.rename, name);
      if (names_match(user.ignore, name)) continue;
      const bool is_key = source == &sample.keys || names_match(user.keys, name) || names_match(user.keys, new_name);
      (is_key ? keys : facts).set(new_name, value);
    }
  }
  sample.keys = std::move(keys);
  sample.facts = std::move(facts);
  return true;
}

bool fulfils(const Measurement& sample, const std::string& expected) {
  return sample.value && (same_name(expected, sample.metric) || std::ranges::any_of(sample.keys, [&](const auto& key) {
                            return glob_match(expected, key.second) ||
                                   glob_match(expected, key.first + '=' + key.second);
                          }));
}

/// One pass of a reading's readers over a run's output.
class Extraction {
 public:
  Extraction(const ReaderConfig& reading, const Output& output, const Trace& trace)
      : reading_(reading), output_(output), trace_(trace), collector_(reading) {
    for (const Log& stream : output.streams) logs.push_back(&stream);
    const Logs streams = logs;
    try {
      for (const Reader& reader : reading.readers) {
        if (reader.reads_files() && output.files) {
          read_files(reader);
        } else {
          run_reader(reader, [&] { require(reader, streams); });
        }
      }
      measurements = collector_.finish(promoted, problem);
    } catch (const Collector::TooMany&) {
      complain(fmt::format("the log gives more than {} measurements; is a counter or a time among the keys?",
                           Collector::max_measurements));
    }
  }

  std::vector<Measurement> measurements;
  Strings promoted;
  std::string problem;  ///< The first thing that could not be read.
  bool found_nothing = false;
  Logs logs;  ///< All that were looked at.

 private:
  struct Active {
    const Reader* reader;
    Strings still_expected;
  };

  void complain(const std::string& text) {
    if (problem.empty()) problem = text;
    if (trace_) trace_("problem: " + text);
  }

  void run_reader(const Reader& reader, const std::function<void()>& body) {
    active_.push_back({&reader, reader.expect});
    const size_t before = samples_;
    body();
    const Strings lacking = std::move(active_.back().still_expected);
    active_.pop_back();
    if (!lacking.empty() && samples_ > before) {
      complain(fmt::format("the output lacks {}, which 'expect' asks for", join(lacking)));
    }
  }

  void read_files(const Reader& reader) {
    const FoundFiles found = output_.files(reader);
    if (found.files.empty() && !reader.optional) {
      found_nothing |= problem.empty();
      complain(found.absence);
    }
    run_reader(reader, [&] {
      for (const FoundFile& file : found.files) {
        // A second handle is kept for the failure rules, so that the text of only one file is in memory at a time.
        logs.push_back(&files_.emplace_back(file.name, file.path));
        const Log log(file.name, file.path);
        file_keys_ = file.keys;
        require(reader, {&log});
      }
    });
    file_keys_ = {};
  }

  void require(const Reader& reader, const Logs& sources) {
    if (apply(reader, sources) || reader.optional) return;
    if (problem.empty() || trace_) {
      // Only now is it worth the time to find out why.
      hints_.emplace();
      apply(reader, sources);
      Strings names;
      for (const Log* log : sources_of(reader, sources)) names.push_back(log->name());
      const std::string why = hints_->empty() ? "" : ": " + join(*hints_, "; ");
      hints_.reset();
      found_nothing |= problem.empty();
      complain(fmt::format("the {} reader found nothing in {}{}", reader.label, join(names, " or "), why));
    }
  }

  [[nodiscard]] Logs sources_of(const Reader& reader, Logs sources) const {
    if (output_.files && sources.size() > 1 && !reader.from.empty()) {
      std::erase_if(sources, [&](const Log* log) { return log->name() != reader.from; });
    }
    return reader.drops_labels ? unlabelled(std::move(sources)) : sources;
  }

  /// Whether the reader found any row.
  bool apply(const Reader& reader, const Logs& all_sources) {
    const Logs sources = sources_of(reader, all_sources);
    const size_t before = samples_;
    std::vector<const Reader*> empty_handed;
    for (const Reader& part : reader.parts) {
      const std::string problem_before = problem;
      bool found = false;
      run_reader(part, [&] { found = apply(part, sources); });
      if (reader.kind == Reader::Kind::either && found) break;
      // A format that the log is not in may well look damaged. Its own format will say if it is.
      if (reader.kind == Reader::Kind::either && &part != &reader.parts.back() && !hints_) problem = problem_before;
      if (reader.kind == Reader::Kind::use && !found) empty_handed.push_back(&part);
    }
    for (const Reader* part : samples_ > before ? empty_handed : std::vector<const Reader*>{}) {
      run_reader(*part, [&] { require(*part, sources); });
    }
    for (const Log* log : reader.kind < Reader::Kind::use ? sources : Logs{}) {
      if (!log->empty()) read_log(reader, *log);
    }
    if (samples_ > before && reader.end && !line_that_matches(*reader.end, sources)) {
      complain(
          fmt::format("the output stops early: no line matches '{}', which ends a finished one", reader.end->source()));
    }
    return samples_ > before;
  }

  void read_log(const Reader& reader, const Log& log) {
    const auto at_spot = [&](const Spot& spot, const std::string& cause) {
      if (hints_ || (!problem.empty() && !trace_)) return;
      complain(fmt::format("{} line {}: {}\n{}", log.name(), spot.line_number(), cause, spot.line()));
    };
    const SampleSink samples{[&](Measurement& sample, const Spot& spot) {
                               const std::string fault = accept(sample);
                               if (!fault.empty()) at_spot(spot, fault);
                               if (trace_ && traced_.emplace(&log, spot.offset).second && traced_.size() <= 200) {
                                 trace_(fmt::format("{} line {}: {}", reader.label, spot.line_number(), spot.line()));
                               }
                             },
                             at_spot};
    std::optional<Stretch> stretch;
    RowSink rows{[&](std::vector<Row>& table) {
                   const size_t before = samples_;
                   shape_rows(table, reader, decimal(), reading_.metrics, samples);
                   if (reader.end && reader.kind != Reader::Kind::json && samples_ > before) {
                     stretch = {stretch ? stretch->first : table.front().spot.line_number(),
                                table.back().spot.line_number()};
                   }
                   if (!table.empty() && samples_ == before) {
                     hint(fmt::format("line {} has no value: {}", table[0].spot.line_number(), table[0].spot.line()));
                   }
                 },
                 at_spot, nullptr};
    if (hints_) rows.hint = [&](const std::string& text) { hint(text); };

    if (reader.kind == Reader::Kind::regex) {
      regex_rows(reader, log, rows);
    } else if (const std::string* text = log.whole(); text == nullptr) {
      complain(fmt::format("{} is past the {} MiB that a {} reader takes; a regex reader has no limit", log.name(),
                           Log::max_whole_size >> 20U, reader.label));
    } else if (reader.kind == Reader::Kind::table) {
      table_rows(reader, *text, rows);
    } else if (reader.kind == Reader::Kind::csv) {
      csv_rows(reader, *text, rows);
    } else {
      json_rows(reader, *text, rows);
    }
    if (stretch && reader.end && stretch->first < stretch->last && closes_too_early(*reader.end, log, *stretch)) {
      complain(
          fmt::format("the last run in {} stops early: no line after line {} matches '{}', which ends a finished one",
                      log.name(), stretch->last, reader.end->source()));
    }
    for (const Measurement& sum : part_sums_.take_sums()) {
      if (const std::string fault = collector_.add(sum); !fault.empty()) complain(log.name() + ": " + fault);
    }
  }

  /// A used reader tries several formats, and what each of them missed would only confuse; a trace has room for it.
  void hint(const std::string& text) {
    if (!hints_) return;
    if (active_.size() == 1 && hints_->size() < 3) add_once(*hints_, text);
    if (active_.size() > 1 && trace_) {
      trace_(fmt::format("{} ({}): {}", active_.back().reader->label, active_.back().reader->place.text(), text));
    }
  }

  /// The outermost setting wins, since that is the user's.
  [[nodiscard]] Decimal decimal() const {
    for (const Active& active : active_) {
      if (active.reader->decimal != Decimal::unknown) return active.reader->decimal;
    }
    return Decimal::unknown;
  }

  std::string accept(Measurement& sample) {
    ++samples_;
    for (Active& active : active_ | std::views::reverse) {
      const Reader& reader = *active.reader;
      if (&active == &active_.front() && !file_keys_.empty()) {
        sample.keys = file_keys_.without(reader.ignore).with(sample.keys);
      }
      if (reader.kind >= Reader::Kind::use && !adjust(sample, reader)) return {};
      std::erase_if(active.still_expected, [&](const std::string& expected) { return fulfils(sample, expected); });
    }
    return part_sums_.absorb(sample) ? "" : collector_.add(sample);
  }

  const ReaderConfig& reading_;
  const Output& output_;
  const Trace& trace_;
  Collector collector_;
  PartSums part_sums_;
  std::deque<Log> files_;
  Keys file_keys_;
  std::vector<Active> active_;  ///< The reader at work and those that it is part of, outermost first.
  size_t samples_ = 0;
  std::optional<Strings> hints_;
  std::set<std::pair<const Log*, size_t>> traced_;
};

/// An output key named like an axis becomes `log.NAME`.
void avoid_axis_names(Run& run) {
  const auto free_name = [&](const std::string& name) {
    return run.cell.has(name) || name == benchmark_key || name == metric_key ? "log." + name : name;
  };
  for (std::string& name : run.promoted) name = free_name(name);
  for (Measurement& measurement : run.measurements) {
    for (Keys* keys : {&measurement.keys, &measurement.facts}) {
      Keys changed;
      for (const auto& [name, value] : *keys) changed.set(free_name(name), value);
      *keys = std::move(changed);
    }
  }
}

/// What furlong measured itself outlasts a reading, unless the output has a metric of that name.
void add_own_measurements(Run& run, std::vector<Measurement> earlier, const Metrics& metrics) {
  for (Measurement& measurement : earlier) {
    if (measurement.source == Source::output || run.find(measurement.metric) != nullptr) continue;
    const MetricUnits wanted({{measurement.metric, metrics.describe(measurement.metric).unit}});
    static_cast<void>(wanted.express(measurement));  // or else it keeps its own unit
    run.measurements.push_back(std::move(measurement));
  }
}

}  // namespace

void read_output(Run& run, const ReaderConfig& reading, const Output& output, const Trace& trace) {
  Extraction found(reading, output, trace);
  run.reading = reading.digest;
  run.promoted = std::move(found.promoted);
  std::vector<Measurement> earlier = std::exchange(run.measurements, std::move(found.measurements));
  add_own_measurements(run, std::move(earlier), reading.metrics);
  const std::string underived = derive_metrics(reading.metrics, run.cell, run.measurements);
  avoid_axis_names(run);
  const bool has_empty_rows = std::ranges::any_of(run.measurements, [](const Measurement& m) { return !m.value; });
  const std::string& problem = found.problem.empty() && !has_empty_rows ? underived : found.problem;
  set_status(run, reading, output.streams, {found.logs, problem, found.found_nothing});
}

}  // namespace furlong
