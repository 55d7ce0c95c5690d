// Shapes of the convolutions and pools, which never fold. An extent counts as
// known only where the specification and ONNX Runtime agree on it.
#include "onnx/ops/Rules.h"

namespace pleat::onnx {
namespace {

/// Past this, ONNX Runtime's `float` arithmetic on extents is inexact. Below
/// it, no product here overflows.
constexpr int64_t kLargestNumber = 1 << 24;

/// The batch and the channels come before the spatial axes.
constexpr int64_t kLeadingAxes = 2;

enum class AutoPad : uint8_t { Explicit, Valid, Same };

/// What a node's attributes say of one spatial axis.
struct WindowAxis {
  /// The distance from the window's first element to its last, plus one.
  [[nodiscard]] int64_t reach() const { return (size - 1) * dilation + 1; }

  AutoPad autoPad;
  /// 0 if it is known only at run time.
  int64_t size;
  int64_t stride, dilation;
  int64_t padBefore, padAfter;
};

/// One output extent, by each of the two readings.
struct Readings {
  int64_t specified;
  int64_t inRuntime;
};

int64_t floorDivide(int64_t a, int64_t b) {
  return a / b - (a % b < 0 ? 1 : 0);
}
int64_t ceilDivide(int64_t a, int64_t b) { return -floorDivide(-a, b); }

/// A list attribute of `count` entries, none of which is below `least`. Each is
/// `least` if the attribute is missing.
absl::StatusOr<Ints> readList(Call &call, std::string_view name, int64_t count,
                              int64_t least) {
  Ints list = call.intsAttribute(name).value_or(Ints(count, least));
  if (std::ssize(list) != count)
    return malformed("its {} has {} entries, and needs {}", name, list.size(),
                     count);
  for (int64_t entry : list) {
    if (entry < least)
      return malformed("its {} has the entry {}", name, entry);
    if (entry > kLargestNumber)
      return unsupported(fmt::format("its {} is too large", name));
  }
  return list;
}

absl::StatusOr<AutoPad> readAutoPad(Call &call) {
  std::string name = call.stringAttribute("auto_pad").value_or("");
  if (name.empty() || name == "NOTSET")
    return AutoPad::Explicit;
  if (name == "VALID")
    return AutoPad::Valid;
  if (name == "SAME_UPPER" || name == "SAME_LOWER")
    return AutoPad::Same;
  return unsupported("its auto_pad is not known");
}

/// `weights` give the window's sizes where no attribute does.
absl::StatusOr<std::vector<WindowAxis>> readWindow(Call &call,
                                                   const Shape *weights) {
  int64_t count = call.rank(0) - kLeadingAxes;
  if (count < 1 || (weights && std::ssize(*weights) != call.rank(0)))
    return malformed("its input or its weights have the wrong rank");
  bool hasSizes = call.intsAttribute("kernel_shape").has_value();
  ONNX_LET(sizes, readList(call, "kernel_shape", count, 1));
  ONNX_LET(strides, readList(call, "strides", count, 1));
  ONNX_LET(dilations, readList(call, "dilations", count, 1));
  ONNX_LET(pads, readList(call, "pads", 2 * count, 0));
  ONNX_LET(autoPad, readAutoPad(call));
  if (autoPad != AutoPad::Explicit && pads != Ints(2 * count, 0))
    return unsupported("it has both pads and auto_pad");

  std::vector<WindowAxis> window;
  for (int64_t i = 0; i < count; ++i) {
    int64_t size = hasSizes ? sizes[i] : 0;
    if (!hasSizes && weights) {
      const Dim &extent = (*weights)[kLeadingAxes + i];
      if (extent.isKnown() && extent.factor <= kLargestNumber)
        size = extent.factor;
    }
    window.push_back(
        {autoPad, size, strides[i], dilations[i], pads[i], pads[count + i]});
  }
  return window;
}

using ExtentRule = absl::FunctionRef<Readings(int64_t extent,
                                              const WindowAxis &, size_t axis)>;

Shape windowedShape(Call &call, const Dim &channels,
                    std::span<const WindowAxis> window, ExtentRule rule) {
  Shape shape = {call.shape(0)[0], channels};
  for (size_t axis = 0; axis < window.size(); ++axis) {
    const Dim &extent = call.shape(0)[kLeadingAxes + axis];
    MaybeDim agreed;
    if (extent.isKnown() && extent.factor > 0 &&
        extent.factor <= kLargestNumber && window[axis].size > 0) {
      Readings readings = rule(extent.factor, window[axis], axis);
      if (readings.specified == readings.inRuntime)
        agreed = readings.specified;
      else
        call.dispute("the shape of its result");
    }
    shape.push_back(call.symbols.orFresh(agreed));
  }
  return shape;
}

/// How far the window can move. It is negative if the window does not fit.
int64_t travelOf(int64_t extent, const WindowAxis &axis) {
  return extent + axis.padBefore + axis.padAfter - axis.reach();
}

Readings convolvedExtent(int64_t extent, const WindowAxis &axis, size_t) {
  if (axis.autoPad == AutoPad::Same)
    return {ceilDivide(extent, axis.stride), ceilDivide(extent, axis.stride)};
  int64_t travel = travelOf(extent, axis);
  return {floorDivide(travel, axis.stride) + 1, travel / axis.stride + 1};
}

const Shape *shapeOrNull(const Value &value) {
  return value.shape ? &*value.shape : nullptr;
}

absl::Status convolution(Call &call) {
  call.ignore({"group"});
  bool isQuantized = call.node.is("QLinearConv");
  const Shape *weights = shapeOrNull(call.in(isQuantized ? 3 : 1));
  ONNX_LET(window, readWindow(call, weights));
  Dim channels = weights ? weights->front() : call.symbols.fresh();
  DataType type = isQuantized ? call.in(7).type : call.in(0).type;
  if (call.node.is("ConvInteger"))
    type = toDataType(ElementType::I32);
  call.result(type, windowedShape(call, channels, window, convolvedExtent));
  return absl::OkStatus();
}

absl::Status transposedConvolution(Call &call) {
  const Shape *weights = shapeOrNull(call.in(1));
  ONNX_LET(window, readWindow(call, weights));
  int64_t count = std::ssize(window);
  ONNX_LET(extras, readList(call, "output_padding", count, 0));
  int64_t groups = call.intAttribute("group").value_or(1);
  Dim channels = call.symbols.orFresh(weights ? productOf((*weights)[1], groups)
                                              : std::nullopt);

  if (std::optional<Ints> given = call.intsAttribute("output_shape")) {
    // ONNX Runtime also takes a list with the leading axes.
    if (std::ssize(*given) != count)
      return unsupported("its output_shape has more than the spatial axes");
    Shape shape = {call.shape(0)[0], channels};
    for (int64_t extent : *given)
      shape.push_back(call.symbols.orFresh(extent));
    call.result(call.in(0).type, shape);
    return absl::OkStatus();
  }

  auto rule = [&](int64_t extent, const WindowAxis &axis,
                  size_t i) -> Readings {
    int64_t unpadded = (extent - 1) * axis.stride + extras[i] + axis.reach();
    // To get there, ONNX Runtime only takes elements away.
    if (axis.autoPad == AutoPad::Same)
      return {extent * axis.stride, std::min(extent * axis.stride, unpadded)};
    int64_t padded = unpadded - axis.padBefore - axis.padAfter;
    return {padded, padded};
  };
  call.result(call.in(0).type, windowedShape(call, channels, window, rule));
  return absl::OkStatus();
}

/// Rounding up, but without a last window that would start in the padding.
int64_t windowsRoundedUp(int64_t extent, const WindowAxis &axis) {
  int64_t windows = ceilDivide(travelOf(extent, axis), axis.stride) + 1;
  bool startsInPadding = (windows - 1) * axis.stride >= extent + axis.padBefore;
  return startsInPadding ? windows - 1 : windows;
}

int64_t specifiedPoolExtent(int64_t extent, const WindowAxis &axis,
                            bool roundsUp, int64_t opset) {
  if (axis.autoPad == AutoPad::Same)
    return ceilDivide(extent, axis.stride);
  int64_t travel = travelOf(extent, axis);
  if (!roundsUp || axis.autoPad == AutoPad::Valid)
    return floorDivide(travel, axis.stride) + 1;
  return opset >= 22 ? windowsRoundedUp(extent, axis)
                     : ceilDivide(travel, axis.stride) + 1;
}

int64_t runtimePoolExtent(int64_t extent, WindowAxis axis, bool roundsUp) {
  if (axis.autoPad == AutoPad::Same) {
    // It pads as if the window were not dilated.
    int64_t lastStart = (ceilDivide(extent, axis.stride) - 1) * axis.stride;
    int64_t padding = lastStart + axis.size - extent;
    axis.padBefore = padding / 2;
    axis.padAfter = padding - axis.padBefore;
  }
  return roundsUp ? windowsRoundedUp(extent, axis)
                  : travelOf(extent, axis) / axis.stride + 1;
}

absl::Status pool(Call &call) {
  call.ignore({"count_include_pad", "p", "storage_order"});
  bool roundsUp = call.intAttribute("ceil_mode").value_or(0) != 0;
  ONNX_LET(window, readWindow(call, nullptr));
  auto rule = [&](int64_t extent, const WindowAxis &axis, size_t) -> Readings {
    return {specifiedPoolExtent(extent, axis, roundsUp, call.opset()),
            runtimePoolExtent(extent, axis, roundsUp)};
  };
  Shape shape = windowedShape(call, call.shape(0)[1], window, rule);
  call.result(call.in(0).type, shape);
  // The indices of a `MaxPool`.
  call.result(toDataType(ElementType::I64), shape);
  return absl::OkStatus();
}

absl::Status globalPool(Call &call) {
  call.ignore({"p"});
  if (call.rank(0) < kLeadingAxes)
    return malformed("its input has no axis for the channels");
  Shape shape = call.shape(0);
  std::fill(shape.begin() + kLeadingAxes, shape.end(), 1);
  call.result(call.in(0).type, shape);
  return absl::OkStatus();
}

} // namespace

void addWindowShapeRules(Rules &rules) {
  addShapeRule(rules, {"Conv"}, {2, 3, 1, convolution});
  addShapeRule(rules, {"ConvInteger"}, {2, 4, 1, convolution});
  addShapeRule(rules, {"QLinearConv"}, {8, 9, 1, convolution});
  rules["ConvInteger"].changesType = true;
  rules["QLinearConv"].changesType = true;
  addShapeRule(rules, {"ConvTranspose"}, {2, 3, 1, transposedConvolution});
  addShapeRule(rules, {"AveragePool", "LpPool", "MaxPool"}, {1, 1, 1, pool});
  addShapeRule(rules, {"GlobalAveragePool", "GlobalLpPool", "GlobalMaxPool"},
               {1, 1, 1, globalPool});
}

} // namespace pleat::onnx
