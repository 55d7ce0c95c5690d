#include "onnx/file/Wire.h"

#include <google/protobuf/io/coded_stream.h>

#include <array>
#include <optional>

namespace pleat::onnx {
namespace {

/// The messages that can hold a tensor.
enum class Message : uint8_t {
  Other,
  Model,
  Training,
  Function,
  Graph,
  Node,
  Attribute,
  Sparse,
  Tensor,
  RawData,
};

struct Edge {
  Message parent;
  uint64_t field;
  Message child;
};

Message childOf(Message parent, uint64_t field) {
  using enum Message;
  static constexpr Edge kEdges[] = {
      {Tensor, 9, RawData},    {Node, 5, Attribute},
      {Graph, 1, Node},        {Graph, 5, Tensor},
      {Graph, 15, Sparse},     {Attribute, 5, Tensor},
      {Attribute, 6, Graph},   {Attribute, 10, Tensor},
      {Attribute, 11, Graph},  {Attribute, 22, Sparse},
      {Attribute, 23, Sparse}, {Sparse, 1, Tensor},
      {Sparse, 2, Tensor},     {Model, 7, Graph},
      {Model, 20, Training},   {Model, 25, Function},
      {Training, 1, Graph},    {Training, 2, Graph},
      {Function, 7, Node},     {Function, kFunctionDefaultsField, Attribute}};
  for (const Edge &edge : kEdges)
    if (edge.parent == parent && edge.field == field)
      return edge.child;
  return Other;
}

enum WireType : uint8_t { Varint, Fixed64, Sized, Group, GroupEnd, Fixed32 };

/// A field starts with a tag, which holds these two.
uint64_t wireTypeOf(uint64_t tag) { return tag % 8; }
uint64_t fieldNumberOf(uint64_t tag) { return tag / 8; }

/// Protobuf's own limit.
constexpr int kMaxDepth = 100;

constexpr size_t kMaxVarintBytes = 10;

std::optional<uint64_t> takeVarint(std::string_view &text) {
  google::protobuf::io::CodedInputStream input(
      reinterpret_cast<const uint8_t *>(text.data()),
      std::min(text.size(), kMaxVarintBytes));
  uint64_t value = 0;
  if (!input.ReadVarint64(&value))
    return std::nullopt;
  text.remove_prefix(input.CurrentPosition());
  return value;
}

void appendVarint(std::string &text, uint64_t value) {
  std::array<uint8_t, kMaxVarintBytes> bytes{};
  text.append(bytes.data(),
              google::protobuf::io::CodedOutputStream::WriteVarint64ToArray(
                  value, bytes.data()));
}

/// The size of the field's content, which `text` is then at.
std::optional<uint64_t> takeSize(std::string_view &text, uint64_t tag) {
  switch (wireTypeOf(tag)) {
  case Varint:
    return takeVarint(text) ? std::optional<uint64_t>(0) : std::nullopt;
  case Fixed64:
    return 8;
  case Sized:
    return takeVarint(text);
  case Group:
  case GroupEnd:
    return 0;
  case Fixed32:
    return 4;
  default:
    return std::nullopt;
  }
}

struct Cutter {
  /// Adds the pieces of a message, and returns its new size. A message without
  /// raw data adds none.
  absl::StatusOr<uint64_t> cut(std::string_view text, Message kind, int depth) {
    if (kind == Message::RawData) {
      pieces.push_back({"", text, /*isRawData=*/true});
      return newSize(text);
    }
    if (depth > kMaxDepth)
      return malformed("its graphs are nested too deeply");
    uint64_t total = text.size();
    size_t firstPiece = pieces.size();
    const char *unchanged = text.data();
    int openGroups = 0;
    while (!text.empty()) {
      const char *field = text.data();
      std::optional<uint64_t> tag = takeVarint(text);
      bool isField = tag && fieldNumberOf(*tag) != 0;
      std::optional<uint64_t> size =
          isField ? takeSize(text, *tag) : std::nullopt;
      if (!size || *size > text.size())
        return malformed("it is truncated or corrupt at byte {}",
                         field - whole.data());
      std::string_view content = text.substr(0, *size);
      text.remove_prefix(*size);
      uint64_t wireType = wireTypeOf(*tag);
      openGroups += (wireType == Group) - (wireType == GroupEnd);
      Message child = childOf(kind, fieldNumberOf(*tag));
      if (child == Message::Other || wireType != Sized || openGroups != 0)
        continue;

      size_t mark = pieces.size();
      pieces.push_back({"", {unchanged, field}});
      ONNX_LET(childSize, cut(content, child, depth + 1));
      bool hasRawData = pieces.size() > mark + 1;
      if (!hasRawData) {
        pieces.pop_back();
        continue;
      }
      // The child's size has changed, so its field needs a new header.
      std::string header;
      appendVarint(header, *tag);
      appendVarint(header, childSize);
      uint64_t oldFieldSize = text.data() - field;
      total += header.size() + childSize - oldFieldSize;
      pieces[mark + 1].header.insert(0, header);
      unchanged = text.data();
    }
    if (pieces.size() > firstPiece || depth == 0)
      pieces.push_back({"", {unchanged, std::to_address(text.end())}});
    return total;
  }

  std::string_view whole;
  absl::FunctionRef<uint64_t(std::string_view)> newSize;
  std::vector<Piece> pieces;
};

} // namespace

absl::StatusOr<std::vector<Piece>>
cutAtRawData(std::string_view model,
             absl::FunctionRef<uint64_t(std::string_view)> newSize) {
  Cutter cutter{model, newSize};
  ONNX_CHECK(cutter.cut(model, Message::Model, 0).status());
  return std::move(cutter.pieces);
}

} // namespace pleat::onnx
