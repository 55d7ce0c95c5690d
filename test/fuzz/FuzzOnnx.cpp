// A model is refused, or it folds to a file of the size that was announced.
#include "pleat/Onnx.h"
#include "test/fuzz/Fuzz.h"

#include <filesystem>
#include <fstream>

namespace pleat {
namespace {

/// A model may name the files beside it, so it gets a folder of its own.
struct Folder {
  Folder() { require(mkdtemp(path.data()) != nullptr); }
  ~Folder() { std::filesystem::remove_all(path); }

  std::string path = std::filesystem::temp_directory_path() / "pleat-XXXXXX";
};

} // namespace

void fuzz(std::string_view bytes) {
  static const Folder folder;
  std::string input = folder.path + "/in.onnx";
  std::ofstream(input, std::ios::binary) << bytes;

  int64_t missing = 0;
  onnx::Host host{[&](const std::string &, int64_t size) -> onnx::Sink {
                    missing += size;
                    return [&](std::string_view written) {
                      missing -= std::ssize(written);
                      return absl::OkStatus();
                    };
                  },
                  [](const std::string &) {},
                  [](std::string_view, int64_t, int64_t) {}};
  for (bool optimizes : {false, true}) {
    missing = 0;
    onnx::ModelOptions options{.stripsMetadata = optimizes,
                               .optimizes = optimizes};
    if (onnx::foldModel({input}, folder.path + "/out.onnx", options, host).ok())
      require(missing == 0);
  }
  onnx::importModel({input}, {}, host).IgnoreError();
}

} // namespace pleat
