#include "process/interrupt.hpp"

#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>
#include <array>
#include <atomic>
#include <cerrno>
#include <chrono>
#include <cmath>
#include <csignal>

#include "base/files.hpp"
#include "process/turns.hpp"

namespace furlong {
namespace {

std::atomic<int> first_signal = 0;
std::atomic<int> signals_seen = 0;
/// Can be read for ever once a signal has come, so it wakes every thread and no signal is missed before a wait.
std::atomic<int> wake_up = -1;

std::atomic<bool> was_noticed = false;
std::atomic<int> work_to_finish = 0;
timer_t patience{};

void end_if_unnoticed(int /*signal*/) {
  if (first_signal == 0 || was_noticed || work_to_finish > 0) return;
  constexpr std::string_view message = "\ninterrupted\n";
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, message.data(), message.size());
  TemporaryFolder::leave_none_and_exit(128 + first_signal);
}

void handle(int signal, void (*handler)(int)) {
  struct sigaction action{};
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART;
  sigaction(signal, &action, nullptr);
}

void note_signal(int signal) {
  const int saved = errno;
  int none = 0;
  first_signal.compare_exchange_strong(none, signal);
  ++signals_seen;
  eventfd_write(wake_up, 1);  // NOLINT(bugprone-signal-handler): a plain write
  constexpr itimerspec every_half_second{{0, 500'000'000}, {0, 500'000'000}};
  timer_settime(patience, 0, &every_half_second, nullptr);
  errno = saved;
}

}  // namespace

void catch_interrupts() {
  if (wake_up >= 0) return;
  wake_up = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
  handle(SIGALRM, end_if_unnoticed);
  timer_create(CLOCK_MONOTONIC, nullptr, &patience);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction action{};
    sigaction(signal, nullptr, &action);
    if (signal == SIGHUP && action.sa_handler == SIG_IGN) continue;  // under nohup
    handle(signal, note_signal);
  }
}

HasWorkToFinish::HasWorkToFinish() { ++work_to_finish; }

HasWorkToFinish::~HasWorkToFinish() { --work_to_finish; }

int interrupt_signal() { return interrupt_count() > 0 ? first_signal.load() : 0; }

int interrupt_count() {
  const int count = signals_seen;
  if (count > 0) was_noticed = true;
  return count;
}

bool wait_for(int descriptor, double seconds, int tolerated) {
  using Clock = std::chrono::steady_clock;
  const auto deadline = Clock::now() + std::chrono::duration<double>(seconds);
  const GiveWay others_may_run;
  while (interrupt_count() <= tolerated) {
    std::array<pollfd, 2> watched{{{descriptor, POLLIN, 0}, {tolerated == 0 ? wake_up.load() : -1, POLLIN, 0}}};
    const double left = std::chrono::duration<double>(deadline - Clock::now()).count();
    if (left <= 0 && descriptor < 0) break;
    // Once an interrupt is tolerated, `wake_up` stays readable, so further ones are looked for at short intervals.
    const double longest_wait = tolerated == 0 ? 60 : 0.2;
    poll(watched.data(), watched.size(), static_cast<int>(std::ceil(std::clamp(left, 0.0, longest_wait) * 1000)));
    if (watched[0].revents != 0) return true;
    if (left <= 0) break;
  }
  return false;
}

void throw_if_interrupted() {
  if (interrupt_count() > 0 || another_turn_failed()) throw Interrupted();
}

}  // namespace furlong
