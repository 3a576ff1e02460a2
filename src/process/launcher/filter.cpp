#include <fcntl.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <algorithm>
#include <array>
#include <cerrno>
#include <cstddef>
#include <cstring>

#include "family.hpp"
#include "filter.hpp"

namespace furlong::launcher {
namespace {

#if defined(__x86_64__)
constexpr uint32_t own_architecture = AUDIT_ARCH_X86_64;
#elif defined(__aarch64__)
constexpr uint32_t own_architecture = AUDIT_ARCH_AARCH64;
#else
constexpr uint32_t own_architecture = 0;  // nothing is traced
#endif

constexpr PathArguments first{-1, 0};
constexpr PathArguments second{-1, 1};
constexpr PathArguments first_at{0, 1};
constexpr PathArguments second_at{2, 3};

constexpr std::array watched_calls{
    WatchedCall{SYS_openat, Act::open, first_at},
    WatchedCall{SYS_openat2, Act::open_how, first_at},
    WatchedCall{SYS_execve, Act::start},
    WatchedCall{SYS_execveat, Act::start, first_at},
    WatchedCall{SYS_newfstatat, Act::look, first_at, {}, 3},
    WatchedCall{SYS_statx, Act::look, first_at, {}, 2},
    WatchedCall{SYS_faccessat, Act::look, first_at},
    WatchedCall{SYS_faccessat2, Act::look, first_at},
    WatchedCall{SYS_readlinkat, Act::look, first_at},
    WatchedCall{SYS_getdents64, Act::list},
    WatchedCall{SYS_unlinkat, Act::replace, first_at},
    WatchedCall{SYS_truncate, Act::replace},
    WatchedCall{SYS_symlinkat, Act::replace, {1, 2}},
    WatchedCall{SYS_utimensat, Act::touch, first_at},
    WatchedCall{SYS_mkdirat, Act::make_folder, first_at},
    WatchedCall{SYS_renameat, Act::move, first_at, second_at},
    WatchedCall{SYS_renameat2, Act::move, first_at, second_at},
    WatchedCall{SYS_linkat, Act::link, first_at, second_at},
    WatchedCall{SYS_connect, Act::connect},
    WatchedCall{SYS_io_uring_setup, Act::make_ring},
#if defined(__x86_64__)
    WatchedCall{SYS_open, Act::open},
    WatchedCall{SYS_creat, Act::replace},
    WatchedCall{SYS_stat, Act::look},
    WatchedCall{SYS_lstat, Act::look},
    WatchedCall{SYS_access, Act::look},
    WatchedCall{SYS_readlink, Act::look},
    WatchedCall{SYS_getdents, Act::list},
    WatchedCall{SYS_unlink, Act::replace},
    WatchedCall{SYS_rmdir, Act::replace},
    WatchedCall{SYS_symlink, Act::replace, second},
    WatchedCall{SYS_mkdir, Act::make_folder},
    WatchedCall{SYS_rename, Act::move, first, second},
    WatchedCall{SYS_link, Act::link, first, second},
#endif
};

struct Program {
  std::array<sock_filter, 5 * watched_calls.size()> code{};
  uint16_t size = 0;

  constexpr void load(size_t offset) { add(BPF_LD | BPF_W | BPF_ABS, offset); }
  constexpr void skip_unless(uint16_t test, uint32_t value, uint8_t lines) {
    code[size++] = {static_cast<uint16_t>(BPF_JMP | test | BPF_K), 0, lines, value};
  }
  constexpr void answer(uint32_t action) { add(BPF_RET | BPF_K, action); }
  constexpr void add(uint16_t kind, size_t value) { code[size++] = {kind, 0, 0, static_cast<uint32_t>(value)}; }
};

constexpr Program make_program() {
  Program program;
  program.load(offsetof(seccomp_data, arch));
  program.skip_unless(BPF_JEQ, own_architecture, 1);
  program.add(BPF_JMP | BPF_JA, 1);
  program.answer(SECCOMP_RET_USER_NOTIF);
  program.load(offsetof(seccomp_data, nr));
  for (const WatchedCall& call : watched_calls) {
    program.skip_unless(BPF_JEQ, call.number, call.flags < 0 ? 1 : 4);
    if (call.flags >= 0) {
      program.load(offsetof(seccomp_data, args) + call.flags * sizeof(uint64_t));
      program.skip_unless(BPF_JSET, AT_EMPTY_PATH, 1);
      program.answer(SECCOMP_RET_ALLOW);
    }
    program.answer(SECCOMP_RET_USER_NOTIF);
  }
  program.answer(SECCOMP_RET_ALLOW);
  return program;
}

int install_filter() {
  static constinit Program program = make_program();
  const sock_fprog filter{program.size, program.code.data()};
  // Without SPEC_ALLOW, kernels before 5.16 switch on slow mitigations for the command.
  constexpr unsigned flags = SECCOMP_FILTER_FLAG_NEW_LISTENER | SECCOMP_FILTER_FLAG_SPEC_ALLOW;
  // Since Linux 5.19, a signal cannot fail a call that the tracer has in hand.
  constexpr unsigned waits_through_signals = 1U << 5U;
  const long listener = syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags | waits_through_signals, &filter);
  if (listener >= 0 || errno != EINVAL) return static_cast<int>(listener);
  return static_cast<int>(syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &filter));
}

/// A message that carries one descriptor.
struct Envelope {
  explicit Envelope(Filtered& filtered) : data{&filtered, sizeof filtered} {
    message.msg_iov = &data;
    message.msg_iovlen = 1;
    message.msg_control = space.data();
    message.msg_controllen = space.size();
  }

  iovec data;
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> space{};
  msghdr message{};
};

}  // namespace

const WatchedCall* watched_call(const seccomp_data& call) {
  const auto* found = std::ranges::find(watched_calls, call.nr, &WatchedCall::number);
  return call.arch == own_architecture && found != watched_calls.end() ? found : nullptr;
}

bool submit_to_tracer(int socket) {
  if (own_architecture == 0) return false;
  Filtered filtered{getpid()};
  int listener = install_filter();
  if (listener < 0 && errno == EACCES) {
    filtered.bars_privileges = true;
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    listener = install_filter();
  }
  if (listener < 0) return false;
  Envelope envelope(filtered);
  cmsghdr* header = CMSG_FIRSTHDR(&envelope.message);
  header->cmsg_len = CMSG_LEN(sizeof listener);
  header->cmsg_level = SOL_SOCKET;
  header->cmsg_type = SCM_RIGHTS;
  std::memcpy(CMSG_DATA(header), &listener, sizeof listener);
  sendmsg(socket, &envelope.message, MSG_NOSIGNAL);
  close(listener);
  return true;
}

int64_t time_a_handover() {
  constexpr int tries = 5;
  int64_t least = INT64_MAX;
  for (int i = 0; i < tries; ++i) {
    const int64_t start = monotonic_ns();
    syscall(SYS_truncate, nullptr, 0);
    least = std::min(least, monotonic_ns() - start);
  }
  return least;
}

bool is_for_timing(const seccomp_data& call) { return call.nr == SYS_truncate && call.args[0] == 0; }

int receive_listener(int socket, Filtered& filtered) {
  Envelope envelope(filtered);
  int listener = -1;
  const cmsghdr* header = recvmsg(socket, &envelope.message, 0) > 0 ? CMSG_FIRSTHDR(&envelope.message) : nullptr;
  if (header != nullptr) std::memcpy(&listener, CMSG_DATA(header), sizeof listener);
  return listener;
}

}  // namespace furlong::launcher
