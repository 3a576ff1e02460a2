#include "model/metric.hpp"

#include "model/cpu_use.hpp"

namespace furlong {

namespace {

void parse_take(const Node& node, Metric& metric) {
  const std::string text = lower(node.text());
  if (!text.starts_with('p')) {
    metric.take = static_cast<Take>(node.choice({"mean", "median", "min", "max", "first", "last", "sum", "area"}));
    return;
  }
  const std::optional<double> percent = parse_double(std::string_view(text).substr(1));
  if (!percent || *percent > 100 || text.find_first_not_of("0123456789.", 1) != text.npos) {
    fail(node.place, "'take' cannot be '{}'; a percentile is p and a number from 0 to 100, such as p95 or p99.9",
         node.text());
  }
  metric.take = Take::percentile;
  metric.percent = *percent;
}

void parse_zero_beside(const Node& node, Metric& metric) {
  const Node* other = node.is_map() ? node.find("metric") : &node;
  if (other == nullptr || other->texts().empty() || contains(other->texts(), metric.name)) {
    fail(node.place, "'zero_beside' needs another metric, which is printed even where '{}' is left out", metric.name);
  }
  if (!node.is_map()) {
    metric.zero_beside.emplace_back("metric", node.texts());
    return;
  }
  for (const Node& term : node.members()) metric.zero_beside.emplace_back(term.name, term.texts());
}

const Keys cpu_time_settings{{"formula", join(cpu_time_parts, " + ")}, {"unit", "s"}};

/// Adds the metric if need be, with those of the defaults that it has no setting for.
void declare(Node& settings, const std::string& name, const Keys& defaults) {
  const Node* given = settings.find(name);
  Node own = given != nullptr && given->is_map() ? *given : Node::of_kind(Node::Kind::map);
  for (const auto& [setting, value] : defaults) {
    if (own.find(setting) == nullptr) own.set(setting, Node::of_text(value));
  }
  settings.set(name, std::move(own));
}

}  // namespace

double Metric::threshold_for(const Keys& keys) const {
  const auto rule = std::ranges::find_if(thresholds, [&](const auto& each) { return each.first.matches(keys); });
  return rule == thresholds.end() ? threshold : rule->second;
}

bool Metric::is_zero_beside(const std::string& other, const Keys& keys) const {
  return !zero_beside.empty() && std::ranges::all_of(zero_beside, [&](const auto& term) {
    return any_glob_match(term.second, term.first == "metric" ? other : keys.get(term.first));
  });
}

Metrics::Metrics(Node settings, Strings named, bool has_readers, double threshold, Measure measure)
    : settings_(std::move(settings)),
      named_(std::move(named)),
      has_readers_(has_readers),
      threshold_(threshold),
      measure_(measure) {
  parse_all();
}

Metrics Metrics::with_settings(Node settings) const {
  Metrics changed = *this;
  changed.settings_ = std::move(settings);
  changed.parse_all();
  return changed;
}

void Metrics::parse_all() {
  declared_.clear();
  for (const Node& member : settings_.members()) declared_.push_back(parse(member));
  for (Metric& metric : declared_) {
    const Metric* curve = &metric;
    for (size_t steps = 0; curve != nullptr && !curve->of.empty(); curve = find(curve->of)) {
      if (++steps > declared_.size()) {
        fail(metric.place, "'{}' is made of itself; name another metric in 'of'", metric.name);
      }
    }
  }
}

Metric Metrics::parse(const Node& settings) const {
  settings.allow({"unit", "better", "threshold", "take", "skip", "of", "over", "formula", "weight", "exact", "judge",
                  "max", "min", "thresholds", "zero_beside"});
  Metric metric{.name = settings.name, .unit = settings.text_of("unit"), .threshold = threshold_};
  metric.place = settings.name_place;
  metric.named = contains(named_, metric.name);
  metric.may_vary = measure_ == Measure::instructions && metric.name == instructions;
  metric.of = settings.text_of("of");
  metric.over = settings.text_of("over");
  metric.formula = settings.text_of("formula");
  metric.weight = settings.text_of("weight");
  if (const Node* node = settings.find("better")) {
    metric.better = static_cast<Better>(node->choice({"neither", "lower", "higher"}));
  }
  if (const Node* node = settings.find("threshold")) metric.threshold = node->percentage();
  if (const Node* list = settings.find("thresholds")) {
    for (const Node* rule : list->elements()) {
      rule->allow({"match", "threshold"});
      metric.thresholds.emplace_back(KeyPattern(rule->at("match")), rule->at("threshold").percentage());
    }
  }
  if (const Node* node = settings.find("max")) metric.limits.push_back(Limit::of_setting(metric.name, *node, true));
  if (const Node* node = settings.find("min")) metric.limits.push_back(Limit::of_setting(metric.name, *node, false));
  const OwnMetric* own = find_own_metric(metric.name);
  const bool is_own = own != nullptr && (!has_readers_ || own->kind == OwnMetric::Kind::of_command);
  const std::string known_unit = metric.unit.empty() && is_own ? std::string(own->unit) : metric.unit;
  for (const Limit& limit : metric.limits) {
    if (!known_unit.empty()) static_cast<void>(limit.bound_in(known_unit));  // to refuse it before anything runs
  }
  if (const Node* node = settings.find("skip")) metric.skip = static_cast<size_t>(node->count());
  if (const Node* node = settings.find("exact")) metric.exact = node->boolean();
  if (const Node* node = settings.find("take")) parse_take(*node, metric);
  if (const Node* node = settings.find("zero_beside")) parse_zero_beside(*node, metric);
  metric.judged = settings.find("judge") == nullptr || settings.at("judge").boolean();

  if (metric.of.empty() != metric.over.empty()) {
    fail(metric.place, "'{}' needs both 'of' (a metric) and 'over' (the key that it is a curve over)", metric.name);
  }
  if (metric.take == Take::area && metric.of.empty()) {
    fail(metric.place, "'take: area' needs a curve: give '{}' the settings 'of' and 'over'", metric.name);
  }
  if (!metric.of.empty() && !metric.formula.empty()) {
    fail(metric.place, "'{}' has both 'of' and 'formula'; make it two metrics", metric.name);
  }
  return metric;
}

Metrics Metrics::from_stored(const Node& stored) {
  Metrics metrics{stored.at("settings"), stored.at("named").texts(), stored.at("has_readers").boolean(),
                  parse_double(stored.text_of("threshold")).value_or(default_threshold),
                  parse_measure(Node::of_text(stored.text_of("measure", "wall")))};
  metrics.has_service_ = stored.find("has_service") != nullptr;
  return metrics;
}

Node Metrics::stored() const {
  Node named = Node::of_kind(Node::Kind::list);
  for (const std::string& name : named_) named.items.push_back(Node::of_text(name));
  Node result;
  result.set("settings", settings_);
  result.set("named", std::move(named));
  if (measure_ != Measure::wall) result.set("measure", Node::of_text(measure_name(measure_)));
  if (has_service_) result.set("has_service", Node::of_text("true"));
  result.set("has_readers", Node::of_text(has_readers_ ? "true" : "false"));
  result.set("threshold", Node::of_text(fmt::format("{}", threshold_)));
  return result;
}

Metrics Metrics::with_threshold(double threshold) const {
  Node settings = settings_;
  for (Node& metric : settings.items)
    std::erase_if(metric.items, [](const Node& n) { return n.name.starts_with("threshold"); });
  Metrics changed = *this;
  changed.threshold_ = threshold;
  return changed.with_settings(std::move(settings));
}

Metrics Metrics::with_own_judged(const Strings& names) const {
  return with_judged(filtered(names, [&](const std::string& name) {
    const OwnMetric* own = find_own_metric(name);
    const bool may_be_printed = has_readers_ && own != nullptr && own->kind == OwnMetric::Kind::counter;
    return own != nullptr && !may_be_printed && find(name) == nullptr && !describe(name).judged;
  }));
}

Metrics Metrics::with_judged(const Strings& names) const {
  Metrics changed = *this;
  Node settings = settings_;
  for (const std::string& name : names) {
    if (find(name) == nullptr) {
      if (find_own_metric(name) == nullptr && name != cpu_time) {
        if (has_readers_) continue;  // what a reader finds is judged as it is
        Strings known = own_metric_names();
        known.insert(known.begin() + 1, cpu_time);
        fail("--judge: there is no metric '{}'; {}", name, suggest(name, known));
      }
      refuse_if_unmeasured(name, {});
      if (name != cpu_time) add_once(changed.named_, name);
    }
    declare(settings, name, name == cpu_time && find(name) == nullptr ? cpu_time_settings : Keys{});
    Node own = settings.at(name);
    own.set("judge", Node::of_text("true"));
    settings.set(name, std::move(own));
  }
  return changed.with_settings(std::move(settings));
}

Metrics Metrics::with_counters(const Strings& names) const {
  Metrics changed = *this;
  Node settings = settings_;
  for (const std::string& name : names) {
    const OwnMetric* own = find_own_metric(name);
    if (own == nullptr || own->kind != OwnMetric::Kind::counter) continue;
    add_once(changed.named_, name);
    declare(settings, name, {{"judge", "false"}});
  }
  return changed.with_settings(std::move(settings));
}

Metrics Metrics::served(bool has_service, const Strings& printed) const {
  Metrics changed = *this;
  changed.has_service_ = has_service;
  for (const Metric& metric : declared_) {
    const bool is_measured = metric.named && metric.formula.empty() && metric.of.empty();
    if (is_measured && !contains(printed, metric.name)) changed.refuse_if_unmeasured(metric.name, metric.place);
  }
  return changed;
}

void Metrics::refuse_if_unmeasured(const std::string& name, const Place& place) const {
  const OwnMetric* own = find_own_metric(name);
  if (has_service_ && name == peak_rss) {
    fail(place,
         "with a service, 'peak_rss' is ambiguous; write service_peak_rss for the server's memory, or client_peak_rss "
         "for the command's own{}",
         has_readers_ ? ". If the output has it, list it under the reader's 'values'" : "");
  }
  if (!has_service_ && !has_readers_ && own != nullptr && own->kind == OwnMetric::Kind::with_service)
    fail(place, "'{}' is only measured where there is a 'service'; the command's own memory is peak_rss", name);
}

bool Metrics::asks_for_sensors() const {
  return std::ranges::any_of(declared_, [](const Metric& metric) {
    const OwnMetric* own = find_own_metric(metric.name);
    return own != nullptr && own->kind == OwnMetric::Kind::sensor;
  });
}

Strings Metrics::counters() const {
  Strings names;
  for (const Metric& metric : declared_) {
    const OwnMetric* own = metric.named && metric.formula.empty() ? find_own_metric(metric.name) : nullptr;
    if (own != nullptr && own->kind == OwnMetric::Kind::counter && measure_ != Measure::instructions)
      names.push_back(metric.name);
  }
  return names;
}

Metrics Metrics::measured_by(Measure measure) const {
  Node settings = settings_;
  if (measure == Measure::cpu || measure == Measure::duet) {
    // A reader that has a metric of this name gives it.
    const Metric* declared = find(cpu_time);
    if (declared == nullptr || !has_readers_) declare(settings, cpu_time, cpu_time_settings);
  }
  if (measure == Measure::instructions) declare(settings, instructions, {{"better", "lower"}, {"exact", "true"}});
  Metrics changed = *this;
  changed.measure_ = measure;
  return changed.with_settings(std::move(settings));
}

bool Metrics::lacks_direction(const Metric& metric) const {
  if (metric.better != Better::neither || !metric.shown || spoils_the_clock(measure_)) return false;
  if (std::ranges::any_of(declared_, [&](const Metric& other) { return other.of == metric.name; })) return false;
  const Metric* declared = find(metric.name);
  return declared == nullptr || (declared->judged && settings_.at(metric.name).find("better") == nullptr);
}

const Metric* Metrics::find(std::string_view name) const {
  const size_t at = position(name);
  return at < declared_.size() ? &declared_[at] : nullptr;
}

size_t Metrics::position(std::string_view name) const {
  return static_cast<size_t>(std::ranges::find(declared_, name, &Metric::name) - declared_.begin());
}

Metric Metrics::describe(const std::string& name, const std::string& unit, Source source) const {
  const Metric* declared = find(name);
  Metric metric = declared != nullptr ? *declared : Metric{.name = name, .threshold = threshold_, .judged = true};
  if (!unit.empty()) metric.unit = unit;
  const OwnMetric* own = find_own_metric(name);
  if (own != nullptr && source == Source::output && own->kind != OwnMetric::Kind::of_command) own = nullptr;
  metric.own = source == Source::output ? nullptr : own;
  if (metric.unit.empty() && own != nullptr) metric.unit = own->unit;

  if (declared == nullptr || settings_.at(name).find("better") == nullptr) {
    metric.better = metric.own != nullptr ? Better::lower : guess_direction(name, metric.unit);
    if (!metric.of.empty()) {
      const Metric curve = describe(metric.of, metric.unit, source);
      metric.better = curve.better;
    }
  }
  metric.shown =
      declared != nullptr || own == nullptr || (name == wall_time && !has_readers_ && measure_ == Measure::wall);
  const bool only_drawn = std::ranges::any_of(declared_, [&](const Metric& other) { return other.of == name; });
  metric.judged = metric.judged && metric.shown && metric.better != Better::neither && !only_drawn;
  const bool is_measured = measure_ == Measure::duet ? name == cpu_time : name == instructions;
  if (spoils_the_clock(measure_) && !is_measured && !metric.exact && name != peak_rss)
    metric.spoilt = std::exchange(metric.judged, false);
  return metric;
}

}  // namespace furlong
