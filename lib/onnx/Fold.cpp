#include "onnx/Onnx.h"
#include "onnx/file/Model.h"
#include "onnx/file/Write.h"
#include "onnx/fold/Analysis.h"
#include "onnx/fold/Plan.h"
#include "onnx/fold/Rewrite.h"

namespace pleat::onnx {
namespace {

/// Takes a graph or a function.
template <class Body>
int64_t countNodes(const Body &body) {
  int64_t count = body.node_size();
  for (const proto::NodeProto &node : body.node())
    for (const proto::AttributeProto &attribute : node.attribute()) {
      count += countNodes<proto::GraphProto>(attribute.g());
      for (const proto::GraphProto &graph : attribute.graphs())
        count += countNodes<proto::GraphProto>(graph);
    }
  return count;
}

int64_t countAllNodes(const proto::ModelProto &model) {
  int64_t count = countNodes(model.graph());
  for (const proto::FunctionProto &function : model.functions())
    count += countNodes(function);
  return count;
}

} // namespace

absl::StatusOr<Summary> foldModel(const std::string &input,
                                  const std::string &output,
                                  const ShapeOptions &shapes,
                                  const FoldOptions &options,
                                  const Host &host) {
  ONNX_LET(model, Model::read(input));
  Summary summary{.nodesBefore = countAllNodes(*model->message),
                  .bytesBefore = model->fileBytes};
  Graph graph(*model);
  Reporter reporter(host.report);
  Constants constants(options, shapes.isTrusting, reporter);
  ONNX_LET(scopes,
           Analysis(graph, constants, reporter, options, shapes, host).run());
  plan(scopes, constants, reporter, options);
  for (Scope *scope : scopes)
    rewrite(*model, *scope, constants, shapes);
  summary.nodesAfter = countAllNodes(*model->message);
  ONNX_CHECK(writeModel(*model, output, host, summary));
  return summary;
}

} // namespace pleat::onnx
