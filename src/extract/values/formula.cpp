#include "extract/values/formula.hpp"

#include <array>
#include <charconv>
#include <cmath>
#include <map>

#include "base/averages.hpp"

namespace furlong {
namespace {

using Numbers = std::vector<double>;
using Lookup = Formula::Lookup;
using Expression = std::function<double(const Lookup&)>;

/// It also bounds the depth of the recursion.
constexpr size_t longest_formula = 1000;

struct Operator {
  std::string_view sign;
  int rank;  ///< The higher, the tighter it binds.
  double (*apply)(double, double);
  std::optional<bool> settled_by{};  ///< The truth of a left side that is the result too.
};

constexpr int rank_of_power = 6;
constexpr std::array<Operator, 15> operators{{
    {"||", 1, [](double a, double b) -> double { return a != 0 || b != 0; }, true},
    {"&&", 2, [](double a, double b) -> double { return a != 0 && b != 0; }, false},
    {"==", 3, [](double a, double b) -> double { return a == b; }},
    {"!=", 3, [](double a, double b) -> double { return a != b; }},
    {"<=", 3, [](double a, double b) -> double { return a <= b; }},
    {">=", 3, [](double a, double b) -> double { return a >= b; }},
    {"<", 3, [](double a, double b) -> double { return a < b; }},
    {">", 3, [](double a, double b) -> double { return a > b; }},
    {"+", 4, [](double a, double b) { return a + b; }},
    {"-", 4, [](double a, double b) { return a - b; }},
    {"**", rank_of_power, [](double a, double b) { return std::pow(a, b); }},
    {"^", rank_of_power, [](double a, double b) { return std::pow(a, b); }},
    {"*", 5, [](double a, double b) { return a * b; }},
    {"/", 5, [](double a, double b) { return a / b; }},
    {"%", 5, [](double a, double b) { return std::fmod(a, b); }},
}};

struct MathFunction {
  std::optional<size_t> arity;  ///< None if it takes any number of values.
  double (*apply)(const Numbers&);
};

const std::map<std::string, MathFunction> math_functions{
    {"abs", {1, [](const Numbers& x) { return std::abs(x[0]); }}},
    {"avg", {std::nullopt, [](const Numbers& x) { return mean(x); }}},
    {"ceil", {1, [](const Numbers& x) { return std::ceil(x[0]); }}},
    {"exp", {1, [](const Numbers& x) { return std::exp(x[0]); }}},
    {"floor", {1, [](const Numbers& x) { return std::floor(x[0]); }}},
    {"ln", {1, [](const Numbers& x) { return std::log(x[0]); }}},
    {"log", {1, [](const Numbers& x) { return std::log(x[0]); }}},
    {"log10", {1, [](const Numbers& x) { return std::log10(x[0]); }}},
    {"log2", {1, [](const Numbers& x) { return std::log2(x[0]); }}},
    {"max", {std::nullopt, [](const Numbers& x) { return std::ranges::max(x); }}},
    {"min", {std::nullopt, [](const Numbers& x) { return std::ranges::min(x); }}},
    {"pow", {2, [](const Numbers& x) { return std::pow(x[0], x[1]); }}},
    {"round", {1, [](const Numbers& x) { return std::round(x[0]); }}},
    {"sqrt", {1, [](const Numbers& x) { return std::sqrt(x[0]); }}},
    {"sum", {std::nullopt, [](const Numbers& x) { return sum(x); }}},
};

class FormulaParser {
 public:
  FormulaParser(std::string_view text, const Place& place, Strings& names)
      : text_(text), rest_(text), place_(place), names_(names) {}

  Expression whole() {
    if (text_.size() > longest_formula) {
      fail(place_, "a formula may have {} characters; make several metrics of this one", longest_formula);
    }
    Expression result = choice();
    if (!trim(rest_).empty()) refuse("an operator");
    return result;
  }

 private:
  [[noreturn]] void refuse(std::string_view wanted) const {
    fail(place_, "cannot read the formula '{}': {} is missing {}", text_, wanted,
         trim(rest_).empty() ? "at its end" : fmt::format("before '{}'", trim(rest_)));
  }

  bool take(std::string_view sign) {
    rest_ = trim(rest_);
    if (!rest_.starts_with(sign)) return false;
    rest_.remove_prefix(sign.size());
    return true;
  }

  Expression choice() {
    Expression condition = chain(1);
    if (!take("?")) return condition;
    Expression yes = choice();
    if (!take(":")) refuse("':'");
    return [condition = std::move(condition), yes = std::move(yes), no = choice()](const Lookup& x) {
      return condition(x) != 0 ? yes(x) : no(x);
    };
  }

  /// Operands joined by operators of at least this rank.
  Expression chain(int least_rank) {
    Expression left = operand();
    while (true) {
      const auto* found =
          std::ranges::find_if(operators, [&](const Operator& each) { return trim(rest_).starts_with(each.sign); });
      if (found == operators.end() || found->rank < least_rank) return left;
      take(found->sign);
      Expression right = chain(std::min(found->rank + 1, rank_of_power));  // a power groups to the right
      left = [found, a = std::move(left), b = std::move(right)](const Lookup& x) {
        const double first = a(x);
        return found->apply(first, found->settled_by == (first != 0) ? first : b(x));
      };
    }
  }

  Expression operand() {
    if (take("-")) return [inner = chain(rank_of_power)](const Lookup& x) { return -inner(x); };
    if (take("+")) return operand();
    if (take("(")) {
      Expression inner = choice();
      if (!take(")")) refuse("')'");
      return inner;
    }
    if (!rest_.empty() && (is_letter(rest_[0]) || rest_[0] == '_')) return named();
    double number = 0;
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), number);
    if (error != std::errc()) refuse("a number or a name");
    rest_.remove_prefix(end - rest_.data());
    return [number](const Lookup&) { return number; };
  }

  Expression named() {
    const std::string name(rest_.begin(),
                           std::ranges::find_if_not(rest_, [](char c) { return is_word(c) || c == '.'; }));
    rest_.remove_prefix(name.size());
    if (take("(")) return call(name);
    if (const std::optional<std::string> text = text_after("==")) return value_of(name + '=' + *text);
    if (const std::optional<std::string> text = text_after("!=")) {
      return [holds = value_of(name + '=' + *text)](const Lookup& x) { return 1 - holds(x); };
    }
    return value_of(name);
  }

  Expression value_of(const std::string& name) {
    add_once(names_, name);
    return [at = std::ranges::find(names_, name) - names_.begin()](const Lookup& x) { return x(at); };
  }

  /// Takes the sign and a quoted text, if both come next.
  std::optional<std::string> text_after(std::string_view sign) {
    if (!trim(rest_).starts_with(sign)) return std::nullopt;
    const std::string_view after = trim(trim(rest_).substr(sign.size()));
    if (after.empty() || !is_one_of(after[0], "'\"")) return std::nullopt;
    const size_t end = after.find(after[0], 1);
    rest_ = end == after.npos ? "" : after.substr(end + 1);
    if (end == after.npos) refuse("a closing quote");
    return std::string(after.substr(1, end - 1));
  }

  Expression call(const std::string& name) {
    const auto function = math_functions.find(name);
    if (function == math_functions.end()) {
      const Strings known = mapped(math_functions, [](const auto& entry) { return entry.first; });
      fail(place_, "cannot read the formula '{}': there is no function '{}'; {}", text_, name, suggest(name, known));
    }
    std::vector<Expression> arguments;
    arguments.push_back(choice());
    while (take(",")) arguments.push_back(choice());
    if (!take(")")) refuse("')'");
    const std::optional<size_t> arity = function->second.arity;
    if (arity && *arity != arguments.size()) {
      fail(place_, "cannot read the formula '{}': {} takes {}", text_, name, counted(*arity, "value"));
    }
    return [apply = function->second.apply, arguments = std::move(arguments)](const Lookup& x) {
      Numbers values;
      for (const Expression& argument : arguments) values.push_back(argument(x));
      return apply(values);
    };
  }

  std::string_view text_;
  std::string_view rest_;
  const Place& place_;
  Strings& names_;
};

}  // namespace

Formula::Formula(std::string_view text, const Place& place) : root_(FormulaParser(text, place, names_).whole()) {}

}  // namespace furlong
