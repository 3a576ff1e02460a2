#include "base/units.hpp"

#include <cmath>
#include <map>

#include "base/text.hpp"

namespace furlong {
namespace {

struct Term {
  std::string base;
  double scale = 1;
  bool known = false;
};

std::optional<double> seconds_in(std::string_view word) {
  static const std::map<std::string, double, std::less<>> times = [] {
    const std::vector<std::pair<const char*, double>> spellings{{"ps,psec,picosecond", 1e-12},
                                                                {"ns,nsec,nanosecond", 1e-9},
                                                                {"us,µs,μs,usec,µsec,μsec,microsecond", 1e-6},
                                                                {"ms,msec,millisecond", 1e-3},
                                                                {"s,sec,second", 1},
                                                                {"m,min,minute", 60},
                                                                {"h,hr,hour", 3600},
                                                                {"d,day", 86400}};
    std::map<std::string, double, std::less<>> all;
    for (const auto& [names, seconds] : spellings) {
      for (const std::string& name : split_list(names)) {
        all[name] = seconds;
        if (name.size() > 2) all[name + 's'] = seconds;
      }
    }
    return all;
  }();
  // Alone, the other capitals are more often something else: M is a million.
  const auto found = times.find(word.size() > 1 || word == "S" ? lower(word) : std::string(word));
  return found == times.end() ? std::nullopt : std::optional(found->second);
}

/// The bases that take a prefix such as k or Gi.
std::optional<Term> countable(std::string_view word) {
  static const std::map<std::string, std::string, std::less<>> bases{
      {"t", "token"},     {"tok", "token"}, {"token", "token"}, {"flop", "flop"},   {"op", "op"},
      {"iter", "op"},     {"it", "op"},     {"req", "req"},     {"request", "req"}, {"msg", "msg"},
      {"message", "msg"}, {"elem", "item"}, {"item", "item"},   {"io", "io"},       {"event", "event"}};
  const std::string name = lower(word);
  if (word == "B" || name == "byte" || name == "bytes") return Term{"B", 1, true};
  if (word == "b" || name == "bit" || name == "bits") return Term{"B", 0.125, true};
  auto found = bases.find(name);
  if (found == bases.end() && name.ends_with('s')) found = bases.find(name.substr(0, name.size() - 1));
  return found == bases.end() ? std::nullopt : std::optional(Term{found->second});
}

Term parse_term(std::string_view word) {
  word = trim(word);
  if (word.empty() || word == "1") return {};
  if (word == "%") return {"%", 1, true};
  if (word == "°C") return {"C"};
  static const std::map<std::string_view, Term> energies{{"mJ", {"J", 1e-3}}, {"kJ", {"J", 1e3}},
                                                         {"Wh", {"J", 3600}}, {"kWh", {"J", 3.6e6}},
                                                         {"mW", {"W", 1e-3}}, {"kW", {"W", 1e3}}};
  if (const auto energy = energies.find(word); energy != energies.end()) return energy->second;
  if (const std::optional<double> seconds = seconds_in(word)) return {"s", *seconds, true};
  if (const std::optional<Term> term = countable(word)) return *term;
  const size_t power = std::string_view("KMGTP").find(word[0] == 'k' ? 'K' : word[0]);
  if (power != std::string_view::npos) {
    for (const bool binary : {true, false}) {
      if (binary && word.substr(1, 1) != "i") continue;
      const std::string_view rest = word.substr(binary ? 2 : 1);
      if (std::optional<Term> term = rest.empty() ? Term{"", 1, true} : countable(rest)) {
        term->scale *= std::pow(binary ? 1024 : 1000, static_cast<double>(power + 1));
        return *term;
      }
    }
  }
  return {std::string(word)};
}

/// Rates that are written without a slash, as they would be with one.
std::string spelled_out(std::string_view text) {
  std::string word(trim(text));
  if (const size_t per = lower(word).find(" per "); per != word.npos) word.replace(per, 5, "/");
  const std::string name = lower(word);
  if (has_text(word, "/")) return word;
  if (name.ends_with("flops") || name.ends_with("iops")) {
    return word.substr(0, word.size() - (name.ends_with("iops") ? 2 : 1)) + "/s";
  }
  if (name.ends_with("bps")) return word.substr(0, word.size() - 2) + "/s";
  if (name.ends_with("hz")) return word.substr(0, word.size() - 2) + "/s";
  if (name == "fps" || name == "tps" || name == "qps" || name == "rps") return "1/s";
  return word;
}

/// Prefers a division by a whole number, which is exact where it can be: 950 us is 0.95 ms.
double rescaled(double value, double from, double to) {
  const double factor = from > to ? from / to : to / from;
  const double whole = std::round(factor);
  const double exact = std::abs(factor - whole) < factor * 1e-12 ? whole : factor;
  return from > to ? value * exact : value / exact;
}

}  // namespace

Unit parse_unit(std::string_view text) {
  const std::string word = spelled_out(text);
  const size_t slash = word.find('/');
  const Term over = parse_term(std::string_view(word).substr(0, slash));
  const Term under = slash == word.npos ? Term{} : parse_term(std::string_view(word).substr(slash + 1));
  return {over.base, under.base, over.scale / under.scale, over.known || under.base == "s"};
}

std::optional<double> convert(double value, std::string_view from, std::string_view to) {
  if (from == to) return value;
  const Unit source = parse_unit(from);
  const Unit target = parse_unit(to);
  const auto is_count = [](const std::string& base) { return base != "s" && base != "B" && base != "%"; };
  // "56.2k" has a prefix and no unit. For bytes it could mean 1000 or 1024, so that stays unread.
  if (source.over.empty() && source.under.empty() && is_count(target.over)) return value * source.scale;
  const auto alike = [&](const std::string& a, const std::string& b) {
    return a == b || (a.empty() && is_count(b)) || (b.empty() && is_count(a));
  };
  if (!alike(source.over, target.over) || !alike(source.under, target.under)) return std::nullopt;
  return rescaled(value, source.scale, target.scale);
}

}  // namespace furlong
