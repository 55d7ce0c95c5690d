// A compiler for formulas in reverse Polish notation, such as "x 24 *".
// docs/tutorial.md goes through it step by step.
#include "pleat/GraphBuilder.h"

#include <absl/strings/numbers.h>

#include <iostream>
#include <map>
#include <sstream>

using namespace pleat;

namespace {

void report(const Diagnostic &diagnostic) {
  std::cerr << diagnostic.toString() << '\n';
  for (const Diagnostic &note : diagnostic.notes)
    report(note);
}

/// Builds a function of `x` that computes `formula`. Every error is reported.
std::optional<Program> parse(const std::string &formula) {
  Context context({.onDiagnostic = report});
  GraphBuilder builder(context);
  builder.at({.name = "x"});
  Value input = builder.input(TensorSpec::tensor(ElementType::I32, {kDynamic}));
  Value x = builder.assumeRange(input, 0, 36500);

  const std::map<std::string, OpKind> operators = {{"+", OpKind::Add},
                                                   {"-", OpKind::Sub},
                                                   {"*", OpKind::Mul},
                                                   {"/", OpKind::Div}};
  std::vector<Value> stack;
  SourceLocation place{.file = "formula", .line = 1, .column = 1};
  std::istringstream words(formula);
  for (std::string word; std::getline(words, word, ' ');) {
    builder.at(place);
    if (int32_t number = 0; absl::SimpleAtoi(word, &number)) {
      stack.push_back(builder.constant(Scalar::of(number)));
    } else if (word == "x") {
      stack.push_back(x);
    } else if (operators.contains(word) && stack.size() >= 2) {
      Value right = stack.back();
      stack.pop_back();
      stack.back() = builder.apply(operators.at(word), {stack.back(), right});
    } else if (!word.empty()) {
      report({.location = place, .message = "unexpected '" + word + "'"});
      return std::nullopt;
    }
    place.column += word.size() + 1;
  }

  absl::StatusOr<Program> program = builder.build(stack);
  if (!program.ok())
    return std::nullopt;
  return *std::move(program);
}

/// Compiles `program`, and calls it on the numbers of standard input.
bool run(const Program &program) {
  std::vector<int32_t> x;
  for (int32_t number = 0; std::cin >> number;)
    x.push_back(number);
  if (!std::cin.eof()) {
    report({.message = "the input is not a list of i32 numbers"});
    return false;
  }

  absl::StatusOr<CompiledFunction> function = program.compile();
  if (!function.ok())
    return false;
  Diagnostic fault;
  auto results = function->call({Tensor::of(x)}, {.fault = &fault});
  if (!results.ok()) {
    report(fault);
    return false;
  }
  for (const Tensor &result : *results)
    for (int64_t i = 0; i < result.count(); ++i)
      std::cout << result.at(i).toString() << '\n';
  return true;
}

bool perform(const std::string &action, Program &program) {
  if (action == "print") {
    program.print(std::cout);
    return true;
  }
  if (action == "fold") {
    if (!program.optimize().ok())
      return false;
    program.print(std::cout);
    return true;
  }
  if (action == "check")
    return program.checkOverflow().ok();
  if (action == "run")
    return program.optimize().ok() && run(program);
  report({.message = "there is no action '" + action + "'"});
  return false;
}

} // namespace

int main(int argc, char **argv) {
  if (argc != 3) {
    std::cerr << "usage: rpn print|fold|check|run FORMULA\n";
    return 1;
  }
  std::optional<Program> program = parse(argv[2]);
  return program && perform(argv[1], *program) ? 0 : 1;
}
