#include "gate/accepted_changes.hpp"

namespace furlong {

const AcceptRule* AcceptedChanges::for_regression(const Comparison& comparison) {
  const Sample& sample = *comparison.variant;
  const Judgement& judgement = comparison.judgement;
  // The ratio is that of the typical round, which says nothing of the size of stalls.
  if (!judgement.ratio || judgement.basis == Basis::stalls || comparison.worsening() <= 0) return nullptr;
  const double size = std::abs(*judgement.ratio - 1);
  const std::string label = comparison_label(comparison);
  std::optional<Remark> exceeded;
  for (const AcceptRule& rule : sample.cell->definition->accept_rules) {
    if (!rule.up_to || !rule.match.matches(sample.keys())) continue;
    used_.insert(rule.text());
    const std::string change = fmt::format("{} is {:.1f}% worse", label, size * 100);
    if (size <= *rule.up_to + 1e-9) {
      gaps_.push_back({Remark::Kind::accepted,
                       fmt::format("Accepted, up to {:g}%: {}. The reason: {}", *rule.up_to * 100, change, rule.reason),
                       {label}});
      return &rule;
    }
    exceeded = {Remark::Kind::unused_acceptance,
                fmt::format("{}, which is more than is accepted for {}.", change, rule.text()),
                {label}};
  }
  if (exceeded) gaps_.push_back(*exceeded);
  return nullptr;
}

bool AcceptedChanges::allows_missing(const CellSummary& variant, const Sample& of_baseline) {
  for (const AcceptRule& rule : variant.definition->accept_rules) {
    if (!rule.allows_missing(of_baseline.keys().with(variant.keys()))) continue;
    used_.insert(rule.text());
    const std::string label = cell_label(of_baseline.metric->name, of_baseline.output_keys);
    gaps_.push_back({Remark::Kind::accepted,
                     fmt::format("Accepted: {} has no {}. The reason: {}", variant.label(), label, rule.reason),
                     {variant.label() + ' ' + label}});
    return true;
  }
  return false;
}

Remarks AcceptedChanges::gaps(const Results& results) const {
  Remarks all = gaps_;
  std::set<std::string> told = used_;
  for (const BenchmarkInfo& benchmark : results.benchmarks) {
    for (const AcceptRule& rule : benchmark.accept_rules) {
      if (!told.insert(rule.text()).second) continue;
      all.push_back({Remark::Kind::unused_acceptance,
                     fmt::format("The acceptance of {} matches no {}.", rule.text(),
                                 rule.up_to ? "regression; correct or remove it"
                                            : "missing result; for a regression, give it 'up-to'"),
                     {rule.match.text()}});
    }
  }
  return all;
}

}  // namespace furlong
