// Folding and importing ONNX models.
#include "pleat/Onnx.h"

#include "python/src/Binding.h"

#include <mutex>

namespace pleat::python {
namespace {

using Bytes = std::optional<nb::bytes>;
using Write = std::function<void(nb::handle chunk)>;
/// Starts the file of this name, and gives the function that appends to it.
using Open = std::function<Write(nb::bytes path)>;

onnx::ModelSource sourceOf(const nb::bytes &path, const Bytes &model) {
  onnx::ModelSource source{std::string(viewOf(path))};
  if (model)
    source.bytes = viewOf(*model);
  return source;
}

onnx::Sink sinkFor(Write write) {
  return [write = std::move(write)](std::string_view chunk) {
    return callBack([&] {
      auto *data = const_cast<char *>(chunk.data());
      write(nb::steal(
          PyMemoryView_FromMemory(data, std::ssize(chunk), PyBUF_READ)));
      return absl::OkStatus();
    });
  };
}

/// Collects the warnings and remarks, which two threads may report.
class Messages {
public:
  onnx::Host host() {
    return {.report = [this](const std::string &line) {
      std::scoped_lock lock(mutex);
      lines.push_back(line);
    }};
  }

  void appendTo(nb::list &list) const {
    for (const std::string &line : lines)
      list.append(toBytes(line));
  }

private:
  std::mutex mutex;
  std::vector<std::string> lines;
};

absl::StatusOr<onnx::Summary> foldOnnx(const nb::bytes &path,
                                       const Bytes &model,
                                       const nb::bytes &output,
                                       const onnx::ModelOptions &options,
                                       const Open &open, nb::list reported) {
  Messages messages;
  onnx::Host host = messages.host();
  host.open = [&](const std::string &name,
                  int64_t) -> absl::StatusOr<onnx::Sink> {
    onnx::Sink sink;
    absl::Status status = callBack([&] {
      sink = sinkFor(open(toBytes(name)));
      return absl::OkStatus();
    });
    if (!status.ok())
      return status;
    return sink;
  };
  onnx::ModelSource source = sourceOf(path, model);
  std::string target(viewOf(output));
  auto summary =
      unlocked([&] { return onnx::foldModel(source, target, options, host); });
  messages.appendTo(reported);
  return summary;
}

absl::StatusOr<std::string> importOnnx(const nb::bytes &path,
                                       const Bytes &model,
                                       const onnx::ModelOptions &options,
                                       nb::list reported) {
  Messages messages;
  onnx::ModelSource source = sourceOf(path, model);
  auto text = unlocked(
      [&] { return onnx::importModel(source, options, messages.host()); });
  messages.appendTo(reported);
  return text;
}

/// An op's name comes from the model, and need not be UTF-8.
nb::dict toDict(const onnx::OpCounts &counts) {
  nb::dict dict;
  for (const auto &[op, count] : counts)
    dict[toBytes(op)] = count;
  return dict;
}

} // namespace

void bindOnnx(nb::module_ &module) {
  using namespace nb::literals;
  using onnx::ModelOptions, onnx::Summary;
  nb::class_<onnx::ShapeOptions>(module, "ShapeOptions")
      .def(nb::init<onnx::InputShapes, bool>());
  nb::class_<ModelOptions>(module, "ModelOptions")
      .def(nb::init<>())
      .def_rw("fold", &ModelOptions::fold)
      .def_rw("shapes", &ModelOptions::shapes)
      .def_rw("named_extents", &ModelOptions::namedExtents)
      .def_rw("outputs", &ModelOptions::outputs)
      .def_rw("freezes_initializers", &ModelOptions::freezesInitializers)
      .def_rw("strips_metadata", &ModelOptions::stripsMetadata)
      .def_rw("optimizes", &ModelOptions::optimizes)
      .def_rw("is_exact", &ModelOptions::isExact)
      .def("keeps_interface", &ModelOptions::keepsInterface);
  nb::class_<Summary>(module, "Summary")
      .def_prop_ro("ops_before",
                   [](const Summary &self) { return toDict(self.opsBefore); })
      .def_prop_ro("ops_after",
                   [](const Summary &self) { return toDict(self.opsAfter); })
      .def_ro("bytes_before", &Summary::bytesBefore)
      .def_ro("bytes_after", &Summary::bytesAfter)
      .def_ro("overridable_weights", &Summary::overridableWeights);
  module.def("fold_onnx", foldOnnx, "path"_a, "model"_a.none(), "output"_a,
             "options"_a, "open"_a, "reported"_a);
  module.def("import_onnx", importOnnx, "path"_a, "model"_a.none(), "options"_a,
             "reported"_a);
}

} // namespace pleat::python
