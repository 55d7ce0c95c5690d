// Writes a graph as the dialect's ops, from the translations that folding uses.
#include "onnx/Prepare.h"
#include "onnx/file/Model.h"
#include "onnx/fold/Analysis.h"
#include "pleat/GraphBuilder.h"
#include "pleat/Onnx.h"

#include <absl/strings/strip.h>

namespace pleat::onnx {
namespace {

/// Small constants have been folded by now. Of the others, only those for which
/// the dialect has no ops are.
bool isComputedAlready(const Node &node) {
  return std::ranges::all_of(node.outputs, [](const Value *output) {
    return !output || !output->isUsed || output->tensor;
  });
}

bool hasTensor(const Value &value) {
  return value.tensor && !isComplex(value.type);
}

class Importer {
public:
  Importer(const Analysis &analysis, const Context &context)
      : analysis(analysis), builder(context) {}

  absl::StatusOr<Program> run(Scope &main) {
    for (Value *input : main.inputs)
      if (!input->tensor)
        ONNX_CHECK(addInput(*input));
    for (Node *node : main.nodes)
      if (node->isLive)
        if (absl::Status status = addNode(*node); !status.ok())
          return malformed("cannot import {}: {}", node->describe(),
                           textOf(status));
    std::vector<Term> results;
    for (Value *output : main.outputs) {
      results.push_back(termOf(builder, terms, *output));
      if (!results.back().ok() || isComplex(output->type))
        return lacksType(*output);
    }
    return builder.build(results);
  }

private:
  static absl::Status lacksType(const Value &value) {
    return malformed("'{}' is not a tensor of a type that Pleat has",
                     value.name);
  }

  absl::Status addInput(const Value &input) {
    if (!toElementType(input.type))
      return lacksType(input);
    TensorSpec spec{input.element()};
    if (input.shape)
      spec.shape = toDynamicInts(*input.shape);
    builder.at({.name = input.name});
    return (terms[&input] = builder.input(spec)).status();
  }

  absl::Status addNode(const Node &node) {
    // The readers of a sequence go straight to its tensors.
    auto needsNoOps = [](const Value *output) {
      return !output || !output->isUsed || output->tensor || output->items;
    };
    if (!node.outputs.empty() && std::ranges::all_of(node.outputs, needsNoOps))
      return absl::OkStatus();
    const Rule *rule = analysis.ruleFor(node);
    if (!rule || rule->isShapeOnly)
      return malformed("the dialect has no such op");
    for (const Value *input : node.inputs)
      if (input && !hasTensor(*input) && !input->items &&
          !terms.contains(input))
        return lacksType(*input);
    SharedTerms shared;
    for (const Value *output : node.outputs) {
      if (!output || !output->isUsed)
        continue;
      if (!output->translation)
        return malformed("{}", node.whyLeft.empty()
                                   ? "a rank, an axis or a size is known only "
                                     "at run time"
                                   : node.whyLeft);
      if (!toElementType(output->type))
        return lacksType(*output);
      std::string name =
          node.message->name().empty() ? output->name : node.message->name();
      builder.at({.name = name});
      Emitter emitter(builder, terms, shared, *output, Overflow::Wrap);
      Term term = output->translation(emitter);
      if (output->shape)
        term = builder.assumeShape(term, toDynamicInts(*output->shape));
      if (!term.ok())
        return absl::InvalidArgumentError(
            absl::StripPrefix(term.status().message(), name + ": "));
      terms[output] = term;
    }
    return absl::OkStatus();
  }

  const Analysis &analysis;
  GraphBuilder builder;
  Terms terms;
};

} // namespace

absl::StatusOr<std::string> importModel(const ModelSource &input,
                                        const ModelOptions &given,
                                        const Host &host) {
  ONNX_LET(model, Model::read(input));
  ONNX_LET(shapes, prepare(*model, given));
  Graph graph(*model);
  FoldOptions options;
  Reporter reporter(host.report);
  Constants constants(options, shapes.isTrusting, reporter);
  Analysis analysis(graph, constants, reporter, options, shapes, host);
  ONNX_LET(scopes, analysis.run());
  Scope &main = *scopes.front();
  for (Value *weight : main.initializers)
    weight->ensureUnpacked();
  for (Node *node : main.nodes) {
    bool hasOps = analysis.ruleFor(*node) != nullptr;
    for (Value *output : node->presentOutputs())
      if (output->isComputed)
        output->tensor = hasOps
                             ? constants.folder.tensorIfKnown(*output->handle)
                             : constants.tensorOf(*output);
  }
  markLive(main, isComputedAlready);
  ONNX_LET(program, Importer(analysis, Context()).run(main));
  return program.toString(/*withLocations=*/true);
}

} // namespace pleat::onnx
