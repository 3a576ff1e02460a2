#include "sensors/informant.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>
#include <array>
#include <chrono>
#include <csignal>

#include "process/interrupt.hpp"
#include "process/process_spec.hpp"

namespace furlong {
namespace {

/// Returns 0 if it could not be started.
pid_t spawn_on(const Descriptor& socket, ProcessSpec spec) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, socket.get(), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, socket.get(), STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  posix_spawn_file_actions_addchdir_np(&actions, spec.folder.c_str());
  const pid_t pid =
      spawn_in_own_session(spec.program, actions, pointers_to(spec.arguments), pointers_to(spec.environment));
  posix_spawn_file_actions_destroy(&actions);
  return pid;
}

bool is_reaped_within(pid_t pid, double seconds) {
  for (const double start = steady_seconds(); waitpid(pid, nullptr, WNOHANG) == 0; usleep(500)) {
    if (steady_seconds() - start > seconds) return false;
  }
  return true;
}

}  // namespace

double steady_seconds() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

Informant::Informant(Wrappers wrappers, const Path& folder, const std::string& script, Listener listener)
    : listener_(std::move(listener)) {
  for (Wrapper& each : wrappers) {  // a tunnel is for the commands, and two cannot have its port
    if (each.is_host()) each.options = Template::literal("-o ClearAllForwardings=yes " + each.options.text());
  }
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) return;
  socket_ = Descriptor(ends[0]);
  pid_ = spawn_on(Descriptor(ends[1]),
                  process_spec_of(words_behind(wrappers, {"sh"}, folder), is_folder(folder) ? folder : "/"));
  // In braces, so that the shell has read all of it before it reads an order. A greeting may lack its newline.
  const std::string text = fmt::format("{{\necho\n{}\n}}\n", script);
  send(socket_.get(), text.data(), text.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
}

Informant::~Informant() {
  socket_ = Descriptor();
  if (pid_ == 0 || is_reaped_within(pid_, is_late_ ? 0 : 1)) return;
  kill(-pid_, SIGKILL);
  is_reaped_within(pid_, 0.1);  // one that is stuck in a driver is left there
}

bool Informant::order(std::string_view word) {
  if (!socket_ || !std::exchange(is_idle_, false)) return false;
  const std::string line = std::string(word) + '\n';
  return send(socket_.get(), line.data(), line.size(), MSG_NOSIGNAL | MSG_DONTWAIT) > 0;
}

bool Informant::receive() {
  std::array<char, 16384> bytes{};
  const ssize_t size = socket_ ? recv(socket_.get(), bytes.data(), bytes.size(), MSG_DONTWAIT) : -1;
  if (size == 0 || (size < 0 && errno != EAGAIN && errno != EINTR)) socket_ = Descriptor();
  if (size <= 0) return false;
  unread_.append(bytes.data(), static_cast<size_t>(size));
  const std::vector<std::string_view> lines = split(unread_, '\n');
  for (const std::string_view line : std::span(lines).first(lines.size() - 1)) {
    if (line == "ready" || line == "done") std::tie(is_idle_, is_late_) = std::pair(true, false);
    listener_(line);
  }
  unread_ = std::string(lines.back().substr(0, bytes.size()));
  return true;
}

bool Informant::listen(double most_seconds, const std::function<bool()>& until) {
  constexpr int most_pieces = 256;  // in case it never stops talking
  for (const double deadline = steady_seconds() + most_seconds;;) {
    for (int piece = 0; piece < most_pieces && receive();) ++piece;
    if (until()) return true;
    const double left = deadline - steady_seconds();
    if (left <= 0 || !socket_ || !wait_for(socket_.get(), left)) return false;
  }
}

bool Informant::wait_until_idle(double most_seconds) {
  is_late_ = !listen(is_late_ ? 0 : most_seconds, [this] { return is_idle_; });
  return !is_late_;
}

bool Informant::ask(std::string_view word, double most_seconds) {
  return wait_until_idle(most_seconds) && order(word) && wait_until_idle(most_seconds);
}

}  // namespace furlong
