#include <dirent.h>
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>
#include <algorithm>
#include <array>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <ctime>

#include "family.hpp"

namespace furlong::launcher {
namespace {

constexpr int64_t grace_ns = 2'000'000'000;
/// Freeing a hundred gigabytes takes a killed process some seconds; one that is stuck in a driver takes for ever.
constexpr int64_t patience_ns = 15'000'000'000;

bool spares_containers = false;

/// What podman leaves behind to keep a container going. Without them it is stuck, and cannot even be started again.
bool keeps_a_container(const char* stat) {
  constexpr std::array names{" (conmon)",         " (slirp4netns)", " (pasta",      " (passt",
                             " (fuse-overlayfs)", " (rootlessport", " (catatonit)", " (aardvark-dns)"};
  return std::ranges::any_of(names, [&](const char* name) { return strstr(stat, name) != nullptr; });
}

/// 0 for a process that is gone, or is spared with all below it.
pid_t parent_of(int processes, const char* name) {
  const int folder = openat(processes, name, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  const int file = folder < 0 ? -1 : openat(folder, "stat", O_RDONLY | O_CLOEXEC);
  std::array<char, 256> text{};
  const bool got = file >= 0 && read(file, text.data(), text.size() - 1) > 0;
  close(file);
  close(folder);
  const char* name_end = got ? strrchr(text.data(), ')') : nullptr;  // "pid (name) state parent ..."
  if (name_end == nullptr || (spares_containers && keeps_a_container(text.data()))) return 0;
  return static_cast<pid_t>(strtol(name_end + 4, nullptr, 10));
}

/// Returns one of them, or 0 if there are none.
pid_t signal_descendants(int signal) {
  static std::array<pid_t, 16384> family;
  size_t size = 0;
  family[size++] = getpid();
  DIR* processes = opendir("/proc");
  if (processes == nullptr) return 0;
  // A child can be listed before its parent once process ids have wrapped around.
  for (size_t known = 0; known != size; rewinddir(processes)) {
    known = size;
    while (const dirent* entry = readdir(processes)) {
      const auto pid = static_cast<pid_t>(strtol(entry->d_name, nullptr, 10));
      const auto is_known = [&](pid_t other) { return std::count(family.data(), family.data() + size, other) > 0; };
      if (pid > 0 && size < family.size() && !is_known(pid) && is_known(parent_of(dirfd(processes), entry->d_name))) {
        family[size++] = pid;
      }
    }
  }
  closedir(processes);
  for (size_t i = 1; i < size; ++i) {
    kill(family[i], signal);
    if (signal == SIGTERM) kill(family[i], SIGCONT);
  }
  return size > 1 ? family[size - 1] : 0;
}

}  // namespace

void spare_containers() { spares_containers = true; }

int64_t monotonic_ns() {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1'000'000'000 + now.tv_nsec;
}

bool reap(Child& child) {
  while (true) {
    int status = 0;
    rusage usage{};
    const pid_t pid = wait4(-1, &status, WNOHANG | WUNTRACED | WCONTINUED, &usage);
    if (pid <= 0) return pid == 0;
    if (pid != child.pid) continue;
    child.was_paused |= child.stopped || WIFCONTINUED(status);
    child.stopped = WIFSTOPPED(status);
    child.reaped = WIFEXITED(status) || WIFSIGNALED(status);
    if (!child.reaped) continue;
    child.status = status;
    child.usage = usage;
  }
}

bool all_end_within(Child& child, int64_t limit_ns) {
  sigset_t ended;
  sigemptyset(&ended);
  sigaddset(&ended, SIGCHLD);
  const timespec pause{0, 20'000'000};
  for (const int64_t deadline = monotonic_ns() + limit_ns; reap(child); sigtimedwait(&ended, nullptr, &pause)) {
    if (spares_containers && signal_descendants(0) == 0) break;
    if (monotonic_ns() >= deadline) return false;
  }
  return true;
}

pid_t end_family(Child& child) {
  if (!reap(child)) return 0;
  pid_t survivor = signal_descendants(SIGTERM);
  if (all_end_within(child, grace_ns)) return 0;
  // Again and again, since a process can fork between being listed and being killed.
  for (const int64_t deadline = monotonic_ns() + patience_ns; monotonic_ns() < deadline;) {
    if (child.pid > 0 && !child.reaped) kill(-child.pid, SIGKILL);
    survivor = signal_descendants(SIGKILL);
    if (all_end_within(child, 100'000'000)) return 0;
  }
  return survivor != 0 ? survivor : child.pid;
}

}  // namespace furlong::launcher
