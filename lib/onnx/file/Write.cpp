#include "onnx/file/Write.h"

#include "onnx/file/Model.h"
#include "onnx/file/Wire.h"
#include "pleat/Interrupt.h"

#include <atomic>
#include <future>

namespace fs = std::filesystem;

namespace pleat::onnx {
namespace {

using proto::TensorProto;

/// Protobuf reads no larger message.
constexpr int64_t kMaxModelBytes = INT32_MAX;
/// Runtimes read shapes and axes only from tensors that are inline.
constexpr int64_t kLeastExternalBytes = 1024;

/// A file, as the payloads that make it up.
struct Layout {
  void add(Payload payload) {
    size += payload.size;
    parts.push_back(std::move(payload));
  }

  void add(const Bytes &bytes) {
    if (!bytes.view.empty())
      add({bytes, std::ssize(bytes.view)});
  }

  std::vector<Payload> parts;
  int64_t size = 0;
};

absl::Status tooLarge() {
  return malformed("the folded model is past protobuf's limit of 2 GB");
}

absl::StatusOr<Layout> layOutModel(const Model &model) {
  Layout layout;
  if (model.message->ByteSizeLong() > kMaxModelBytes)
    return tooLarge();
  Bytes skeleton = Bytes::of(model.message->SerializeAsString());
  ONNX_LET(pieces, cutAtRawData(skeleton.view, [&](std::string_view rawData) {
             return model.payloadAt(rawData).size;
           }));
  for (const auto &[header, text, isRawData] : pieces) {
    layout.add(Bytes::of(header));
    if (isRawData)
      layout.add(model.payloadAt(text));
    else
      layout.add(Bytes{text, skeleton.owner});
  }
  return layout;
}

/// Moves out the tensors that were external, the large ones that folding made,
/// and, if `moveAll`, the other large ones too.
Layout layOutData(Model &model, const std::string &location, bool moveAll) {
  Layout layout;
  std::ignore = model.forEachTensor([&](TensorProto &tensor, const auto &) {
    const Payload *payload = model.findPayload(tensor);
    if (!payload)
      return absl::OkStatus();
    bool wasExternal = tensor.data_location() == TensorProto::EXTERNAL;
    bool becomesExternal =
        payload->size >= kLeastExternalBytes && (payload->isNew || moveAll);
    if (!wasExternal && !becomesExternal)
      return absl::OkStatus();
    // A runtime can map a tensor that starts on a page, of any system's size.
    int64_t alignment = payload->size >= 1 << 20 ? 1 << 16 : 16;
    int64_t padding = -layout.size & (alignment - 1);
    layout.add(Bytes::of(std::string(padding, '\0')));

    tensor.clear_external_data();
    for (const auto &[key, value] :
         {std::pair{"location", location},
          {"offset", std::to_string(layout.size)},
          {"length", std::to_string(payload->size)}}) {
      proto::StringStringEntryProto &entry = *tensor.add_external_data();
      entry.set_key(key);
      entry.set_value(value);
    }
    tensor.set_data_location(TensorProto::EXTERNAL);
    layout.add(*payload);
    tensor.clear_raw_data();
    return absl::OkStatus();
  });
  return layout;
}

bool readsDataFrom(const Model &model, const fs::path &path) {
  std::error_code error;
  return model.dataFiles.contains(fs::canonical(path, error));
}

/// Two files cannot be replaced in one step. So the data goes to a new name,
/// unless it only replaces the data of an earlier output.
fs::path chooseDataPath(const Model &model, const std::string &output) {
  std::error_code error;
  fs::path path = output + ".data";
  if (fs::exists(output, error) &&
      fs::is_regular_file(fs::symlink_status(path, error)) &&
      !readsDataFrom(model, path) && !fs::equivalent(path, model.path, error) &&
      !fs::equivalent(output, model.path, error))
    return path;
  for (int i = 1; fs::exists(fs::symlink_status(path, error)); ++i)
    path = fmt::format("{}.{}.data", output, i);
  return path;
}

class Writer {
public:
  Writer(const Host &host, int64_t total) : host(host), total(total) {}

  /// Computes the next pending payload while it writes those before it.
  absl::Status write(const std::string &path, const Layout &layout) {
    ONNX_LET(sink, host.open(path, layout.size));
    auto upcoming = layout.parts.begin();
    auto computeNext = [&]() -> std::future<absl::StatusOr<Bytes>> {
      upcoming = std::find_if(upcoming, layout.parts.end(),
                              [](const Payload &part) { return part.compute; });
      if (upcoming == layout.parts.end())
        return {};
      const Payload &part = *upcoming++;
      return std::async(
          std::launch::async | std::launch::deferred, [this, &part] {
            InterruptScope scope([this] { return isStopped.load(); });
            return part.compute();
          });
    };
    auto next = computeNext();
    for (const Payload &part : layout.parts) {
      ONNX_LET(bytes, part.compute ? await(next) : part.bytes);
      if (part.compute)
        next = computeNext();
      ONNX_CHECK(pour(bytes, sink));
    }
    return absl::OkStatus();
  }

private:
  /// Passes an interrupt on to the thread that computes.
  absl::StatusOr<Bytes> await(std::future<absl::StatusOr<Bytes>> &bytes) {
    constexpr std::chrono::milliseconds kTimeBetweenPolls{20};
    while (bytes.wait_for(kTimeBetweenPolls) == std::future_status::timeout)
      isStopped = isInterrupted();
    return bytes.get();
  }

  absl::Status pour(const Bytes &bytes, const Sink &sink) {
    constexpr size_t kChunk = size_t{16} << 20;
    for (size_t offset = 0; offset < bytes.view.size(); offset += kChunk) {
      isStopped = isInterrupted();
      ONNX_CHECK(checkInterrupt());
      Bytes chunk = bytes.part(offset, kChunk);
      ONNX_CHECK(sink(chunk.view));
      chunk.evict();
      done += std::ssize(chunk.view);
      host.progress("writing", done, total);
    }
    return absl::OkStatus();
  }

  const Host &host;
  std::atomic<bool> isStopped = false;
  int64_t total;
  int64_t done = 0;
};

} // namespace

absl::Status writeModel(Model &model, const std::string &path, const Host &host,
                        Summary &summary) {
  if (readsDataFrom(model, path))
    return malformed("cannot write '{}': it holds the input's data", path);
  ONNX_LET(layout, layOutModel(model));
  Layout data;
  bool isTooLarge = layout.size > kMaxModelBytes;
  if (isTooLarge || !model.dataFiles.empty()) {
    fs::path dataPath = chooseDataPath(model, path);
    data = layOutData(model, dataPath.filename(), isTooLarge);
    ONNX_LET(rest, layOutModel(model));
    layout = std::move(rest);
    if (layout.size > kMaxModelBytes)
      return tooLarge();
    if (!data.parts.empty())
      summary.dataFile = dataPath;
  }

  summary.bytesAfter = layout.size + data.size;
  Writer writer(host, summary.bytesAfter);
  if (!data.parts.empty()) {
    std::error_code error;
    if (path == "-" || fs::is_other(path, error) ||
        fs::is_directory(path, error))
      return malformed("cannot write '{}': a model with external data needs "
                       "an ordinary file",
                       path);
    ONNX_CHECK(writer.write(summary.dataFile, data));
  }
  return writer.write(path, layout);
}

} // namespace pleat::onnx
