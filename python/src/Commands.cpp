// The four programs, which the wheel installs as commands.
#include "pleat/OptMain.h"
#include "python/src/Binding.h"
#include "tools/programs/Programs.h"

namespace pleat::python {
namespace {

using Files = std::vector<std::pair<nb::bytes, nb::bytes>>;
/// Takes the fields of an `OnnxDraft`, and gives an error message or nothing.
using Verify = std::function<std::optional<std::string>(nb::bytes, nb::bytes,
                                                        Files, bool)>;

absl::Status verifyDraft(const Verify &verify, const OnnxDraft &draft) {
  return callBack([&] {
    Files files;
    for (const auto &[temporary, target] : draft.files)
      files.emplace_back(toBytes(temporary), toBytes(target));
    std::optional<std::string> error =
        verify(toBytes(draft.input), toBytes(draft.inputsFile), files,
               draft.keepsInterface);
    return error ? absl::InvalidArgumentError(*error) : absl::OkStatus();
  });
}

int runCommand(std::string_view name, const std::vector<nb::bytes> &words,
               const Verify &verify) {
  std::vector<std::string> texts = {std::string(name)};
  for (const nb::bytes &word : words)
    texts.emplace_back(viewOf(word));
  std::vector<char *> argv;
  argv.reserve(texts.size() + 1);
  for (std::string &text : texts)
    argv.push_back(text.data());
  argv.push_back(nullptr);
  int argc = static_cast<int>(texts.size());

  if (name == "pleat-opt")
    return optMain(argc, argv.data(), {.name = "pleat-opt"});
  if (name == "pleat-run")
    return runMain(argc, argv.data());
  if (name == "pleat-compile")
    return compileMain(argc, argv.data());
  return onnxMain(argc, argv.data(), onnx::importModel,
                  std::bind_front(verifyDraft, verify));
}

} // namespace

void bindCommands(nb::module_ &module) {
  module.def("run_command", runCommand);
}

} // namespace pleat::python
