#include "onnx/file/Model.h"

#include "onnx/file/Packing.h"
#include "onnx/file/Wire.h"

#include <absl/strings/numbers.h>
#include <fmt/ranges.h>

namespace fs = std::filesystem;

namespace pleat::onnx {
namespace {

using proto::TensorProto;

std::string numberAsRawData(uint64_t number) {
  return {reinterpret_cast<const char *>(&number), sizeof(number)};
}

std::span<const int64_t> dimsOf(const TensorProto &tensor) {
  return {tensor.dims().data(), static_cast<size_t>(tensor.dims_size())};
}

/// The field that holds a tensor's elements when it has no raw data.
struct TypedField {
  template <class T>
  static TypedField of(const google::protobuf::RepeatedField<T> &field) {
    return {{reinterpret_cast<const char *>(field.data()),
             field.size() * sizeof(T)},
            sizeof(T)};
  }

  static TypedField of(const TensorProto &tensor) {
    switch (tensor.data_type()) {
    case TensorProto::FLOAT:
    case TensorProto::COMPLEX64:
      return of(tensor.float_data());
    case TensorProto::DOUBLE:
    case TensorProto::COMPLEX128:
      return of(tensor.double_data());
    case TensorProto::INT64:
      return of(tensor.int64_data());
    case TensorProto::UINT32:
    case TensorProto::UINT64:
      return of(tensor.uint64_data());
    default:
      return of(tensor.int32_data());
    }
  }

  std::string_view bytes;
  int64_t entryWidth;
};

/// The bytes that the shape asks for, if the type's width is known.
std::optional<int64_t> expectedSize(const TensorProto &tensor) {
  std::optional<int64_t> count = countOf(dimsOf(tensor));
  if (!count || bitsOf(tensor.data_type()) == 0 || tensor.has_segment())
    return std::nullopt;
  return rawBytesOf(tensor.data_type(), *count);
}

bool leavesFolder(const fs::path &relative) {
  return relative.empty() || relative.has_root_path() ||
         *relative.lexically_normal().begin() == "..";
}

/// Finds the tensors in each kind of message, for `Model::forEachTensor`.
struct TensorWalk {
  template <class Message>
  void all(google::protobuf::RepeatedPtrField<Message> *messages,
           const std::string &owner) {
    for (Message &message : *messages)
      one(message, owner);
  }

  void one(TensorProto &tensor, const std::string &owner) {
    if (status.ok())
      status = visit(tensor, owner);
  }

  void one(proto::SparseTensorProto &sparse, const std::string &owner) {
    if (sparse.has_values())
      one(*sparse.mutable_values(), owner);
    if (sparse.has_indices())
      one(*sparse.mutable_indices(), owner);
  }

  void one(proto::AttributeProto &attribute, const std::string &owner) {
    if (attribute.has_t())
      one(*attribute.mutable_t(), owner);
    if (attribute.has_g())
      one(*attribute.mutable_g(), owner);
    if (attribute.has_sparse_tensor())
      one(*attribute.mutable_sparse_tensor(), owner);
    all(attribute.mutable_tensors(), owner);
    all(attribute.mutable_graphs(), owner);
    all(attribute.mutable_sparse_tensors(), owner);
  }

  void one(proto::NodeProto &node, const std::string &) {
    all(node.mutable_attribute(),
        node.output().empty() ? node.name() : node.output(0));
  }

  void one(proto::GraphProto &graph, const std::string &) {
    all(graph.mutable_initializer(), "");
    all(graph.mutable_sparse_initializer(), "");
    all(graph.mutable_node(), "");
  }

  void one(proto::TrainingInfoProto &training, const std::string &) {
    if (training.has_initialization())
      one(*training.mutable_initialization(), "");
    if (training.has_algorithm())
      one(*training.mutable_algorithm(), "");
  }

  void one(proto::FunctionProto &function, const std::string &) {
    all(function.mutable_node(), "");
    auto visitDefault = [&](std::string &bytes) {
      proto::AttributeProto fallback;
      if (!fallback.ParseFromString(bytes))
        return;
      one(fallback, function.name());
      fallback.SerializeToString(&bytes);
    };
    forEachUnknownField(*function.mutable_unknown_fields(),
                        kFunctionDefaultsField, visitDefault);
  }

  Model::TensorVisitor visit;
  absl::Status status;
};

} // namespace

std::vector<std::string_view>
unknownFields(const google::protobuf::UnknownFieldSet &fields, int number) {
  std::vector<std::string_view> found;
  for (int i = 0; i < fields.field_count(); ++i)
    if (const auto &field = fields.field(i);
        field.number() == number && field.type() == field.TYPE_LENGTH_DELIMITED)
      found.emplace_back(field.length_delimited());
  return found;
}

void forEachUnknownField(google::protobuf::UnknownFieldSet &fields, int number,
                         absl::FunctionRef<void(std::string &)> visit) {
  for (int i = 0; i < fields.field_count(); ++i)
    if (auto &field = *fields.mutable_field(i);
        field.number() == number && field.type() == field.TYPE_LENGTH_DELIMITED)
      visit(*field.mutable_length_delimited());
}

proto::AttributeProto &addAttribute(proto::NodeProto &node,
                                    std::string_view name,
                                    proto::AttributeProto::AttributeType type) {
  proto::AttributeProto &attribute = *node.add_attribute();
  attribute.set_name(std::string(name));
  attribute.set_type(type);
  return attribute;
}

TensorProto &addValueAttribute(proto::NodeProto &node) {
  return *addAttribute(node, "value", proto::AttributeProto::TENSOR)
              .mutable_t();
}

absl::Status Model::forEachTensor(TensorVisitor visit) {
  TensorWalk walk{visit};
  walk.one(*message->mutable_graph(), "");
  walk.all(message->mutable_functions(), "");
  walk.all(message->mutable_training_info(), "");
  return walk.status;
}

absl::Status Model::parse(const Bytes &file) {
  ONNX_LET(pieces, cutAtRawData(file.view, [](std::string_view) {
             return sizeof(uint64_t);
           }));
  std::string skeleton;
  for (const auto &[header, text, isRawData] : pieces) {
    skeleton += header;
    if (!isRawData) {
      skeleton += text;
      continue;
    }
    skeleton += numberAsRawData(payloads.size());
    payloads.push_back({file.part(text.data() - file.view.data(), text.size()),
                        std::ssize(text)});
  }
  file.evict();
  message = create<proto::ModelProto>();
  if (skeleton.size() > INT32_MAX || !message->ParseFromString(skeleton))
    return malformed("it is truncated or corrupt");
  if (!message->has_graph())
    return malformed("it has no graph");
  if (message->ir_version() < 1)
    return malformed("it has no IR version");
  // The imports follow the graph, so a file may have been cut between them.
  if (message->ir_version() >= 3 && message->opset_import().empty())
    return malformed("it imports no opset, and may be truncated");
  return absl::OkStatus();
}

absl::StatusOr<std::unique_ptr<Model>> Model::read(const ModelSource &source) {
  const std::string &path = source.path;
  ONNX_LET(file, source.bytes ? Bytes{*source.bytes} : Bytes::ofFile(path));
  auto model = std::make_unique<Model>();
  model->path = source.bytes ? "" : path;
  model->fileBytes = std::ssize(file.view);
  if (absl::Status status = model->parse(file); !status.ok())
    return malformed("'{}' is not an ONNX model: {}", path, textOf(status));

  ONNX_CHECK(
      model->forEachTensor([&](TensorProto &tensor, const std::string &owner) {
        absl::Status status = model->mapExternalData(tensor);
        if (status.ok())
          status = model->checkSize(tensor);
        if (status.ok())
          return status;
        return malformed("{}: tensor '{}' {}", path,
                         owner.empty() ? tensor.name() : owner, textOf(status));
      }));
  return model;
}

absl::StatusOr<Bytes> Model::mapDataFile(const std::string &location) {
  if (auto known = locations.find(location); known != locations.end())
    return known->second;
  auto refusal = [&](const std::string &reason) {
    return malformed("has its data in '{}', {}", location, reason);
  };
  if (path.empty())
    return refusal("which can be found only from the path of the model");
  if (leavesFolder(location) || location.find('\0') != std::string::npos)
    return refusal("which is outside the model's folder");

  std::error_code error;
  fs::path folder = fs::absolute(path, error).parent_path();
  fs::path real = fs::canonical(folder / location, error);
  if (error)
    return refusal("which cannot be read: " + error.message());
  auto liesIn = [&](const fs::path &other) {
    return !leavesFolder(real.lexically_relative(other));
  };
  // A download cache links both the model and its data to one other folder.
  if (!liesIn(fs::canonical(folder, error)) &&
      !liesIn(fs::canonical(path, error).parent_path()))
    return refusal("which links to outside the model's folder");
  if (!fs::is_regular_file(real, error))
    return refusal("which is not a file");

  if (!dataFiles.contains(real)) {
    absl::StatusOr<Bytes> file = Bytes::ofFile(real);
    if (!file.ok())
      return refusal("but " + textOf(file.status()));
    fileBytes += std::ssize(file->view);
    dataFiles[real] = *file;
  }
  return locations[location] = dataFiles[real];
}

absl::Status Model::mapExternalData(TensorProto &tensor) {
  if (tensor.data_location() != TensorProto::EXTERNAL)
    return absl::OkStatus();
  std::string location;
  uint64_t offset = 0;
  std::optional<uint64_t> length = expectedSize(tensor);
  for (const proto::StringStringEntryProto &entry : tensor.external_data()) {
    bool isValid = true;
    if (entry.key() == "location")
      location = entry.value();
    else if (entry.key() == "offset")
      isValid = absl::SimpleAtoi(entry.value(), &offset);
    else if (entry.key() == "length")
      isValid = absl::SimpleAtoi(entry.value(), &length.emplace());
    if (!isValid)
      return malformed("has external data with the {} '{}'", entry.key(),
                       entry.value());
  }
  if (location.empty())
    return malformed("has external data without a location");
  ONNX_LET(file, mapDataFile(location));
  uint64_t size = file.view.size();
  if (offset > size || length > size - offset)
    return malformed("needs {} bytes at offset {} of '{}', which has {}",
                     length.value_or(0), offset, location, size);
  Bytes bytes = file.part(offset, length.value_or(size - offset));
  setPayload(tensor, {bytes, std::ssize(bytes.view)});
  return absl::OkStatus();
}

absl::Status Model::checkSize(const TensorProto &tensor) const {
  std::optional<int64_t> count = countOf(dimsOf(tensor));
  if (!count)
    return malformed("has the impossible shape {}", dimsOf(tensor));
  if (tensor.data_type() <= 0)
    return malformed("has no element type");
  auto compare = [&](int64_t found, int64_t wanted, const char *unit) {
    return found == wanted
               ? absl::OkStatus()
               : malformed("has {} {} of data, but its shape {} needs {}",
                           found, unit, dimsOf(tensor), wanted);
  };
  if (tensor.data_type() == TensorProto::STRING)
    return compare(tensor.string_data_size(), *count, "strings");
  std::optional<int64_t> size = expectedSize(tensor);
  if (!size)
    return absl::OkStatus();
  if (const Payload *payload = findPayload(tensor))
    return compare(payload->size, *size, "bytes");
  // An entry holds half a complex number, an element, or a byte of small ones.
  auto [bytes, entryWidth] = TypedField::of(tensor);
  int64_t used =
      std::clamp<int64_t>(bitsOf(tensor.data_type()) / 8, 1, entryWidth);
  return compare(std::ssize(bytes) / entryWidth, *size / used, "entries");
}

const Payload &Model::payloadAt(std::string_view rawData) const {
  uint64_t number = 0;
  rawData.copy(reinterpret_cast<char *>(&number), sizeof(number));
  return payloads[number];
}

const Payload *Model::findPayload(const TensorProto &tensor) const {
  if (!tensor.has_raw_data())
    return nullptr;
  const Payload &payload = payloadAt(tensor.raw_data());
  bool isUnused = payload.size == 0 && !TypedField::of(tensor).bytes.empty();
  return isUnused ? nullptr : &payload;
}

void Model::setPayload(TensorProto &tensor, Payload payload) {
  tensor.set_raw_data(numberAsRawData(payloads.size()));
  payloads.push_back(std::move(payload));
}

void Model::setNewData(TensorProto &tensor, DataType type, const Ints &shape,
                       Payload payload) {
  tensor.set_data_type(type);
  tensor.mutable_dims()->Assign(shape.begin(), shape.end());
  payload.size = rawBytesOf(type, *countOf(shape));
  payload.isNew = true;
  setPayload(tensor, std::move(payload));
}

bool Model::canLoad(const TensorProto &source) {
  int rank = source.dims_size() + (isComplex(source.data_type()) ? 1 : 0);
  return heldTypeOf(source.data_type()) && !source.has_segment() &&
         rank <= kMaxRank;
}

std::optional<Tensor> Model::load(const TensorProto &source) const {
  if (!canLoad(source))
    return std::nullopt;
  ElementType type = *heldTypeOf(source.data_type());
  Ints shape(source.dims().begin(), source.dims().end());
  if (isComplex(source.data_type()))
    shape.push_back(2);
  Bytes bytes;
  auto [entries, entryWidth] = TypedField::of(source);
  int64_t width = sizeOf(type);
  if (const Payload *payload = findPayload(source)) {
    bytes = payload->bytes;
  } else if (entryWidth == width) {
    bytes.view = entries;
  } else {
    std::string narrow;
    for (size_t i = 0; i < entries.size(); i += entryWidth)
      narrow += entries.substr(i, width);
    bytes = Bytes::of(std::move(narrow));
  }

  if (isPacked(source.data_type()))
    bytes = unpack(bytes, source.data_type(), *countOf(shape));
  if (type == ElementType::Bool &&
      std::ranges::any_of(bytes.view, [](char c) { return c & ~1; })) {
    std::string truths(bytes.view);
    for (char &truth : truths)
      truth = static_cast<char>(truth != 0);
    bytes = Bytes::of(std::move(truths));
  }
  return Tensor{type, shape, std::to_address(bytes.view.begin()), bytes.owner};
}

} // namespace pleat::onnx
