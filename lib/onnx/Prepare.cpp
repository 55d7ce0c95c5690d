#include "onnx/Prepare.h"

#include "onnx/file/Edits.h"
#include "onnx/graph/Cut.h"

#include <fmt/ranges.h>

#include <set>

namespace pleat::onnx {
namespace {

absl::Status checkSigns(const ModelOptions &options) {
  const FoldOptions &fold = options.fold;
  if (fold.maxGrowth < 0 || fold.maxTotalGrowth < 0 || fold.maxSteps < 0)
    return malformed("a limit in the fold options is negative");
  for (const auto &[name, extent] : options.namedExtents)
    if (extent < 0)
      return malformed("the extent '{}' is negative", name);
  auto isNegative = [](int64_t extent) {
    return extent < 0 && extent != kDynamic;
  };
  for (const auto &[name, shape] : options.shapes.inputs)
    if (std::ranges::any_of(shape, isNegative))
      return malformed("an extent of the input '{}' is negative", name);
  return absl::OkStatus();
}

absl::Status checkNames(const proto::GraphProto &graph,
                        const NamedExtents &extents) {
  std::set<std::string> names;
  for (const proto::ValueInfoProto &input : graph.input())
    for (const auto &dim : input.type().tensor_type().shape().dim())
      if (!dim.dim_param().empty())
        names.insert(dim.dim_param());
  for (const auto &[name, extent] : extents) {
    if (names.empty())
      return malformed("no input has an extent named '{}', or any named one",
                       name);
    if (!names.contains(name))
      return malformed("no input has an extent named '{}'; they have: {}", name,
                       fmt::join(names, ", "));
  }
  return absl::OkStatus();
}

absl::Status giveNamedExtents(const proto::ValueInfoProto &input,
                              const NamedExtents &extents,
                              InputShapes &shapes) {
  const auto &dims = input.type().tensor_type().shape().dim();
  for (int axis = 0; axis < dims.size(); ++axis) {
    auto named = extents.find(dims[axis].dim_param());
    if (named == extents.end())
      continue;
    Ints &shape =
        shapes.try_emplace(input.name(), dims.size(), kDynamic).first->second;
    // The analysis refuses a shape of the wrong rank.
    if (std::ssize(shape) != dims.size())
      continue;
    if (shape[axis] != kDynamic && shape[axis] != named->second)
      return malformed("the extent '{}' of the input '{}' is given as both {} "
                       "and {}",
                       named->first, input.name(), named->second, shape[axis]);
    shape[axis] = named->second;
  }
  return absl::OkStatus();
}

std::set<std::string> inputNames(const proto::GraphProto &graph) {
  std::set<std::string> names;
  for (const proto::ValueInfoProto &input : graph.input())
    names.insert(input.name());
  return names;
}

} // namespace

absl::StatusOr<ShapeOptions> prepare(Model &model,
                                     const ModelOptions &options) {
  const proto::GraphProto &graph = model.message->graph();
  ONNX_CHECK(checkSigns(options));
  if (options.freezesInitializers)
    freezeInitializers(*model.message);

  ShapeOptions shapes = options.shapes;
  ONNX_CHECK(checkNames(graph, options.namedExtents));
  for (const proto::ValueInfoProto &input : graph.input())
    ONNX_CHECK(giveNamedExtents(input, options.namedExtents, shapes.inputs));

  if (options.outputs.empty())
    return shapes;
  std::set<std::string> before = inputNames(graph);
  ONNX_CHECK(cutAt(model, options.outputs));
  std::set<std::string> after = inputNames(graph);
  std::erase_if(shapes.inputs, [&](const auto &entry) {
    return before.contains(entry.first) && !after.contains(entry.first);
  });
  return shapes;
}

} // namespace pleat::onnx
