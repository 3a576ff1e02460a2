#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>
#include <algorithm>
#include <array>
#include <csignal>
#include <optional>
#include <utility>
#include <vector>

#include "calls.hpp"
#include "family.hpp"
#include "tracer.hpp"

namespace furlong::launcher {
namespace {

using namespace protocol;

class Tracer {
 public:
  Tracer(int socket, pid_t launcher)
      : launcher_(launcher), waits_{{socket, POLLIN, 0}, {trace_socket_number, POLLIN, 0}} {}

  void serve() {
    while (waits_[of_launcher].fd >= 0 || !filters_.empty()) {
      poll(waits_.data(), waits_.size(), -1);
      for (size_t i = filters_.size(); i-- > 0;) attend(i);
      if (waits_[of_launcher].revents != 0) hear_launcher();
      if (waits_[of_furlong].revents != 0) hear_furlong();
    }
  }

 private:
  static constexpr size_t of_launcher = 0;
  static constexpr size_t of_furlong = 1;
  static constexpr size_t of_filters = 2;

  struct Filter {
    Filtered filtered;
    std::optional<uint64_t> last_call{};  ///< The kernel numbers them in a row.
  };

  void attend(size_t filter) {
    const pollfd wait = waits_[of_filters + filter];
    if ((wait.revents & POLLIN) != 0) return answer(wait.fd, filters_[filter]);
    if ((wait.revents & POLLHUP) == 0) return;
    close(wait.fd);
    waits_.erase(waits_.begin() + static_cast<ptrdiff_t>(of_filters + filter));
    filters_.erase(filters_.begin() + static_cast<ptrdiff_t>(filter));
  }

  void answer(int listener, Filter& filter) {
    const Filtered& filtered = filter.filtered;
    const int64_t start = monotonic_ns();
    seccomp_notif call{};
    if (ioctl(listener, SECCOMP_IOCTL_NOTIF_RECV, &call) != 0) return;
    TraceSummary& summary = reader_.summary;
    summary.lost_calls += call.id - 1 - std::exchange(filter.last_call, call.id).value_or(call.id - 1);
    const bool needed_privileges = summary.needs_privileges;
    const bool counts = waits_[of_furlong].fd >= 0 && !is_for_timing(call.data);
    if (counts) reader_.take(call, filtered);
    if (summary.needs_privileges && !needed_privileges) {  // it would fail, or worse, go on without them
      if (getsid(static_cast<pid_t>(call.pid)) == filtered.command) kill(-filtered.command, SIGKILL);
      kill(static_cast<pid_t>(call.pid), SIGKILL);
    }
    if (counts) summary.busy_ns += monotonic_ns() - start;
    seccomp_notif_resp response{call.id, 0, 0, SECCOMP_USER_NOTIF_FLAG_CONTINUE};
    ioctl(listener, SECCOMP_IOCTL_NOTIF_SEND, &response);
  }

  void hear_launcher() {
    Filtered filtered;
    const int listener = receive_listener(waits_[of_launcher].fd, filtered);
    if (listener < 0) return outlive_launcher();
    // Since Linux 6.6, this hands the core straight to the tracer and back.
    ioctl(listener, _IOW(SECCOMP_IOC_MAGIC, 4, uint64_t), 1);
    if (filters_.empty()) reader_.ledger.begin();
    waits_.push_back({listener, POLLIN, 0});
    filters_.push_back({filtered});
  }

  /// A process that was spared could open no file without its listener. furlong waits only for the parent.
  void outlive_launcher() {
    close(waits_[of_launcher].fd);
    close(trace_socket_number);
    waits_[of_launcher].fd = waits_[of_furlong].fd = -1;
    waitpid(launcher_, nullptr, 0);
    if (filters_.empty() || fork() > 0) _exit(0);
    reader_ = {};
    const auto is_listener = [&](int number) { return std::ranges::count(waits_, number, &pollfd::fd) > 0; };
    for (int number = 0; number < FD_SETSIZE; ++number) {
      if (!is_listener(number)) close(number);
    }
  }

  void hear_furlong() {
    TraceOrder order{};
    if (recv(trace_socket_number, &order, sizeof order, 0) <= 0) {
      waits_[of_furlong].fd = -1;
      return;
    }
    const std::string records = reader_.ledger.records();
    TraceSummary summary = reader_.summary;
    summary.goes_on = !filters_.empty();
    summary.size = records.size();
    send(trace_socket_number, &summary, sizeof summary, MSG_NOSIGNAL);
    for (size_t sent = 0; sent < records.size();) {
      const ssize_t more = send(trace_socket_number, records.data() + sent, records.size() - sent, MSG_NOSIGNAL);
      if (more < 0) return;
      sent += static_cast<size_t>(more);
    }
    if (order == TraceOrder::take) reader_ = {};
  }

  pid_t launcher_;
  std::vector<pollfd> waits_;
  std::vector<Filter> filters_;  ///< One for each of the last `waits_`.
  CallReader reader_;
};

}  // namespace

int fork_below_tracer() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0) _exit(1);
  const pid_t launcher = fork();
  if (launcher < 0) _exit(1);
  close(ends[launcher == 0 ? 0 : 1]);
  close(launcher == 0 ? trace_socket_number : socket_number);
  if (launcher == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    return ends[1];
  }
  prctl(PR_SET_NAME, "furlong-trace");
  // A command that is told to end still has files to open.
  for (const int number : {SIGTERM, SIGINT, SIGHUP}) signal(number, SIG_IGN);
  if (chdir("/") != 0) _exit(1);
  Tracer(ends[0], launcher).serve();
  _exit(0);
}

}  // namespace furlong::launcher
