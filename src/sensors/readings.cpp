#include "sensors/readings.hpp"

#include <array>
#include <charconv>

#include "base/files.hpp"
#include "base/numbers.hpp"

namespace furlong {
namespace {

/// Where a version of amdgpu's `gpu_metrics` tells of heat. Limits of power are left out, being normal under load.
struct MetricsTable {
  int format;
  int first_revision;
  int last_revision;
  size_t status;                 ///< The offset of `indep_throttle_status`, or 0.
  std::vector<size_t> counters;  ///< Those of the residencies.
};

std::vector<SensorValue> of_gpu_metrics(const std::string& card, std::string_view text) {
  static const std::array tables{MetricsTable{1, 3, 3, 112, {}}, MetricsTable{1, 6, 6, 0, {36, 44, 48, 52}},
                                 MetricsTable{1, 7, 8, 0, {44, 52, 56, 60}}, MetricsTable{2, 2, 4, 120, {}},
                                 MetricsTable{3, 0, 0, 0, {228, 244, 248, 252}}};
  // The upper half of the status has the bits of heat. Some firmware always sets that of the hot spot.
  constexpr uint32_t bits_of_heat = 0xFFEF;
  std::vector<uint32_t> bytes;
  for (const std::string_view word : split(text, ' ')) {
    if (const std::optional<int64_t> byte = parse_integer(word)) bytes.push_back(static_cast<uint32_t>(*byte));
  }
  const auto number_at = [&](size_t at) -> std::optional<uint32_t> {
    if (at + 4 > bytes.size()) return std::nullopt;
    const uint32_t number = bytes[at] | bytes[at + 1] << 8U | bytes[at + 2] << 16U | bytes[at + 3] << 24U;
    return number == UINT32_MAX ? std::nullopt : std::optional(number);  // a field that is not filled in
  };
  std::vector<SensorValue> readings;
  for (const MetricsTable& table : tables) {
    if (bytes.size() < 4 || std::cmp_not_equal(bytes[2], table.format) ||
        std::cmp_less(bytes[3], table.first_revision) || std::cmp_greater(bytes[3], table.last_revision))
      continue;
    if (const auto status = table.status > 0 ? number_at(table.status + 4) : std::nullopt)
      readings.push_back(
          {SensorValue::Kind::gpu_slowdown, card, "gpu_metrics", (*status & bits_of_heat) != 0 ? 1.0 : 0.0});
    for (const size_t at : table.counters) {
      if (const auto count = number_at(at))
        readings.push_back({SensorValue::Kind::gpu_slowdown_count, card, fmt::format("gpu_metrics {}", at),
                            static_cast<double>(*count)});
    }
  }
  return readings;
}

std::vector<SensorValue> of_nvidia(std::string_view line) {
  const Strings fields = mapped(split(line, ','), [](std::string_view field) { return std::string(trim(field)); });
  std::vector<SensorValue> readings;
  if (fields.size() != 5 && fields.size() != 6) return readings;
  const auto add = [&](SensorValue::Kind kind, size_t field, const std::string& name, double factor, double span = 0) {
    if (const std::optional<double> value = parse_double(fields[field]); value && *value >= 0)
      readings.push_back({kind, fields[0], "nvidia-smi " + name, *value * factor, 0, span});
  };
  add(SensorValue::Kind::gpu_bytes, 1, "memory.used", 1024 * 1024);
  add(SensorValue::Kind::gpu_degrees, 2, "temperature.gpu", 1);
  add(SensorValue::Kind::gpu_power_cap, 4, "power.limit", 1);
  // The driver takes power.draw at a beat of its own. Work that pulses at that beat would get twice or half its power.
  if (fields.size() == 6) add(SensorValue::Kind::gpu_watts, 5, "power.draw.average", 1, 1);
  // The hardware's slowdown, heat in two kinds, and the power brake. The cap is normal under load.
  constexpr uint64_t abnormal = 0x8U | 0x20U | 0x40U | 0x80U;
  const std::string_view bits = fields[3];
  if (uint64_t reasons = 0; bits.starts_with("0x") &&
                            std::from_chars(bits.data() + 2, bits.data() + bits.size(), reasons, 16).ec == std::errc())
    readings.push_back(
        {SensorValue::Kind::gpu_slowdown, fields[0], "nvidia-smi", (reasons & abnormal) != 0 ? 1.0 : 0.0});
  return readings;
}

}  // namespace

const SensorFiles& sensor_files() {
  const std::string card = "/sys/class/drm/card*/device/";
  const std::string zone = "/sys/class/powercap/intel-rapl:*/";
  static const SensorFiles files{
      {card + "mem_info_vram_used", card + "mem_info_gtt_used", card + "hwmon/hwmon*/power1_average",
       card + "hwmon/hwmon*/power1_input", card + "hwmon/hwmon*/temp1_input", zone + "energy_uj"},
      {card + "hwmon/hwmon*/power1_cap", card + "power_dpm_force_performance_level", zone + "name",
       zone + "max_energy_range_uj", "/sys/devices/system/cpu/cpu*/thermal_throttle/*_throttle_count"},
      {card + "gpu_metrics"}};
  return files;
}

std::vector<SensorValue> ReadingParser::parse(std::string_view line) {
  if (line.starts_with("GPU-")) return of_nvidia(line);
  const size_t blank = line.find(' ');
  if (blank == line.npos) return {};
  const std::string first(line.substr(0, blank));
  return first.starts_with("/sys/") ? of_file(first, line.substr(blank + 1)) : std::vector<SensorValue>{};
}

std::vector<SensorValue> ReadingParser::of_file(const std::string& path, std::string_view text) {
  const std::vector<std::string_view> parts = split(path, '/');
  const std::string name(parts.back());
  const std::string folder = Path(path).parent_path();
  if (name == "name" || name == "max_energy_range_uj" || name == "power1_average") files_[path] = text;
  const bool is_gpu = path.starts_with("/sys/class/drm/") && parts.size() > 6;
  const std::string device = is_gpu ? std::string(parts[4]) : folder;
  if (is_gpu && has_text(device, "-")) return {};  // a connector of a card
  if (name == "power_dpm_force_performance_level") levels_[device] = text;
  if (name == "gpu_metrics") return of_gpu_metrics(device, text);
  const std::optional<double> value = parse_double(text);
  if (!value) return {};
  if (name.starts_with("mem_info_")) return {{SensorValue::Kind::gpu_bytes, device, name, *value}};
  if (name == "power1_cap") return {{SensorValue::Kind::gpu_power_cap, device, name, *value / 1e6}};
  if (name == "power1_input" && files_.contains(folder + "/power1_average")) return {};
  if (name.starts_with("power1_")) return {{SensorValue::Kind::gpu_watts, device, name, *value / 1e6}};
  if (name == "temp1_input")
    return {{is_gpu ? SensorValue::Kind::gpu_degrees : SensorValue::Kind::cpu_degrees, device, name, *value / 1e3}};
  if (name.ends_with("_throttle_count")) return {{SensorValue::Kind::cpu_slowdown_count, device, name, *value}};
  // The other zones lie within a package, or around them all.
  if (name != "energy_uj" || !files_[folder + "/name"].starts_with("package")) return {};
  return {{SensorValue::Kind::cpu_joules, device, "RAPL", *value / 1e6,
           parse_double(files_[folder + "/max_energy_range_uj"]).value_or(0) / 1e6}};
}

}  // namespace furlong
