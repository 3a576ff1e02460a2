#include "process/tool.hpp"

#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>
#include <array>
#include <chrono>
#include <csignal>

#include "process/interrupt.hpp"
#include "process/process_spec.hpp"

namespace furlong {
namespace {

Descriptor file_in_memory(std::string_view content) {
  Descriptor file(memfd_create("furlong-tool", MFD_CLOEXEC));
  if (!file) fail_system("create", "a file in memory");
  file.write(content, "a program's input");
  lseek(file.get(), 0, SEEK_SET);
  return file;
}

std::string content_of(const Descriptor& file) {
  const off_t size = lseek(file.get(), 0, SEEK_END);
  lseek(file.get(), 0, SEEK_SET);
  return file.read(static_cast<size_t>(size), "a program's output");
}

pid_t start_tool(ProcessSpec spec, const std::array<Descriptor, 3>& streams) {
  const std::vector<char*> arguments = pointers_to(spec.arguments);
  const std::vector<char*> variables = pointers_to(spec.environment);
  const pid_t pid = fork();
  if (pid < 0) fail_system("start", spec.arguments.front());
  if (pid > 0) return pid;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  static_cast<void>(std::signal(SIGPIPE, SIG_DFL));
  for (size_t number = 0; number < streams.size(); ++number) dup2(streams[number].get(), static_cast<int>(number));
  if (chdir(spec.folder.c_str()) == 0) execve(spec.program.c_str(), arguments.data(), variables.data());
  _exit(126);
}

}  // namespace

std::string ToolAnswer::complaint() const {
  return trim(errors).empty() ? fmt::format("exit status {}", status) : std::string(trim(errors));
}

ToolAnswer run_tool(const ToolCall& call) {
  using Clock = std::chrono::steady_clock;
  ProcessSpec spec = process_spec_of(call.arguments, absolute_path(call.folder), call.variables, call.unset);
  if (spec.program.empty()) fail("cannot run {}: it is not on the PATH; install it", call.arguments.front());
  const std::array streams{file_in_memory(call.input), file_in_memory({}), file_in_memory({})};
  const pid_t pid = start_tool(std::move(spec), streams);
  const auto is_interrupted = [&] { return interrupt_count() > call.tolerated_interrupts; };
  // It ends a wait at once. Before Linux 5.3 there is none, and each wait runs out.
  const Descriptor ended(static_cast<int>(syscall(SYS_pidfd_open, pid, 0)));
  int status = 0;
  for (const auto start = Clock::now(); waitpid(pid, &status, WNOHANG) == 0;) {
    const double seconds = std::chrono::duration<double>(Clock::now() - start).count();
    if (is_interrupted() || (call.timeout && seconds > *call.timeout)) {
      kill(pid, SIGKILL);
      waitpid(pid, &status, 0);
      break;
    }
    wait_for(ended.get(), std::clamp(seconds / 20, 0.001, 0.1), call.tolerated_interrupts);
  }
  if (is_interrupted()) throw Interrupted();
  return {WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status), content_of(streams[1]),
          content_of(streams[2])};
}

}  // namespace furlong
