// A model file: its protobuf, and its tensors' bytes, which are kept apart.
#ifndef PLEAT_ONNX_FILE_MODEL_H
#define PLEAT_ONNX_FILE_MODEL_H

#include "onnx/file/Bytes.h"
#include "onnx/file/DataTypes.h"
#include "pleat/Onnx.h"

#include <absl/container/flat_hash_map.h>
#include <absl/functional/function_ref.h>
#include <onnx/onnx_pb.h>

#include <filesystem>
#include <functional>
#include <map>

namespace pleat::onnx {

namespace proto = ::onnx;

/// The bytes of a tensor.
struct Payload {
  Bytes bytes;
  int64_t size = 0;
  /// It is a result of folding.
  bool isNew = false;
  /// If set, it makes the bytes when their turn comes to be written, so that a
  /// model's results are never all in memory.
  std::function<absl::StatusOr<Bytes>()> compute;
};

/// A parsed model, whose weights stay in the mapped files.
///
/// The raw bytes of a tensor are a numbered `Payload`. In `message`, the
/// `raw_data` of a tensor holds only that number, even if the tensor is
/// external. Writing the model puts the bytes back.
class Model {
public:
  /// Checks every tensor's data against its shape.
  static absl::StatusOr<std::unique_ptr<Model>> read(const ModelSource &source);

  /// A new message that lives as long as the model.
  template <class Message>
  Message *create() {
    return google::protobuf::Arena::CreateMessage<Message>(&arena);
  }

  /// Null if the tensor's elements are in a typed field.
  [[nodiscard]] const Payload *
  findPayload(const proto::TensorProto &tensor) const;
  [[nodiscard]] const Payload &payloadAt(std::string_view rawData) const;
  void setPayload(proto::TensorProto &tensor, Payload payload);
  /// Makes `tensor` one that the input did not have.
  void setNewData(proto::TensorProto &tensor, DataType type, const Ints &shape,
                  Payload payload);

  /// Whether Pleat can hold a tensor of this type and rank.
  static bool canLoad(const proto::TensorProto &tensor);
  /// Nothing unless it `canLoad`. The result has the `heldTypeOf` the tensor.
  [[nodiscard]] std::optional<Tensor>
  load(const proto::TensorProto &tensor) const;

  /// Visits them all, wherever they are nested, and stops at an error. `owner`
  /// is the node or function that holds the tensor, if one does.
  using TensorVisitor = absl::FunctionRef<absl::Status(
      proto::TensorProto &tensor, const std::string &owner)>;
  absl::Status forEachTensor(TensorVisitor visit);

  proto::ModelProto *message = nullptr;
  /// Empty if the model was given as bytes.
  std::filesystem::path path;
  /// The external files that it reads, by their real paths.
  std::map<std::filesystem::path, Bytes> dataFiles;
  /// The size of the model and of those files.
  int64_t fileBytes = 0;

private:
  absl::Status parse(const Bytes &file);
  absl::StatusOr<Bytes> mapDataFile(const std::string &location);
  absl::Status mapExternalData(proto::TensorProto &tensor);
  [[nodiscard]] absl::Status checkSize(const proto::TensorProto &tensor) const;

  google::protobuf::Arena arena;
  std::vector<Payload> payloads;
  /// The `dataFiles`, by the paths that tensors give for them.
  absl::flat_hash_map<std::string, Bytes> locations;
};

inline constexpr int64_t kIrVersionOfConstantInitializers = 4;

/// In an older model, every initializer has to be an input too. It is a
/// constant even so.
inline bool listsInitializersAsInputs(const proto::ModelProto &model) {
  return model.ir_version() < kIrVersionOfConstantInitializers;
}

/// Empties a field. Its messages stay alive in the arena, for the values that
/// point to them.
template <class Message>
std::vector<Message *>
takeAll(google::protobuf::RepeatedPtrField<Message> &field) {
  std::vector<Message *> messages(field.size());
  field.UnsafeArenaExtractSubrange(0, field.size(), messages.data());
  return messages;
}

template <class Message>
void removeIf(google::protobuf::RepeatedPtrField<Message> &field,
              const auto &isRemoved) {
  for (Message *message : takeAll(field))
    if (!isRemoved(*message))
      field.UnsafeArenaAddAllocated(message);
}

/// The contents of each unknown field of this number that has a length.
std::vector<std::string_view>
unknownFields(const google::protobuf::UnknownFieldSet &fields, int number);
/// Visits the same contents, and may change them.
void forEachUnknownField(google::protobuf::UnknownFieldSet &fields, int number,
                         absl::FunctionRef<void(std::string &)> visit);

/// Appends an attribute, whose value is still to be set.
proto::AttributeProto &addAttribute(proto::NodeProto &node,
                                    std::string_view name,
                                    proto::AttributeProto::AttributeType type);
/// Appends the `value` of a `Constant` or a `ConstantOfShape`, and returns its
/// empty tensor.
proto::TensorProto &addValueAttribute(proto::NodeProto &node);

} // namespace pleat::onnx

#endif // PLEAT_ONNX_FILE_MODEL_H
