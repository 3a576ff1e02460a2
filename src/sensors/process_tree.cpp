#include "sensors/process_tree.hpp"

#include <cmath>

#include "base/numbers.hpp"
#include "model/own_metrics.hpp"
#include "process/wrapper.hpp"

namespace furlong {
namespace {

constexpr double patience_for_a_look = 20;

/// The launcher, which only reaps what the service leaves.
bool is_furlongs(const std::string& name) { return name == "furlong-launch" || name == "furlong-trace"; }

/// The server that such a program has started is elsewhere, and the client's figures would pass for its own.
bool is_client(const std::string& name) {
  static const Strings clients = split_list("docker, docker-compose, podman, nerdctl, toolbox, ssh, srun, kubectl");
  return contains(clients, name);
}

}  // namespace

ProcessTree::ProcessTree(const Wrappers& wrappers, const Path& folder, Root root)
    : root_(std::move(root)),
      informant_(wrappers, folder, fmt::format("{}serve {} '{}'", inside_script("tree"), root_.pid, root_.mark),
                 [this](std::string_view line) { hear(line); }) {
  informant_.wait_until_idle(patience_for_a_look);
}

/// "/proc/7/status:VmRSS: 12 kB", or "/proc/7/stat:7 (name) S 1 ..."
void ProcessTree::hear(std::string_view line) {
  if (line == "done") take_look();
  const std::vector<std::string_view> path = split(line.substr(0, line.find(':')), '/');
  const std::optional<int64_t> pid = path.size() == 4 ? parse_integer(path[2]) : std::nullopt;
  if (!pid) return;
  Process& process = heard_[*pid];
  if (has_text(line, "/status:SigIgn:")) {
    constexpr size_t digit_of_sigchld = 5;  // from the right, where it is the lowest bit
    process.ignores_children = is_one_of(line[line.size() - digit_of_sigchld], "13579bdf");
    return;
  }
  if (path[3] == "status") {
    const std::string_view amount = trim(line.substr(line.rfind(':') + 1));
    (has_text(line, "VmHWM") ? process.peak_bytes : process.bytes) =
        parse_double(split(amount, ' ').front()).value_or(0) * 1024;
    return;
  }
  const size_t name_end = line.rfind(')');
  const std::vector<std::string_view> fields = split(line.substr(std::min(name_end, line.size())), ' ');
  if (fields.size() <= 20) return;
  const auto seconds = [&](size_t field) { return parse_double(fields[field]).value_or(0) / 100; };  // USER_HZ
  process.name = line.substr(line.find('(') + 1, name_end - line.find('(') - 1);
  process.own_seconds = seconds(12) + seconds(13);
  process.reaped_seconds = seconds(14) + seconds(15);
  process.start_time = fields[20];
}

void ProcessTree::take_look() {
  last_ = std::exchange(heard_, {});
  if (at_start_.empty()) at_start_ = last_;
  const auto root = last_.find(root_.pid);
  is_known_ &= root != last_.end() && (root_.start_time.empty() || root->second.start_time == root_.start_time);
  double bytes = 0;
  for (const auto& [pid, process] : last_) {
    is_known_ &= !is_client(process.name);
    if (is_furlongs(process.name)) continue;
    // A peak that has not risen may be an older one that could not be reset.
    const auto before = at_start_.find(pid);
    const bool is_of_this_run = before == at_start_.end() || process.peak_bytes > before->second.peak_bytes;
    bytes += is_of_this_run ? process.peak_bytes : process.bytes;
  }
  peak_bytes_ = std::max(peak_bytes_, bytes);
}

double ProcessTree::seconds_of(const Processes& processes) {
  double seconds = 0;
  for (const Process& each : std::views::values(processes))
    seconds += each.reaped_seconds + (is_furlongs(each.name) ? 0 : each.own_seconds);
  return seconds;
}

void ProcessTree::begin() {
  constexpr double parts_of_a_core = 400;
  at_start_.clear();
  peak_bytes_ = 0;
  is_known_ = true;
  const double start = steady_seconds();
  const bool has_answered = informant_.ask("begin", patience_for_a_look);
  is_known_ &= has_answered;
  between_looks_ = std::min(parts_of_a_core * (steady_seconds() - start), 5.0);
  next_look_ = start + between_looks_;
}

void ProcessTree::poll() {
  informant_.catch_up();
  if (is_known_ && steady_seconds() >= next_look_ && informant_.order("look"))
    next_look_ = steady_seconds() + between_looks_;
}

std::vector<Measurement> ProcessTree::end() {
  if (!is_known_ || !informant_.ask("end", patience_for_a_look) || !is_known_) return {};
  std::vector<Measurement> all{
      {.metric = service_peak_rss, .value = peak_bytes_, .unit = "B", .source = Source::process}};
  const double seconds = std::round(100 * (seconds_of(last_) - seconds_of(at_start_))) / 100;
  if (seconds >= 0 && std::ranges::none_of(std::views::values(last_), &Process::ignores_children))
    all.push_back({.metric = service_cpu_time, .value = std::abs(seconds), .unit = "s", .source = Source::process});
  return all;
}

}  // namespace furlong
