#include "executor/group_observer.hpp"

#include <span>
#include "executor/trace_cost.hpp"

namespace furlong {

using Actor = UsedFiles::Actor;

GroupObserver::GroupObserver(const GroupPlan& plan, Host& host, Service& service)
    : plan_(plan), host_(host), service_(service), variants_(plan.variants.size()) {
  if (!host.side_by_side) return;
  const auto peek = [this] {
    constexpr auto order = protocol::TraceOrder::peek;
    std::vector traces{host_.for_runs.trace(order), host_.for_run_hooks.trace(order),
                       host_.for_group_hooks.trace(order), service_.peek()};
    for (Launcher& seat : host_.for_duets) traces.push_back(seat.trace(order));
    return traces;
  };
  const Variant& first = plan.variants.front();
  beside_others_ = &host.side_by_side->open({cell_label(plan.benchmark, first.cell), first.ignored, peek});
}

GroupObserver::~GroupObserver() {
  if (beside_others_ != nullptr) host_.side_by_side->close(*beside_others_);
}

void GroupObserver::before_group(const std::vector<size_t>& variants) {
  if (!host_.observer) return;
  for (const size_t index : variants) {
    variants_[index].inputs.emplace(plan_, plan_.variants[index], *host_.observer);
    variants_[index].may_trace_run = may_be_traced(plan_.variants[index].run);
  }
  host_.observer->refuse_changes();
}

void GroupObserver::before_run(size_t index) {
  if (!host_.observer) return;
  variants_[index].inputs->look_behind_wrapper(host_.probes);
  variants_[index].inputs->check();
  host_.observer->refuse_changes();
}

void GroupObserver::after_group() {
  if (!host_.observer) return;
  if (traces_hook_.empty() && !plan_.variants.front().service) return;  // nothing came after the runs
  for (const FileTrace& trace : service_.take_traces()) add_writes(trace);
  add_writes(host_.for_group_hooks.trace());
  for (OfVariant& own : variants_) {
    if (const auto amendment = own.inputs ? own.inputs->amendment() : std::nullopt) host_.events.amend(*amendment);
  }
}

void GroupObserver::note(const FileTrace& trace) {
  host_.observer->note_trace(trace);
  if (beside_others_ != nullptr) beside_others_->add(trace);
}

void GroupObserver::add_writes(const FileTrace& trace) {
  for (OfVariant& own : variants_) {
    if (own.inputs) own.inputs->add_writes(trace);
  }
}

void GroupObserver::add(std::optional<size_t> index, const Command& command, const FileTrace* trace, Actor actor) {
  if (trace != nullptr) note(*trace);
  for (size_t i = index.value_or(0); i < (index ? *index + 1 : variants_.size()); ++i) {
    if (variants_[i].inputs) variants_[i].inputs->add(command, trace, actor);
  }
}

Outcome GroupObserver::run_hook(const Hook& hook, std::optional<size_t> index) {
  const auto& [command, name, input] = hook;
  Launcher& launcher = index ? host_.for_run_hooks : host_.for_group_hooks;
  if (!host_.observer) return host_.run_hook(launcher, hook, plan_.settings, false);
  const auto [traces, is_first] = (index ? variants_[*index].traces_hook : traces_hook_).try_emplace(name);
  if (is_first) traces->second = may_be_traced(command);
  Outcome outcome = host_.run_hook(launcher, hook, plan_.settings, traces->second);
  const FileTrace* trace = outcome.trace ? &*outcome.trace : nullptr;
  if (trace != nullptr && trace->has_gaps) traces->second = false;
  if (name != "cleanup" && name != "on-failure") {
    if (trace != nullptr || is_first) add(index, command, trace, Actor::hook);
  } else if (trace != nullptr) {
    note(*trace);
    add_writes(*trace);
  }
  return outcome;
}

void GroupObserver::skip_verify(size_t index, const Observation& verified) {
  const bool is_first = variants_[index].traces_hook.try_emplace("verify").second;
  if (host_.observer && is_first && verified.files) variants_[index].inputs->inherit(*verified.files);
}

std::optional<size_t> GroupObserver::user_of_service(size_t index) const {
  return plan_.shares_service ? std::nullopt : std::optional(index);
}

bool GroupObserver::traces_service(size_t index) {
  if (!host_.observer) return false;
  const Command& command = *plan_.variants[index].service;
  OfVariant& own = variants_[user_of_service(index).value_or(0)];
  if (!may_be_traced(command)) {
    add(user_of_service(index), command, nullptr, Actor::measured);
    return false;
  }
  return own.traces_service && (plan_.shares_service || !own.is_known);
}

void GroupObserver::adopt_service() {
  if (!host_.observer) return;
  const Command& command = *plan_.variants.front().service;
  if (!service_.is_traced()) add(std::nullopt, command, nullptr, Actor::measured);
  for (const FileTrace& trace : service_.earlier_traces()) add(std::nullopt, command, &trace, Actor::measured);
}

std::function<void()> GroupObserver::leave_service() {
  return
      [variants = std::make_shared<std::vector<OfVariant>>(std::move(variants_)), &service = service_, &host = host_] {
        const std::vector<FileTrace> traces = service.take_traces();
        for (OfVariant& own : *variants) {
          if (!own.inputs) continue;
          for (const FileTrace& trace : traces) own.inputs->add_writes(trace);
          if (const std::optional<Amendment> amendment = own.inputs->amendment()) host.events.amend(*amendment);
        }
      };
}

bool GroupObserver::service_needs_privileges(size_t index) {
  if (!std::ranges::any_of(take_helpers(index).of_service, &FileTrace::needs_privileges)) return false;
  variants_[user_of_service(index).value_or(0)].traces_service = false;
  return true;
}

GroupObserver::Helpers GroupObserver::take_helpers(size_t index) {
  if (!host_.observer) return {};
  const Variant& variant = plan_.variants[index];
  Helpers helpers{host_.for_group_hooks.trace(), host_.for_run_hooks.trace(), service_.take_traces()};
  if (helpers.of_setup.calls > 0)
    add(std::nullopt, plan_.setup.value_or(variant.run), &helpers.of_setup, Actor::measured);
  if (helpers.of_prepare.calls > 0)
    add(index, variant.prepare.value_or(variant.run), &helpers.of_prepare, Actor::measured);
  for (const FileTrace& trace : helpers.of_service)
    add(user_of_service(index), *variant.service, &trace, Actor::measured);
  return helpers;
}

bool GroupObserver::traces(size_t index) const {
  // The sides of a duet are traced together or not at all, since each can see what the other writes.
  const bool is_duet = plan_.reader_config->metrics.measure() == Measure::duet;
  const std::span<const OfVariant> together = is_duet ? std::span(variants_) : std::span(variants_).subspan(index, 1);
  const auto wants_it = [](const OfVariant& own) {
    return own.may_trace_run && (!own.is_known || own.depends_on_round);
  };
  return variants_[index].may_trace_run && std::ranges::any_of(together, wants_it) &&
         std::ranges::none_of(together, &OfVariant::repeats_untraced);
}

std::vector<size_t> GroupObserver::unseen() const {
  return filtered(std::views::iota(size_t{0}, variants_.size()),
                  [&](size_t index) { return variants_[index].may_trace_run && !variants_[index].was_seen; });
}

bool GroupObserver::untrace_slowed(size_t index, const Helpers& helpers, const Outcome& outcome) {
  const auto was_slowed = [&](const FileTrace& trace) {
    if (trace.calls == 0 ||
        (outcome.trace && !trace.needs_privileges && only_slowed_its_start(trace, *plan_.reader_config)))
      return false;
    return trace.needs_privileges || slows_too_much(trace.cost_seconds(), outcome, plan_.reader_config->metrics);
  };
  // Once only, since a container that is spared cannot be started again.
  const bool of_setup = was_slowed(helpers.of_setup) && !std::exchange(has_untraced_setup_, true);
  const bool of_prepare = was_slowed(helpers.of_prepare) && !std::exchange(variants_[index].has_untraced_prepare, true);
  const bool of_service = std::ranges::any_of(helpers.of_service, was_slowed);
  if (of_setup) traces_hook_["setup"] = traces_hook_["on-failure"] = false;
  if (of_prepare) variants_[index].traces_hook["prepare"] = false;
  if (of_service) variants_[user_of_service(index).value_or(0)].traces_service = false;
  for (const FileTrace& trace : helpers.of_service) {
    const auto read = std::ranges::find_if(trace.paths, [&](const PathUse& path) {
      return path.has(protocol::use::read) && path.found == protocol::Found::file && !path.is_write() &&
             !is_system_path(path.place) && host_.observer->names().counts(path.place) &&
             !is_ignored(plan_.variants[index].ignored, path.place);
    });
    if (of_service && read != trace.paths.end()) read_on_request_ = host_.observer->names().name_of(read->place);
  }
  restarts_setup_ |= of_setup;
  restarts_service_ |= of_service && plan_.shares_service;
  return of_setup || of_prepare || of_service;
}

bool GroupObserver::after_command(size_t index, const Run& run, const Outcome& outcome) {
  if (!host_.observer) return true;
  OfVariant& own = variants_[index];
  const Command& command = plan_.variants[index].run;
  const Helpers helpers = take_helpers(index);
  const FileTrace* trace = outcome.trace ? &*outcome.trace : nullptr;
  if (trace != nullptr || !own.was_seen) add(index, command, trace, Actor::measured);
  if (trace != nullptr && plan_.reader_config->metrics.measure() == Measure::duet)
    add_writes(*trace);  // they ran at once
  if (trace == nullptr && !own.was_seen && outcome.started()) own.may_trace_run = false;
  own.was_seen = true;
  if (outcome.may_have_failed_by_tracing()) {
    own.inputs->add(command, nullptr, Actor::measured);
    own.may_trace_run = false;
    return false;
  }
  // Any other failure is a result, however slow it was.
  const bool has_times = run.ending.status == status::ok || run.ending.status == status::timeout;
  if (trace != nullptr && run.ending.status == status::ok && !std::exchange(own.is_known, true))
    own.depends_on_round = command.uses("round") && own.inputs->depends_on_round(run.round);
  const bool lost_a_helper = helpers.of_setup.needs_privileges || helpers.of_prepare.needs_privileges ||
                             std::ranges::any_of(helpers.of_service, &FileTrace::needs_privileges);
  const bool is_timed = has_times && !run.is_warm_up() && plan_.reader_config->metrics.measure() != Measure::duet;
  const bool helpers_were_slowed = (is_timed || lost_a_helper) && untrace_slowed(index, helpers, outcome);
  const bool was_slowed =
      has_times && !run.is_warm_up() && trace != nullptr &&
      (helpers_were_slowed || (slows_too_much(trace->cost_seconds(), outcome, plan_.reader_config->metrics) &&
                               !only_slowed_its_start(*trace, *plan_.reader_config)));
  own.repeats_untraced |= was_slowed;
  return !helpers_were_slowed && !was_slowed;
}

Observation GroupObserver::observation(size_t index, const Run& run) {
  if (!host_.observer) return {};
  variants_[index].repeats_untraced = false;
  if (plan_.variants[index].service) take_helpers(index);
  if (beside_others_ != nullptr && run.ending.status != status::interrupted)
    host_.side_by_side->refuse_sharing(*beside_others_);
  return variants_[index].inputs->observation(run);
}

}  // namespace furlong
