#include "runner/slurm/commands.hpp"

#include <unistd.h>
#include <set>
#include "base/error.hpp"
#include "base/numbers.hpp"
#include "process/tool.hpp"

namespace furlong {
namespace {

constexpr double slurm_patience = 120;

/// Asks each of their clusters.
ToolAnswer ask_about(const SlurmJobs& jobs, Strings words, int tolerated_interrupts) {
  // These are filters, and a job that they hid would pass for one that has ended.
  for (const char* program : {"SQUEUE_", "SCANCEL_"}) {
    for (const char* filter :
         {"ACCOUNT", "PARTITION", "QOS", "LICENSES", "USERS", "STATE", "INTERACTIVE", "FORMAT2", "WCKEY"}) {
      unsetenv((std::string(program) + filter).c_str());
    }
  }
  words.insert(words.end(), {"--name=" + jobs.name, "--user=" + jobs.user});
  ToolAnswer all;
  for (const std::string& cluster : jobs.clusters) {
    ToolCall call{.arguments = words, .timeout = slurm_patience, .tolerated_interrupts = tolerated_interrupts};
    if (!cluster.empty()) call.arguments.push_back("--clusters=" + cluster);
    const ToolAnswer answer = run_tool(call);
    all.status = std::max(all.status, answer.status);
    all.output += answer.output;
  }
  return all;
}

std::optional<size_t> number_after(std::string_view text, std::string_view name) {
  const size_t at = text.find(name);
  if (at == text.npos) return std::nullopt;
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(" =", at + name.size())));
  return parse_integer(text.substr(0, text.find_first_not_of("0123456789")));
}

}  // namespace

std::optional<SlurmJobs::Counts> SlurmJobs::count(int tolerated_interrupts) const {
  const ToolAnswer answer = ask_about(
      *this, {"squeue", "--noheader", "--all", "--array", "--states=all", "--format=state|%T"}, tolerated_interrupts);
  if (!answer) return std::nullopt;
  // A state that is not known here may be one that a job comes back from.
  const Strings ended{"COMPLETED", "CANCELLED", "FAILED",   "TIMEOUT",       "NODE_FAIL",
                      "PREEMPTED", "BOOT_FAIL", "DEADLINE", "OUT_OF_MEMORY", "REVOKED"};
  Counts counts;
  for (const std::string_view line : split(answer.output, '\n')) {
    const std::string_view state = trim(line.substr(line.find('|') + 1));
    if (line.starts_with("state|") && !contains(ended, state)) ++(state == "PENDING" ? counts.queued : counts.running);
  }
  return counts;
}

bool SlurmJobs::cancel(int tolerated_interrupts) const {
  return static_cast<bool>(ask_about(*this, {"scancel", "--quiet"}, tolerated_interrupts));
}

size_t slurm_array_limit() {
  const ToolAnswer answer = run_tool({.arguments = {"scontrol", "show", "config"}, .timeout = slurm_patience});
  if (!answer) {
    fail("Slurm does not answer, so nothing was submitted; try again when 'sinfo' works\n{}", answer.complaint());
  }
  const size_t limit = number_after(answer.output, "MaxArraySize").value_or(1001);
  return std::min(limit, number_after(answer.output, "max_array_tasks").value_or(limit));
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
  const char* by_default = std::getenv("SBATCH_CLUSTERS");
  const std::string given = sbatch_option(options, "clusters", 'M');
  const Strings clusters = split_list(given.empty() && by_default != nullptr ? by_default : given);
  return clusters.empty() ? Strings{""} : clusters;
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
  options.insert(options.begin(), {"sbatch", "--parsable"});
  const ToolAnswer answer = run_tool({options, folder, {}, script, slurm_patience});
  if (answer) return {answer.line().substr(0, answer.output.find(';')), {}};
  const bool silent = answer.status > 128 || has_text(answer.errors, "Unable to contact") ||
                      has_text(answer.errors, "timed out") || has_text(answer.errors, "Zero Bytes");
  return {{}, silent ? "" : answer.complaint()};
}

}  // namespace furlong
