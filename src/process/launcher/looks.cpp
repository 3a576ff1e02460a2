#include "looks.hpp"

#include <fcntl.h>
#include <unistd.h>
#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <cstring>
#include <span>

#include "family.hpp"

namespace furlong::launcher {
namespace {

using Line = std::array<char, 256>;

Line start_of(const char* path) {
  Line text{};
  const int file = open(path, O_RDONLY | O_CLOEXEC);
  if (file < 0) return text;
  if (read(file, text.data(), text.size() - 1) < 0) text[0] = '\0';
  close(file);
  return text;
}

Line about(pid_t thread, const char* file) {
  std::array<char, 48> path{"/proc/"};
  char* end = std::to_chars(path.data() + strlen(path.data()), path.data() + path.size(), thread).ptr;
  std::copy_n(file, strlen(file) + 1, end);
  return start_of(path.data());
}

/// The letter of its state; 0 if it is gone.
char state_of(pid_t thread) {
  const Line text = about(thread, "/stat");
  const char* name_end = strrchr(text.data(), ')');  // "pid (name) state ..."
  return name_end == nullptr ? '\0' : name_end[2];
}

/// Between 0 and the limit. The clock's last digits are random enough.
int64_t some_time_within(int64_t limit_ns) {
  constexpr uint64_t mixer = 0x9E3779B97F4A7C15;
  return static_cast<int64_t>(((static_cast<uint64_t>(monotonic_ns()) * mixer) >> 16U) % limit_ns);
}

}  // namespace

Looker::Looker(pid_t leader, int64_t mean_gap_ns, int64_t start_ns)
    : leader_(leader),
      last_tried_(leader - 1),
      mean_gap_ns_(mean_gap_ns),
      due_ns_(mean_gap_ns > 0 ? start_ns + some_time_within(mean_gap_ns) : INT64_MAX) {}

/// Ids are given out in order, and the last one ends the line of the load.
void Looker::find_new_threads() {
  constexpr pid_t most_tries = 1000;
  const Line load = start_of("/proc/loadavg");
  const char* field = strrchr(load.data(), ' ');
  const auto newest = static_cast<pid_t>(field == nullptr ? 0 : strtol(field, nullptr, 10));
  has_lost_count_ |= newest < last_tried_ || newest - last_tried_ > most_tries;
  while (last_tried_ < newest && !has_lost_count_) {
    if (getsid(++last_tried_) != leader_) continue;
    has_lost_count_ = count_ == threads_.size();
    if (!has_lost_count_) threads_[count_++] = {last_tried_};
  }
}

int Looker::count_runnable() {
  find_new_threads();
  int runnable = 0;
  size_t alive = 0;
  for (size_t i = 0; i < count_; ++i) {
    const char state = state_of(threads_[i].id);
    threads_[i].is_runnable = state == 'R';
    runnable += state == 'R' ? 1 : 0;
    if (state != '\0') threads_[alive++] = threads_[i];
  }
  count_ = alive;
  return runnable;
}

/// On a busy machine a shell that has just started a program stays in the queue for long, only to wait once it is out.
int Looker::count_at_work(bool are_several) {
  constexpr int64_t some_work_ns = 200'000;
  int at_work = 0;
  for (Thread& thread : std::span(threads_).first(count_)) {
    const bool counts = are_several && thread.is_runnable;
    const Line account = counts ? about(thread.id, "/schedstat") : Line{};  // it starts with the time on a core
    const int64_t ran_ns = counts ? strtoll(account.data(), nullptr, 10) : -1;
    if (!counts || thread.ran_before_ns < 0) thread.ran_before_ns = ran_ns;
    at_work += counts && (account[0] == '\0' || ran_ns - thread.ran_before_ns > some_work_ns) ? 1 : 0;
  }
  return at_work;
}

void Looker::look(protocol::Reply& reply) {
  int runnable = count_runnable();
  if (runnable == 0) runnable = count_runnable();  // one may just have handed over to another
  due_ns_ = has_lost_count_ ? INT64_MAX : monotonic_ns() + mean_gap_ns_ / 2 + some_time_within(mean_gap_ns_);
  if (has_lost_count_) reply.looks = reply.idle_looks = reply.parallel_looks = 0;
  if (has_lost_count_ || state_of(leader_) == 'Z') return;
  constexpr int plenty = 200;
  if (++reply.looks % plenty == 0) mean_gap_ns_ *= 2;
  reply.idle_looks += runnable == 0 ? 1 : 0;
  reply.parallel_looks += count_at_work(runnable > 1) > 1 ? 1 : 0;
}

}  // namespace furlong::launcher
