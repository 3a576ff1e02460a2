#include <set>

#include "extract/log/intrusions.hpp"
#include "extract/reader_pass.hpp"

namespace furlong {
namespace {

bool knows_its_format(const Reader& reader) {
  return reader.drops_labels || (reader.has_parts() && std::ranges::all_of(reader.parts, knows_its_format));
}

std::string identity_with_value(const Measurement& measurement) {
  return fmt::format("{} {} {} {} {}", measurement.value.value_or(0), measurement.unit, measurement.metric,
                     measurement.keys.identity(), measurement.facts.identity());
}

bool has_in_keys(const Measurement& measurement, const Strings& texts) {
  return std::ranges::any_of(texts, [&](const std::string& text) { return has_text(measurement.keys.text(), text); });
}

bool tells_another_story(const std::vector<Measurement>& first, const std::vector<Measurement>& second,
                         const Alternative& alternative) {
  std::set<std::string> known;
  for (const Measurement& measurement : first) known.insert(identity_with_value(measurement));
  const auto is_news = [&](const Measurement& measurement) {
    return !known.contains(identity_with_value(measurement)) && !has_in_keys(measurement, alternative.leftovers);
  };
  const auto is_mislabelled = [&](const Measurement& measurement) {
    return has_in_keys(measurement, alternative.labels);
  };
  return std::ranges::any_of(second, is_news) || std::ranges::any_of(first, is_mislabelled) ||
         (!alternative.is_far_fetched && second.size() != first.size());
}

}  // namespace

std::string doubt_after_second_look(const ReaderConfig& config, const Output& output, const Extracted& first) {
  constexpr size_t largest_log = size_t{4} << 20U;
  if (first.measurements.empty() || !std::ranges::all_of(config.readers, knows_its_format)) return {};
  for (size_t stream = 0; stream < output.streams.size(); ++stream) {
    if (output.streams[stream].size() > largest_log) continue;
    const Log& log = output.streams[stream].unlabelled();
    const std::string_view text = *log.whole();
    for (const Alternative& alternative : without_intrusions(text)) {
      Output mended = output;
      mended.streams[stream] = log.inner("mended", alternative.text);
      const Extracted second = run_readers(config, mended, {});
      if (!second.problem.empty() || !tells_another_story(first.measurements, second.measurements, alternative))
        continue;
      const Spot spot{text, alternative.offset};
      return fmt::format("{} line {}: {}, and without such lines the results differ; send that output elsewhere\n{}",
                         log.name(), spot.line_number(), alternative.sign, spot.line());
    }
  }
  return {};
}

}  // namespace furlong
