#include "process/machine.hpp"

#include <sched.h>
#include <sys/resource.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "base/numbers.hpp"
#include "shell/words.hpp"

namespace furlong {
namespace {

std::string first_line(const Path& path) {
  const std::string text = read_if_possible(path);
  return std::string(trim(split(text, '\n').front()));
}

/// From a file of "name: value", "name=value" or "name value" lines.
std::string entry_in(std::string_view text, std::string_view name) {
  for (std::string_view line : split(text, '\n')) {
    if (!line.starts_with(name) || line.size() == name.size() || is_word(line[name.size()])) continue;
    line = trim(line.substr(name.size()));
    return std::string(trim(line.substr(line.starts_with(':') || line.starts_with('=') ? 1 : 0)));
  }
  return {};
}

std::string cpu_name(std::string_view processors) {
  for (const char* name : {"model name", "Model", "cpu model"}) {
    if (std::string cpu = entry_in(processors, name); !cpu.empty()) return cpu;
  }
  // All that arm64 tells. Each implementer numbers its own parts.
  const std::string part = entry_in(processors, "CPU part");
  return part.empty() ? "" : fmt::format("implementer {}, part {}", entry_in(processors, "CPU implementer"), part);
}

std::string in_gibibytes(double bytes) { return fmt::format("{:.1f} GiB", bytes / 1024 / 1024 / 1024); }

/// This process's control group and those above it, whose limits all hold. Only cgroup v2 is known.
std::vector<Path> own_control_groups(const Path& root) {
  const std::string listing = read_if_possible(root / "proc/self/cgroup");
  std::vector<Path> groups;
  for (const std::string_view line : split(listing, '\n')) {
    if (!line.starts_with("0::/")) continue;
    groups.push_back(root / "sys/fs/cgroup");
    for (const Path& name : Path(line.substr(4))) groups.push_back(groups.back() / name);
  }
  return groups;
}

/// What a job or container may use, where that is less than the machine has.
void add_limits(Keys& facts, const Path& root, double all_bytes) {
  const auto all_cores = static_cast<double>(sysconf(_SC_NPROCESSORS_ONLN));
  double cores = all_cores;
  double bytes = all_bytes;
  cpu_set_t allowed;
  if (root == "/" && sched_getaffinity(getpid(), sizeof allowed, &allowed) == 0) cores = CPU_COUNT(&allowed);
  for (const Path& group : own_control_groups(root)) {
    bytes = std::min(bytes, parse_double(first_line(group / "memory.max")).value_or(bytes));
    const std::string share = first_line(group / "cpu.max");  // "QUOTA PERIOD", or "max PERIOD"
    const std::optional<double> quota = parse_double(split(share, ' ').front());
    if (quota) cores = std::min(cores, *quota / parse_double(split(share, ' ').back()).value_or(1));
  }
  if (cores < all_cores) facts.set("usable_cores", fmt::format("{:g}", cores));
  if (bytes < all_bytes) facts.set("usable_memory", in_gibibytes(bytes));
}

void add_gpus(Keys& facts, const Path& root) {
  Strings gpus;
  Strings drivers;
  for (const Path& file : find_files(root, "sys/bus/pci/devices/*/class")) {
    const std::string kind = first_line(file);
    if (!kind.starts_with("0x03") && !kind.starts_with("0x12")) continue;  // display controllers and accelerators
    const Path device = file.parent_path();
    const std::string about = read_if_possible(device / "uevent");
    std::string name = first_line(device / "product_name");
    if (name.empty()) {
      name = entry_in(read_if_possible(root / "proc/driver/nvidia/gpus" / device.filename() / "information"), "Model");
    }
    gpus.push_back(name.empty() ? "PCI " + entry_in(about, "PCI_ID") : name);
    if (const std::string driver = entry_in(about, "DRIVER"); !driver.empty()) {
      add_once(drivers, std::string(trim(driver + ' ' + first_line(root / "sys/module" / driver / "version"))));
    }
  }
  facts.set("gpu", join(gpus));
  facts.set("gpu_driver", join(drivers));
}

/// Only those that bear on speed. The others name disks and networks, and may hold secrets.
std::string kernel_parameters(const std::string& line) {
  static const Strings wanted = split_list(
      "*iommu*, mitigations, *spectre*, spec_*, pti, nopti, retbleed, isolcpus, nohz*, rcu_nocbs, *hugepage*, "
      "*pstate*, "
      "*cstate*, idle, cpuidle.*, cpufreq.*, numa*, nosmt, maxcpus, preempt, pcie_aspm*, init_on_*, split_lock_detect, "
      "amdgpu.*, amdttm.*, ttm.*, nvidia.*");
  Strings words = filtered(split_words(line).value_or(Strings{}), [](const std::string& word) {
    return any_glob_match(wanted, word.substr(0, word.find('=')));
  });
  std::ranges::sort(words);
  return words.empty() && !line.empty() ? "none" : join(words, " ");
}

Keys without_unknown(Keys facts) {
  for (const std::string& name : facts.names()) {
    if (facts.get(name).empty()) facts.erase(name);
  }
  return facts;
}

}  // namespace

Keys machine_state(const Path& root) {
  Keys facts;
  const Path cpus = root / "sys/devices/system/cpu";
  const Keys switches{{"0", "off"}, {"1", "on"}};
  const Keys inverse{{"0", "on"}, {"1", "off"}};
  facts.set("governor", first_line(cpus / "cpu0/cpufreq/scaling_governor"));
  facts.set("energy_preference", first_line(cpus / "cpu0/cpufreq/energy_performance_preference"));
  facts.set("kernel_parameters", kernel_parameters(first_line(root / "proc/cmdline")));
  facts.set("platform_profile", first_line(root / "sys/firmware/acpi/platform_profile"));
  facts.set("tuned_profile", first_line(root / "etc/tuned/active_profile"));
  facts.set("boost",
            switches.get(first_line(cpus / "cpufreq/boost"), inverse.get(first_line(cpus / "intel_pstate/no_turbo"))));
  if (const std::string smt = first_line(cpus / "smt/control"); !smt.starts_with("not")) facts.set("smt", smt);
  const std::string pages =
      first_line(root / "sys/kernel/mm/transparent_hugepage/enabled");  // "always [madvise] never"
  facts.set("huge_pages", std::string(split(split(pages, '[').back(), ']').front()));
  for (const Path& type : find_files(root, "sys/class/power_supply/*/type")) {
    if (first_line(type) == "Mains" && facts.get("mains_power") != "on")
      facts.set("mains_power", switches.get(first_line(type.parent_path() / "online")));
  }
  return without_unknown(facts);
}

std::string furlong_version() { return FURLONG_VERSION; }

Keys machine_facts(const Path& root) {
  utsname system{};
  uname(&system);
  const std::string memory = entry_in(read_if_possible(root / "proc/meminfo"), "MemTotal");
  const double kib = parse_double(split(memory, ' ').front()).value_or(0);

  Keys facts{{"host", system.nodename},
             {"kernel", fmt::format("{} {} {}", system.sysname, system.release, system.machine)},
             {"os", replace_all(entry_in(read_if_possible(root / "etc/os-release"), "PRETTY_NAME"), "\"", "")},
             {"cpu", cpu_name(read_if_possible(root / "proc/cpuinfo"))},
             {"cores", std::to_string(sysconf(_SC_NPROCESSORS_ONLN))},
             {"memory", kib > 0 ? in_gibibytes(kib * 1024) : ""}};
  add_limits(facts, root, kib * 1024);
  add_gpus(facts, root);
  return without_unknown(facts.with(machine_state(root)).with({{"furlong", furlong_version()}}));
}

std::string boot_id() { return first_line("/proc/sys/kernel/random/boot_id"); }

LoadWatch::Counters LoadWatch::take(double own_cpu_seconds) {
  // cpu user nice system idle iowait irq softirq steal: what a hypervisor steals is other work too.
  const Strings ticks = split_words(first_line("/proc/stat")).value_or(Strings{});
  double busy = 0;
  for (const size_t column : {1U, 2U, 3U, 6U, 7U, 8U}) {
    busy += column < ticks.size() ? parse_double(ticks[column]).value_or(0) : 0;
  }
  rusage self{};
  getrusage(RUSAGE_SELF, &self);
  for (const timeval& time : {self.ru_utime, self.ru_stime}) {
    own_cpu_seconds += static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6;
  }
  const std::string memory = read_if_possible("/proc/vmstat");
  return {
      std::chrono::steady_clock::now(), busy / static_cast<double>(sysconf(_SC_CLK_TCK)) - own_cpu_seconds,
      parse_integer(entry_in(memory, "pswpin")).value_or(0) + parse_integer(entry_in(memory, "pswpout")).value_or(0)};
}

void LoadWatch::note(Run& run, double own_cpu_seconds) {
  const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - last_.time).count();
  if (seconds < 1) return;
  const Counters now = take(own_cpu_seconds);
  run.load.other_cores = std::max(0.0, (now.others_seconds - last_.others_seconds) / seconds);
  run.load.swapped_pages = now.swapped_pages - last_.swapped_pages;
  last_ = now;
}

}  // namespace furlong
