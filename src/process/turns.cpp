#include "process/turns.hpp"

#include <sched.h>
#include <map>
#include <mutex>
#include <thread>

#include "base/files.hpp"
#include "base/numbers.hpp"

namespace furlong {
namespace {

std::mutex turn;
thread_local bool takes_turns = false;
std::exception_ptr first_failure;

}  // namespace

GiveWay::GiveWay() {
  if (takes_turns) turn.unlock();
}
GiveWay::~GiveWay() {
  if (takes_turns) turn.lock();
}

bool another_turn_failed() { return first_failure != nullptr; }

void take_turns(const std::vector<std::vector<int>>& cpu_sets, const std::function<void(size_t worker)>& work) {
  const auto work_in_turn = [&](size_t worker) {
    cpu_set_t cpus;
    CPU_ZERO(&cpus);
    for (const int cpu : cpu_sets[worker]) CPU_SET(cpu, &cpus);
    const std::lock_guard lock(turn);
    takes_turns = true;
    try {
      if (sched_setaffinity(0, sizeof cpus, &cpus) != 0) fail_system("bind", "a job to its cores");
      work(worker);
    } catch (...) {
      if (!first_failure) first_failure = std::current_exception();
    }
  };
  std::vector<std::jthread> threads;
  for (size_t worker = 0; worker < cpu_sets.size(); ++worker) threads.emplace_back(work_in_turn, worker);
  threads.clear();
  if (first_failure) std::rethrow_exception(std::exchange(first_failure, nullptr));
}

std::vector<std::vector<int>> split_cpus(size_t sets) {
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) fail_system("list", "the CPUs");
  std::map<std::pair<int64_t, int64_t>, std::vector<int>> cores;  // by package, and by their first CPU
  size_t cpus = 0;
  for (int cpu = 0; cpu < CPU_SETSIZE; ++cpu) {
    if (!CPU_ISSET(cpu, &allowed)) continue;
    const auto first_number = [&](const char* name) {
      const std::string text = read_if_possible(fmt::format("/sys/devices/system/cpu/cpu{}/topology/{}", cpu, name));
      return parse_integer(text.substr(0, text.find_first_of(",-\n"))).value_or(cpu);
    };
    cores[{first_number("physical_package_id"), first_number("thread_siblings_list")}].push_back(cpu);
    ++cpus;
  }
  if (sets > cpus) fail("-j {0}: each job needs a CPU of its own, and there are {1}; use -j {1}", sets, cpus);
  std::vector<std::vector<int>> units;
  for (const auto& [where, threads] : cores) {
    if (sets <= cores.size()) {
      units.push_back(threads);
    } else {
      for (const int cpu : threads) units.push_back({cpu});
    }
  }
  std::vector<std::vector<int>> result(sets);
  const size_t each = units.size() / sets;
  for (size_t i = 0; i < each * sets; ++i) {
    result[i / each].insert(result[i / each].end(), units[i].begin(), units[i].end());
  }
  return result;
}

}  // namespace furlong
