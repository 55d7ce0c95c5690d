// Reading and writing the files of a tool. Needs no MLIR.
#ifndef PLEAT_TOOLS_SUPPORT_FILES_H
#define PLEAT_TOOLS_SUPPORT_FILES_H

#include <absl/status/statusor.h>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/raw_ostream.h"

namespace pleat {

/// "-" is standard input.
absl::StatusOr<std::unique_ptr<llvm::MemoryBuffer>>
readFile(llvm::StringRef path);

/// The open descriptor that an output names, as "-", /dev/stderr and /dev/fd/3
/// do. Others may be writing to it too, so it is written through.
std::optional<int> descriptorOf(llvm::StringRef path);

bool isStandardOutput(llvm::StringRef path);

/// Whether writing `output` would replace the file `other`, which need not
/// exist yet. A device or a pipe is never replaced.
bool replaces(llvm::StringRef output, llvm::StringRef other);

/// Fails if writing `output` would replace the tool's input.
absl::Status checkKeepsInput(llvm::StringRef output, llvm::StringRef input);

/// Output that appears whole or not at all. An open descriptor, a device or a
/// pipe is written in place.
class OutputFile {
public:
  static absl::StatusOr<std::unique_ptr<OutputFile>> open(llvm::StringRef path);
  OutputFile(const OutputFile &) = delete;
  OutputFile &operator=(const OutputFile &) = delete;
  ~OutputFile();

  llvm::raw_fd_ostream &stream() { return *output; }

  /// Where it lies until it is committed. Empty if it is written in place.
  [[nodiscard]] const std::string &temporaryPath() const { return temporary; }

  /// Sets room aside for so many bytes, which makes large writes faster.
  void reserve(int64_t bytes);

  /// Flushes, and reports any failure to write. The target is still untouched.
  absl::Status finish();
  /// Finishes, and replaces the target.
  absl::Status commit();

private:
  OutputFile() = default;
  absl::Status createTemporary();

  std::string path;
  std::string temporary;
  int descriptor = -1;
  std::unique_ptr<llvm::raw_fd_ostream> output;
};

/// Replaces no file until all are whole.
absl::Status commitAll(llvm::ArrayRef<std::unique_ptr<OutputFile>> files);

} // namespace pleat

#endif // PLEAT_TOOLS_SUPPORT_FILES_H
