#include "executor/cell_inputs.hpp"

#include <ctime>
#include "base/hash.hpp"
#include "base/numbers.hpp"
#include "process/interrupt.hpp"

namespace furlong {
namespace {

/// Where apptainer says when the image was built, which tells those apart that have one address.
const std::string labels_of_image = "/.singularity.d/labels.json";

/// Absent if the wrapper cannot be entered.
std::optional<std::map<std::string, std::string>> files_behind(const Command& command, const Strings& words) {
  try {
    return Inside(command).digests_of(words);
  } catch (const WrapperError&) {
    return std::nullopt;  // the run itself will tell of that
  }
}

bool has_number(std::string_view text, int number) {
  for (auto start = text.begin(); (start = std::find_if(start, text.end(), is_digit)) != text.end();) {
    const auto end = std::find_if_not(start, text.end(), is_digit);
    if (parse_integer(std::string(start, end)) == number) return true;
    start = end;
  }
  return false;
}

}  // namespace

CellInputs::CellInputs(const GroupPlan& plan, const Variant& variant, Observer& observer)
    : variant_(variant), observer_(observer), used_(observer.new_cell(variant.slot, variant.run, variant.ignored)) {
  for (const Command* command : commands_that_count(plan, variant)) named_.add(*command);
  observer.check_expected(named_);
  timespec now{};
  clock_gettime(CLOCK_REALTIME_COARSE, &now);
  began_ns_ = now.tv_sec * 1'000'000'000 + now.tv_nsec;
  used_.note_names(named_);
  if (!plan.cleanup && !variant.conclude) used_.expect_products_to_stay();
  if (variant.run.is_wrapped()) observation_.method = Observation::Method::behind_wrapper;
  const std::vector<const Command*> commands = commands_that_count(plan, variant);
  if (variant.slot.empty() || std::ranges::any_of(commands, [](const Command* each) { return each->uses("round"); }))
    return;
  for (const Command* command : commands) commands_ += replace_all(command->text(), variant.slot.native(), "") + '\n';
}

void CellInputs::add(const Command& command, const FileTrace* trace, UsedFiles::Actor actor) {
  if (trace != nullptr) {
    used_.add(*trace, actor);
    used_.add_start_of(command);
    const auto asks_git = [](const PathUse& path) {
      return path.has(protocol::use::read) && has_text(path.place, "/.git/");
    };
    if (std::ranges::any_of(trace->paths, asks_git)) commands_.clear();
  }
  has_untraced_ |= trace == nullptr || trace->has_gaps;
  // Its own service is the server that a client talks to.
  const bool works_elsewhere = trace != nullptr && trace->has_connected && !variant_.service;
  const bool is_partial = trace == nullptr || trace->has_gaps || trace->needs_privileges || works_elsewhere;
  wants_named_ |= (is_partial || trace->has_ring) && (!command.is_wrapped() || &command != &variant_.run);
  if (is_partial && actor == UsedFiles::Actor::measured && !variant_.run.is_wrapped())
    observation_.method = Observation::Method::named;
}

void CellInputs::look_behind_wrapper(Probes& probes) {
  const Command& command = variant_.run;
  if (!command.is_wrapped() || behind_wrapper_ || !probes.of(command).failure.empty()) return;
  Strings words = path_words(command.script.text());
  if (command.wrapper() == "apptainer") words.push_back(labels_of_image);
  behind_wrapper_ = files_behind(command, words);
}

void CellInputs::add_files_behind_wrapper(const Run& run) {
  if (!behind_wrapper_ || has_files_behind_ || run.ending.status == status::interrupted || run.never_started()) return;
  has_files_behind_ = true;
  const auto after = files_behind(variant_.run, listed(std::views::keys(*behind_wrapper_)));
  for (const auto& [word, digest] : after.value_or(std::map<std::string, std::string>{})) {
    // What the hooks or the run itself write says nothing.
    if (behind_wrapper_->at(word) == digest) used_.add_entry(behind_mark + word, {WatchedFile::Kind::behind, digest});
  }
}

WatchedFiles CellInputs::changes_of(const std::shared_ptr<const WatchedFiles>& files) {
  WatchedFiles changes = FileCheck(observer_.names()).changes({observation_.method, files}, "", {variant_.slot});
  std::erase_if(changes,
                [](const auto& change) { return change.second.is_written(); });  // the next plan can tell who did
  return changes;
}

WatchedFiles CellInputs::check() {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point start = Clock::now();
  if (!observation_.files || start < next_check_) return {};
  WatchedFiles changes;
  try {
    changes = changes_of(observation_.files);
  } catch (const Interrupted&) {
    return {};  // a finished run must be stored, and the next plan looks again
  }
  observer_.blame_servers_for(changes, used_.names());
  std::erase_if(changes, [&](const auto& change) { return used_.take_for_state(change.first); });
  observer_.note_changes(changes);
  next_check_ = start + std::max<Clock::duration>(std::chrono::milliseconds(100), 20 * (Clock::now() - start));
  return changes;
}

void CellInputs::take_conduct() {
  const bool is_whole =
      !commands_.empty() && !has_untraced_ && !wants_named_ && observation_.method == Observation::Method::observed;
  const std::optional<std::string> seen = is_whole ? used_.all_that_was_seen(variant_.slot) : std::nullopt;
  conduct_ = seen ? digest(commands_ + *seen).substr(0, 16) : "";
}

void CellInputs::take_files() {
  if (used_.files() == observation_.files) return;
  observation_.files = used_.files();
  observer_.rely_on(*observation_.files, used_.names());
  for (const auto& [file, error] : variant_.stand_ins) {
    if (observation_.method != Observation::Method::observed || used_.has_used(file)) throw Error(error);
  }
  take_conduct();
  if (variant_.slot.empty() || observation_.used_own_revision) return;
  for (const Path& own :
       {Path(variant_.reader_placeholders.get("source")), Path(variant_.reader_placeholders.get("build"))}) {
    observation_.used_own_revision |= used_.has_used_file_below(own);
    if (observation_.method == Observation::Method::observed) continue;
    for (const std::string& word : path_words(variant_.run.script.text())) {
      const Path path = absolute_path(variant_.run.folder() / word);
      observation_.used_own_revision |= is_below(path.native(), own.native()) && path_exists(path);
    }
  }
}

Observation CellInputs::observation(const Run& run) {
  const bool is_first = !observation_.files;
  if (has_untraced_) used_.take_for_products_since(began_ns_);
  if (is_first) std::ranges::for_each(variant_.given, [&](const Path& file) { used_.add_given(file); });
  if (wants_named_ && !std::exchange(has_named_, true)) used_.add_named(named_);
  if (is_first && observation_.method != Observation::Method::observed && !variant_.products.empty())
    used_.add_given(variant_.products);
  if (is_first && run.ending.status != status::interrupted) observer_.add_images(used_, named_.images);
  add_files_behind_wrapper(run);
  used_.settle();
  const WatchedFiles changes = check();
  take_files();
  Observation of_run = observation_;
  WatchedFiles missed = run.ending.status == status::runtime_error ? used_.missed_in_checkout() : WatchedFiles{};
  if (!changes.empty() || !missed.empty()) {
    WatchedFiles files = *of_run.files;
    files.merge(missed);
    // It may have used either version.
    for (const auto& [name, now] : changes) files[name] = {WatchedFile::Kind::file, UsedFiles::changed_in_use};
    of_run.files = std::make_shared<const WatchedFiles>(std::move(files));
  }
  if (!run.is_warm_up()) last_run_ = {run.id, of_run.files};
  return of_run;
}

std::optional<Amendment> CellInputs::amendment() {
  if (!last_run_.files) return std::nullopt;
  used_.settle();
  WatchedFiles files = *last_run_.files;
  for (const auto& [name, now] : changes_of(last_run_.files)) {
    if (used_.take_for_state(name)) files[name] = {WatchedFile::Kind::state};
  }
  if (files == *last_run_.files) return std::nullopt;
  return Amendment{last_run_.run, std::make_shared<const WatchedFiles>(std::move(files))};
}

bool CellInputs::depends_on_round(int round) {
  return std::ranges::any_of(*used_.files(), [&](const auto& file) {
    const std::string name = Path(file.first).filename();
    return (file.second.has_content() || file.second.kind == WatchedFile::Kind::absent) &&
           !is_system_path(file.first) && !has_text(name, ".so") &&
           has_number(file.first.starts_with('/') ? name : file.first, round);
  });
}

Observation inputs_by_name(const GroupPlan& plan, const Variant& variant, Observer& observer, Probes& probes) {
  CellInputs inputs(plan, variant, observer);
  inputs.look_behind_wrapper(probes);
  for (const Command* command : commands_that_count(plan, variant))
    inputs.add(*command, nullptr, UsedFiles::Actor::measured);
  return inputs.observation({});
}

}  // namespace furlong
