#include "common/deck/formula.hpp"

#include <muParser.h>

#include <algorithm>
#include <cctype>
#include <deque>
#include <numbers>

#include "common/base/text.hpp"

namespace ridgepoint::deck {
namespace {

const std::vector<std::string>& built_in_names() {
  static const std::vector<std::string> names{"x", "y", "z", "pi"};
  return names;
}

bool contains(const std::vector<std::string>& names, const std::string& name) {
  return std::ranges::find(names, name) != names.end();
}

/// muParser would take a lone '=' as an assignment, and go on with the wrong value.
bool has_assignment(std::string_view text) {
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (i + 1 < text.size() && text[i + 1] == '=' &&
        std::string_view("<>!=").find(text[i]) != std::string_view::npos) {
      ++i;
    } else if (text[i] == '=') {
      return true;
    }
  }
  return false;
}

/// In "a < x < b" muParser would compare the first comparison's 0 or 1 with b.
bool has_chained_comparison(std::string_view text) {
  std::vector<int> comparisons{0};  // in each open bracket's present term
  for (const char c : text) {
    if (c == '(') comparisons.push_back(0);
    if (c == ')' && comparisons.size() > 1) comparisons.pop_back();
    if (std::string_view("&|?:,").find(c) != std::string_view::npos) comparisons.back() = 0;
    if ((c == '<' || c == '>') && ++comparisons.back() > 1) return true;
  }
  return false;
}

/// Checks the syntax, and returns the variables that the formula names.
std::vector<std::string> variables_of(const Node& node) {
  const std::string text = node.text();
  if (has_assignment(text)) throw node.error("'=' has no meaning in a formula; compare with '=='");
  if (has_chained_comparison(text)) throw node.error("write 'a < x < b' as 'a < x && x < b'");
  try {
    mu::Parser parser;
    parser.SetExpr(text);
    std::vector<std::string> names;
    for (const auto& variable : parser.GetUsedVar()) names.push_back(variable.first);
    double anything = 1;
    for (const std::string& name : names) parser.DefineVar(name, &anything);
    parser.Eval();
    if (parser.GetNumResults() != 1) {
      throw node.error("a comma splits this formula in two; write decimals with a point");
    }
    return names;
  } catch (const mu::Parser::exception_type& problem) {
    throw node.error("cannot read the formula '{:.80}': {}", text, problem.GetMsg());
  }
}

void check_name(const Node& definition) {
  const std::string& name = definition.name;
  const auto is_word = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  if (name.empty() || std::isalpha(static_cast<unsigned char>(name[0])) == 0 ||
      !std::ranges::all_of(name, is_word)) {
    throw definition.error(
        "a name must start with a letter, followed only by letters, digits or '_'");
  }
  if (contains(built_in_names(), name) || mu::Parser().GetFunDef().contains(name)) {
    throw definition.error("'{}' is built in; choose another name", name);
  }
}

/// Adds the definitions that `node` needs to `formula`, depth first. `open` holds those being
/// resolved, to catch a circle.
void resolve(const Node& node, const Node& define, std::vector<std::string>& open,
             Formula& formula) {
  for (const std::string& name : variables_of(node)) {
    for (int axis = 0; axis < 3; ++axis) {
      if (name == std::string(1, axis_names[axis])) formula.uses_axis[axis] = true;
    }
    const auto& done = formula.definitions;
    if (contains(built_in_names(), name) ||
        std::ranges::find(done, name, &Formula::Definition::name) != done.end()) {
      continue;
    }
    if (!define.has(name)) {
      std::vector<std::string> known = built_in_names();
      for (const Node& definition : define.children) known.push_back(definition.name);
      throw node.error("unknown name '{}' in the formula; {}", name, suggest(name, known));
    }
    if (contains(open, name)) {
      throw node.error("'{}' is defined in terms of itself: {} -> {}", name, join(open, " -> "),
                       name);
    }
    open.push_back(name);
    resolve(define[name], define, open, formula);
    open.pop_back();
    formula.definitions.push_back({name, define[name].text()});
  }
}

}  // namespace

bool Formula::may_jump() const {
  const auto jumps = [](const std::string& part) {
    return part.find_first_of("<>=?&|") != std::string::npos ||
           part.find("sign") != std::string::npos || part.find("rint") != std::string::npos;
  };
  return jumps(text) || std::ranges::any_of(definitions, jumps, &Definition::text);
}

Formula read_formula(const Node& formula, const Node& define) {
  if (define.given() && !define.is_map()) throw define.mismatch("'name: formula' pairs");
  constexpr std::size_t most_names = 1000;
  if (define.children.size() > most_names)
    throw define.error("there are too many definitions; the limit is {} names", most_names);
  for (const Node& definition : define.children) check_name(definition);
  Formula result{.text = formula.text()};
  std::vector<std::string> open;
  resolve(formula, define, open, result);
  return result;
}

// One parser for each definition and one for the formula, run in order. Each writes the value
// that the later ones read. Parsers keep pointers to the values, so neither may move.
struct Evaluator::Program {
  Point position{};
  std::vector<double> values;
  std::deque<mu::Parser> parsers;
};

Evaluator::Evaluator(const Formula& formula) : program_(std::make_unique<Program>()) {
  const auto& definitions = formula.definitions;
  program_->values.resize(definitions.size() + 1);
  for (std::size_t n = 0; n <= definitions.size(); ++n) {
    mu::Parser& parser = program_->parsers.emplace_back();
    parser.DefineConst("pi", std::numbers::pi);
    for (int axis = 0; axis < 3; ++axis) {
      parser.DefineVar(std::string(1, axis_names[axis]), &program_->position[axis]);
    }
    for (std::size_t m = 0; m < n; ++m) parser.DefineVar(definitions[m].name, &program_->values[m]);
    parser.SetExpr(n < definitions.size() ? definitions[n].text : formula.text);
  }
}

Evaluator::~Evaluator() = default;

double Evaluator::operator()(const Point& position) {
  program_->position = position;
  auto value = program_->values.begin();
  for (const mu::Parser& parser : program_->parsers) *value++ = parser.Eval();
  return program_->values.back();
}

}  // namespace ridgepoint::deck
