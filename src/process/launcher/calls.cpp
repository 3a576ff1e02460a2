#include <fcntl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <sys/un.h>
#include <sys/xattr.h>
#include <unistd.h>
#include <array>
#include <cerrno>
#include <climits>
#include <cstring>

#include "calls.hpp"

namespace furlong::launcher {
namespace {

using namespace protocol;

std::string start_of(const std::string& file) {
  std::array<char, 256> bytes{};
  const int number = ::open(file.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  const ssize_t size = number < 0 ? 0 : read(number, bytes.data(), bytes.size());
  close(number);
  return {bytes.data(), size < 0 ? 0 : static_cast<size_t>(size)};
}

/// The kernel starts it without a call. Empty unless the program is a script.
std::string interpreter_of(const std::string& program) {
  const std::string start = start_of(program);
  const size_t first = start.starts_with("#!") ? start.find_first_not_of(" \t", 2) : std::string::npos;
  if (first == std::string::npos || start[first] != '/') return {};
  return start.substr(first, start.find_first_of(" \t\n", first) - first);
}

bool gives_privileges(const std::string& program, const struct stat& about) {
  return ((about.st_mode & S_ISUID) != 0 && about.st_uid != geteuid()) ||
         ((about.st_mode & S_ISGID) != 0 && about.st_gid != getegid()) ||
         getxattr(program.c_str(), "security.capability", nullptr, 0) > 0;
}

}  // namespace

size_t CallReader::copy(uint64_t address, void* into, size_t size) {
  const iovec here{into, size};
  const iovec there{reinterpret_cast<void*>(address), size};  // NOLINT(performance-no-int-to-ptr): never followed here
  const ssize_t copied = process_vm_readv(static_cast<pid_t>(call_->pid), &here, 1, &there, 1, 0);
  if (copied < 0 && errno != EFAULT && errno != ESRCH) summary.has_gaps = true;
  return copied < 0 ? 0 : static_cast<size_t>(copied);
}

std::string CallReader::opened_as(int descriptor) {
  const std::string process = "/proc/" + std::to_string(call_->pid);
  std::string path = link_target(process + (descriptor == AT_FDCWD ? "/cwd" : "/fd/" + std::to_string(descriptor)));
  return path.starts_with('/') ? path : std::string();
}

std::string CallReader::path_of(const PathArguments& arguments) {
  std::string name;
  // In pieces that cross no page, since the next one may not be there.
  std::array<char, 256> piece{};
  for (uint64_t address = call_->data.args[arguments.name]; address != 0 && name.size() < PATH_MAX;) {
    const size_t size = copy(address, piece.data(), piece.size() - address % piece.size());
    if (size == 0) return {};
    const size_t length = strnlen(piece.data(), size);
    name.append(piece.data(), length);
    if (length < size) break;
    address += size;
  }
  if (name.starts_with('/') || (name.empty() && arguments.folder < 0)) return name;
  const std::string folder =
      opened_as(arguments.folder < 0 ? AT_FDCWD : static_cast<int>(call_->data.args[arguments.folder]));
  return folder.empty() ? folder : folder + '/' + name;
}

void CallReader::open(const std::string& path, uint64_t flags) {
  if ((flags & (O_PATH | O_DIRECTORY)) != 0) return ledger.look(path, use::looked_at);
  const uint64_t access = flags & O_ACCMODE;
  if ((flags & O_TRUNC) != 0) return ledger.write(path, use::overwritten);
  if (access != O_WRONLY && (flags & O_EXCL) == 0) ledger.look(path, use::read);
  if (access == O_WRONLY && (flags & O_APPEND) != 0) {
    ledger.write(path, use::appended);
  } else if (access != O_RDONLY || (flags & O_CREAT) != 0) {
    ledger.write(path, use::opened_to_change);
  }
}

void CallReader::start(const std::string& path, const Filtered& filtered) {
  constexpr int most_interpreters = 4;
  std::string program = path;
  for (int depth = 0; depth <= most_interpreters && !program.empty(); ++depth) {
    ledger.look(program, use::started);
    struct stat about{};
    if (stat(program.c_str(), &about) != 0 || !S_ISREG(about.st_mode)) return;
    summary.needs_privileges |= filtered.bars_privileges && gives_privileges(program, about);
    program = interpreter_of(program);
  }
}

/// Python lists each folder in which it looks for a module, and asks for the folder's date just before.
void CallReader::list() {
  const std::string folder = opened_as(static_cast<int>(call_->data.args[0]));
  if (folder.empty()) return;
  struct stat listed{};
  struct stat looked_at{};
  const bool was_looked_at = stat(last_looks_[call_->pid].c_str(), &looked_at) == 0 &&
                             stat(folder.c_str(), &listed) == 0 && listed.st_ino == looked_at.st_ino;
  const std::string program = was_looked_at ? link_target("/proc/" + std::to_string(call_->pid) + "/exe") : "";
  const std::string name = program.substr(program.rfind('/') + 1);
  ledger.look(folder, name.starts_with("python") || name.starts_with("pypy") ? use::searched : use::listed);
}

/// The C library asks local servers for names, and tells them its logs. They do no work of the command's.
void CallReader::connect() {
  sockaddr_un address{};
  copy(call_->data.args[1], &address, std::min<size_t>(call_->data.args[2], sizeof address - 1));
  const std::string_view path = address.sun_path;
  const bool is_idle = path.ends_with("/nscd/socket") || path.starts_with("/run/systemd/") || path == "/dev/log" ||
                       path.starts_with("/var/lib/sss/");
  if (address.sun_family != AF_UNIX || !is_idle) summary.has_connected = true;
}

void CallReader::take(const seccomp_notif& call, const Filtered& filtered) {
  call_ = &call;
  ++summary.calls;
  const WatchedCall* watched = watched_call(call.data);
  summary.has_gaps |= watched == nullptr || ledger.is_full();
  if (watched == nullptr) return;
  if (watched->act == Act::list) return list();
  if (watched->act == Act::connect) return connect();
  if (watched->act == Act::make_ring) {
    summary.has_ring = true;
    return;
  }
  const std::string path = path_of(watched->path);
  if (path.empty()) return;
  uint64_t flags = call.data.args[watched->path.name + 1];
  if (watched->act == Act::open_how) copy(flags, &flags, sizeof flags);
  if (watched->act == Act::look) {
    last_looks_[call.pid] = path;
  } else if (watched->act != Act::open || (flags & O_DIRECTORY) == 0) {
    last_looks_.erase(call.pid);
  }
  switch (watched->act) {
    case Act::open:
    case Act::open_how: return open(path, flags);
    case Act::start: return start(path, filtered);
    case Act::look: return ledger.look(path, use::looked_at);
    case Act::make_folder: return ledger.write(path, use::made_folder);
    case Act::touch: return ledger.write(path, use::touched);
    case Act::link: ledger.look(path, use::read); break;
    default: ledger.write(path, use::replaced);
  }
  if (watched->act == Act::replace) return;
  if (const std::string second = path_of(watched->second); !second.empty()) ledger.write(second, use::replaced);
}

}  // namespace furlong::launcher
