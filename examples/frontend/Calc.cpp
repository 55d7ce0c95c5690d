// calc FILE [INTEGER...]: folds what it can of a program, and runs the rest.
#include "Calc.h"

#include <fstream>
#include <iostream>
#include <sstream>

using namespace pleat;

void Source::report(const Diagnostic &diagnostic) const {
  std::cerr << diagnostic.toString() << '\n';
  if (const SourceLocation &place = diagnostic.location; place.line != 0)
    std::cerr << lines[place.line - 1] << '\n'
              << std::string(place.column - 1, ' ') << "^\n";
}

namespace {

void print(const char *how, const Tensor &tensor) {
  std::cout << how << (tensor.shape.empty() ? ": " : ": [");
  for (int64_t i = 0; i < tensor.count(); ++i)
    std::cout << (i == 0 ? "" : ", ") << tensor.at(i).toString();
  std::cout << (tensor.shape.empty() ? "\n" : "]\n");
}

bool run(const Source &source, const std::vector<int64_t> &x) {
  Context context({.onDiagnostic = [&](const Diagnostic &diagnostic) {
    source.report(diagnostic);
  }});
  if (!context.kernels().add(sumKernel()).ok())
    return false;
  GraphBuilder builder(context);
  std::optional<std::vector<Value>> printed = parse(source, builder);
  if (!printed)
    return false;

  absl::StatusOr<Program> program = builder.build(*printed);
  if (!program.ok() || !program->optimize().ok())
    return false;
  std::vector<std::optional<Tensor>> constants;
  for (size_t i = 0; i < printed->size(); ++i)
    constants.push_back(program->constantResult(i).value_or(std::nullopt));

  absl::StatusOr<CompiledFunction> function = program->compile();
  if (!function.ok())
    return false;
  Diagnostic fault;
  auto results = function->call({Tensor::of(x)}, {.fault = &fault});
  if (!results.ok()) {
    source.report(fault);
    return false;
  }

  for (size_t i = 0; i < constants.size(); ++i)
    print(constants[i] ? "folded" : "ran",
          constants[i].value_or((*results)[i]));
  return true;
}

} // namespace

int main(int argc, char **argv) {
  std::ifstream file(argc > 1 ? argv[1] : "");
  std::vector<int64_t> x(std::max(argc - 2, 0));
  bool isUsable = file.is_open();
  for (size_t i = 0; i < x.size(); ++i) {
    std::istringstream word(argv[i + 2]);
    isUsable &= word >> x[i] && word.eof();
  }
  if (!isUsable) {
    std::cerr
        << "usage: calc FILE [INTEGER...], with a file that can be read\n";
    return 1;
  }
  Source source{argv[1]};
  for (std::string line; std::getline(file, line);)
    source.lines.push_back(line);
  return run(source, x) ? 0 : 1;
}
