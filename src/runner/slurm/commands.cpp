#include "runner/slurm/commands.hpp"

#include <unistd.h>
#include <set>

#include "base/numbers.hpp"
#include "process/interrupt.hpp"
#include "process/tool.hpp"
#include "shell/words.hpp"

namespace furlong {
namespace {

constexpr double slurm_patience = 120;
/// While the queue is full, sbatch itself goes on trying for two minutes.
constexpr double sbatch_patience = slurm_patience + 60;

ToolAnswer ask_cluster(const std::string& cluster, Strings words, int tolerated_interrupts = 0) {
  if (!cluster.empty()) words.insert(words.begin() + 1, "--clusters=" + cluster);
  ToolCall call{.arguments = std::move(words),
                .variables = {{"SLURM_TIME_FORMAT", "standard"}},
                .timeout = slurm_patience,
                .tolerated_interrupts = tolerated_interrupts,
                .unset = {"SLURM_CLUSTERS"}};
  // These are filters, and a job that they hid would pass for one that has ended.
  for (const char* program : {"SQUEUE_", "SCANCEL_"}) {
    for (const char* filter :
         {"ACCOUNT", "PARTITION", "QOS", "LICENSES", "NAMES", "USERS", "STATE", "INTERACTIVE", "FORMAT2", "WCKEY"}) {
      call.unset.push_back(std::string(program) + filter);
    }
  }
  return run_tool(call);
}

struct LiveTask {
  std::string state;
  std::string job;  ///< The id of its array.
  std::string reason;
  std::string name;
};

/// Absent if the controller does not answer.
std::optional<std::vector<LiveTask>> live_tasks(const SlurmJobs& jobs, const std::string& cluster,
                                                int tolerated_interrupts) {
  const ToolAnswer answer = ask_cluster(cluster,
                                        {"squeue", "--noheader", "--all", "--array", "--states=all",
                                         "--user=" + jobs.user, "--format=task|%T|%F|%r|%j|%Z"},
                                        tolerated_interrupts);
  if (!answer) return std::nullopt;
  // A state that is not known here may be one that a job comes back from.
  const Strings ended{"COMPLETED", "CANCELLED", "FAILED",   "TIMEOUT",       "NODE_FAIL",
                      "PREEMPTED", "BOOT_FAIL", "DEADLINE", "OUT_OF_MEMORY", "REVOKED"};
  const std::string mark = jobs.name.substr(jobs.name.rfind('-') + 1);
  std::vector<LiveTask> tasks;
  for (const std::string_view line : split(answer.output, '\n')) {
    const std::vector<std::string_view> fields = split(line, '|');
    if (fields.size() < 6 || fields[0] != "task" || !has_text(line, mark) || contains(ended, fields[1])) continue;
    tasks.push_back({std::string(fields[1]), std::string(fields[2]), std::string(fields[3]), std::string(fields[4])});
  }
  return tasks;
}

/// Whether a job that waits for this reason will still be waiting when all others have ended.
bool is_obstacle(const std::string& reason) {
  const std::string text = lower(reason);
  const Strings starts{"partition", "invalid",       "badconstraints", "dependencyneversatisfied",
                       "qosmin",    "maxmemperlimit"};
  const Strings parts{"held", "holdmax", "notallowed", "not permitted", "perjob", "pernode"};
  return std::ranges::any_of(starts, [&](const std::string& start) { return text.starts_with(start); }) ||
         std::ranges::any_of(parts, [&](const std::string& part) { return has_text(text, part); });
}

/// Inside an allocation, its variables would pass through the new job to `srun`, which reads them as options.
Strings variables_of_outer_job() {
  if (environment().get("SLURM_JOB_ID").empty()) return {};
  // The user or the site sets these, and no job does.
  const Strings settings{"SLURM_CONF",        "SLURM_CONF_SERVER", "SLURM_CLUSTERS",     "SLURM_JWT",
                         "SLURM_SACK_SOCKET", "SLURM_MPI_TYPE",    "SLURM_HINT",         "SLURM_TIME_FORMAT",
                         "SLURM_DEBUG_FLAGS", "SLURM_EXIT_ERROR",  "SLURM_KILL_BAD_EXIT"};
  Strings names;
  for (const std::string& name : environment().names()) {
    const bool is_of_slurm = name.starts_with("SLURM_") || name.starts_with("PMI_");
    if (is_of_slurm && !contains(settings, name)) names.push_back(name);
  }
  return names;
}

std::optional<size_t> number_after(std::string_view text, std::string_view name) {
  const size_t at = text.find(name);
  if (at == text.npos) return std::nullopt;
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(" =", at + name.size())));
  return parse_integer(text.substr(0, text.find_first_not_of("0123456789")));
}

}  // namespace

std::optional<SlurmJobs::Counts> SlurmJobs::count(int tolerated_interrupts) const {
  Counts counts;
  for (const std::string& cluster : clusters) {
    const auto tasks = live_tasks(*this, cluster, tolerated_interrupts);
    if (!tasks) return std::nullopt;
    for (const LiveTask& task : *tasks) {
      const bool waits = task.state == "PENDING";
      ++(waits ? counts.queued : counts.running);
      if (waits && is_obstacle(task.reason)) add_once(counts.obstacles, task.reason);
    }
  }
  return counts;
}

bool SlurmJobs::cancel(int tolerated_interrupts) const {
  bool all_taken = true;
  for (const std::string& cluster : clusters) {
    const auto cancels = [&](Strings words) {
      words.insert(words.begin(), {"scancel", "--quiet", "--user=" + user});
      return static_cast<bool>(ask_cluster(cluster, std::move(words), tolerated_interrupts));
    };
    all_taken &= cancels({"--name=" + name});
    Strings renamed;
    for (const LiveTask& task : live_tasks(*this, cluster, tolerated_interrupts).value_or(std::vector<LiveTask>{})) {
      if (task.name != name) add_once(renamed, task.job);
    }
    if (!renamed.empty()) all_taken &= cancels(renamed);
  }
  return all_taken;
}

size_t slurm_array_limit(const Strings& clusters) {
  size_t least = SIZE_MAX;
  for (const std::string& cluster : clusters) {
    // scontrol asks one cluster at a time.
    const ToolAnswer answer = ask_cluster(cluster == "all" ? "" : cluster, {"scontrol", "show", "config"});
    if (!answer) {
      fail("Slurm does not answer, so nothing was submitted; try again when 'sinfo' works\n{}", answer.complaint());
    }
    least = std::min(least, number_after(answer.output, "MaxArraySize").value_or(1001));
    least = std::min(least, number_after(answer.output, "max_array_tasks").value_or(least));
  }
  return least;
}

std::string sbatch_option(const Strings& options, const std::string& name, char letter) {
  std::string value;
  const std::string short_form{'-', letter};
  for (size_t i = 0; i < options.size(); ++i) {
    const std::string& word = options[i];
    if (word == "--" + name || word == short_form) {
      if (i + 1 < options.size()) value = options[i + 1];
    } else if (word.starts_with("--" + name + '=') || word.starts_with(short_form)) {
      value = word.substr(word.starts_with("--") ? name.size() + 3 : 2);
    }
  }
  return value;
}

Strings slurm_clusters(const Strings& options) {
  // In the order in which sbatch lets them win.
  for (const std::string& given : {sbatch_option(options, "clusters", 'M'), sbatch_option(options, "cluster"),
                                   environment().get("SLURM_CLUSTERS"), environment().get("SBATCH_CLUSTERS")}) {
    if (Strings clusters = split_list(given); !clusters.empty()) return clusters;
  }
  return {""};
}

size_t slurm_nodes(const Strings& options) {
  Strings words{"sinfo", "--noheader", "--Node", "--format=%N"};
  if (const std::string partition = sbatch_option(options, "partition", 'p'); !partition.empty()) {
    words.push_back("--partition=" + partition);
  }
  if (const std::string clusters = join(slurm_clusters(options), ","); !clusters.empty()) {
    words.push_back("--clusters=" + clusters);
  }
  const ToolAnswer answer = run_tool({.arguments = words, .timeout = slurm_patience});
  const std::string listing = answer.line();
  const std::vector<std::string_view> names = split(listing, '\n');
  return std::set(names.begin(), names.end()).size();
}

Submission sbatch(Strings options, const std::string& script, const Path& folder) {
  using Answer = Submission::Answer;
  // With these, sbatch would not print the job's id.
  std::erase(options, "--quiet");
  std::erase(options, "-Q");
  options.insert(options.begin(), {"sbatch", "--parsable"});
  Strings unset = variables_of_outer_job();
  unset.emplace_back("SBATCH_WAIT");
  const ToolAnswer answer =
      run_tool({.arguments = options, .folder = folder, .input = script, .timeout = sbatch_patience, .unset = unset});
  // A site's own sbatch may print more than "ID" or "ID;CLUSTER".
  for (const std::string_view line : split(answer.output, '\n')) {
    const std::vector<std::string_view> fields = split(trim(line), ';');
    if (!answer || !parse_integer(fields[0])) continue;
    return {Answer::taken, std::string(fields[0]), std::string(fields.size() > 1 ? fields[1] : "")};
  }
  if (answer && !trim(answer.output).empty()) return {Answer::taken, std::string(trim(answer.output))};

  const auto says = [&](const char* text) { return has_text(answer.errors, text); };
  if (says("sleeping and retrying")) return {.answer = Answer::queue_full, .message = answer.complaint()};
  const bool silent =
      answer || answer.status > 128 || says("Unable to contact") || says("timed out") || says("Zero Bytes");
  if (!silent) return {.answer = Answer::refused, .message = answer.complaint()};
  return {.answer = Answer::none, .message = std::string(trim("Slurm does not answer\n" + answer.errors))};
}

std::optional<bool> own_job_is_preempted() {
  const std::string array = environment().get("SLURM_ARRAY_JOB_ID");
  const std::string job =
      array.empty() ? environment().get("SLURM_JOB_ID") : array + '_' + environment().get("SLURM_ARRAY_TASK_ID");
  const ToolAnswer answer = ask_cluster(
      "", {"squeue", "--noheader", "--all", "--states=all", "--jobs=" + job, "--Format=StartTime:30,PreemptTime:30"},
      interrupt_count());
  const Strings times = split_words(answer.line()).value_or(Strings{});
  if (!answer || times.size() != 2) return std::nullopt;
  // They sort as text. One that is no date stands for never, and an earlier one is from before a requeue.
  return has_text(times[1], ":") && times[1] >= times[0];
}

}  // namespace furlong
