#include "process/trace.hpp"

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <unistd.h>
#include <cstring>
#include <thread>

namespace furlong {
namespace {

void receive_from_tracer(const Descriptor& socket, void* into, size_t size) {
  for (char* rest = static_cast<char*>(into); size > 0;) {
    const ssize_t got = recv(socket.get(), rest, size, 0);
    if (got < 0 && errno == EINTR) continue;
    if (got <= 0) fail("the launcher was killed from outside; finished runs are stored, so run again to go on");
    rest += got;
    size -= static_cast<size_t>(got);
  }
}

/// A filter binds only the thread that asks for it. Returns 0, or the errno.
int try_a_listener() {
  int error = 0;
  std::jthread([&] {
    sock_filter allow{BPF_RET | BPF_K, 0, 0, SECCOMP_RET_ALLOW};
    const sock_fprog filter{1, &allow};
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    const Descriptor listener(
        static_cast<int>(syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_NEW_LISTENER, &filter)));
    if (!listener) error = errno;
  }).join();
  return error;
}

}  // namespace

double FileTrace::cost_seconds() const {
  // Beyond the waits, each call costs its process some of the processor's caches.
  constexpr double seconds_of_a_handover = 10e-6;
  constexpr double seconds_of_the_filter = 30e-9;
  return waited_seconds() + static_cast<double>(calls) * seconds_of_a_handover +
         static_cast<double>(transfers) * seconds_of_the_filter;
}

FileTrace ask_tracer(const Descriptor& socket, protocol::TraceOrder order) {
  FileTrace trace;
  send(socket.get(), &order, sizeof order, MSG_NOSIGNAL);
  protocol::TraceSummary summary;
  receive_from_tracer(socket, &summary, sizeof summary);
  static_cast<protocol::TraceSummary&>(trace) = summary;
  std::string records(summary.size, '\0');
  receive_from_tracer(socket, records.data(), records.size());
  for (const char* rest = records.data(); rest < records.data() + records.size();) {
    protocol::PathRecord record;
    std::memcpy(&record, rest, sizeof record);
    rest += sizeof record;
    PathUse& path = trace.paths.emplace_back(PathUse{"",
                                                     "",
                                                     record.uses,
                                                     record.found,
                                                     {record.inode, record.size, record.modified_ns, record.changed_ns},
                                                     record.opens});
    for (std::string* text : {&path.name, &path.place, &path.entries}) {
      *text = rest;
      rest += text->size() + 1;
    }
  }
  return trace;
}

const std::string& why_not_traced() {
  static const std::string reason = []() -> std::string {
    utsname system{};
    uname(&system);
    // Before that, a listener is not told when its last process has gone.
    if (natural_less(system.release, "5.8")) return "this kernel is older than Linux 5.8";
    const int error = try_a_listener();
    if (error == EBUSY) return "another program traces furlong already";
    return error == 0 ? "" : "this system has no seccomp listener";
  }();
  return reason;
}

}  // namespace furlong
