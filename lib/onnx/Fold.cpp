#include "onnx/Prepare.h"
#include "onnx/file/Edits.h"
#include "onnx/file/Write.h"
#include "onnx/fold/Plan.h"
#include "onnx/fold/Rewrite.h"
#include "onnx/graph/Cut.h"
#include "onnx/optimize/Optimizer.h"
#include "pleat/Interrupt.h"
#include "pleat/Onnx.h"

namespace pleat::onnx {
namespace {

/// Takes a graph or a function.
template <class Body>
void addOpCounts(const Body &body, OpCounts &counts) {
  for (const proto::NodeProto &node : body.node()) {
    if (std::string op = qualifiedOpOf(node); op != "Constant")
      ++counts[op];
    for (const proto::AttributeProto &attribute : node.attribute()) {
      addOpCounts<proto::GraphProto>(attribute.g(), counts);
      for (const proto::GraphProto &graph : attribute.graphs())
        addOpCounts<proto::GraphProto>(graph, counts);
    }
  }
}

OpCounts countOps(const proto::ModelProto &model) {
  OpCounts counts;
  addOpCounts(model.graph(), counts);
  for (const proto::FunctionProto &function : model.functions())
    addOpCounts(function, counts);
  return counts;
}

} // namespace

absl::StatusOr<Summary> foldModel(const ModelSource &input,
                                  const std::string &output,
                                  const ModelOptions &options,
                                  const Host &host) {
  ONNX_LET(model, Model::read(input));
  Summary summary{.opsBefore = countOps(*model->message),
                  .bytesBefore = model->fileBytes};
  ONNX_LET(shapes, prepare(*model, options));
  summary.overridableWeights = countOverridableInitializers(*model->message);

  Graph graph(*model);
  Reporter reporter(host.report);
  Constants constants(options.fold, shapes.isTrusting, reporter);
  Analysis analysis(graph, constants, reporter, options.fold, shapes, host);
  ONNX_LET(scopes,
           options.optimizes
               ? Optimizer(graph, constants, analysis, reporter, options).run()
               : analysis.run());
  plan(scopes, constants, reporter, options.fold);
  ONNX_CHECK(checkInterrupt());
  for (Scope *scope : scopes)
    rewrite(*model, *scope, constants, shapes);
  if (!options.outputs.empty())
    ONNX_CHECK(declareOutputs(*scopes.front(), host.report));
  if (options.stripsMetadata)
    stripMetadata(*model->message);

  summary.opsAfter = countOps(*model->message);
  absl::Status status = writeModel(*model, output, host, summary);
  ONNX_CHECK(checkInterrupt());
  ONNX_CHECK(status);
  return summary;
}

} // namespace pleat::onnx
