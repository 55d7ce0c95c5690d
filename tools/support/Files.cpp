#include "tools/support/Files.h"

#include "semantics/Errors.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Signals.h"

#include <fcntl.h>

namespace fs = llvm::sys::fs;

namespace pleat {
namespace {

absl::Status cannot(std::string_view verb, std::string_view path,
                    std::error_code error) {
  return invalid("cannot {} '{}': {}", verb, path, error.message());
}

/// The same for two paths to one file, whether or not it exists yet.
std::string resolved(llvm::StringRef path) {
  llvm::SmallString<128> real;
  if (!fs::real_path(path, real))
    return std::string(real);
  llvm::StringRef folder = llvm::sys::path::parent_path(path);
  if (fs::real_path(folder.empty() ? "." : folder, real))
    return path.str();
  llvm::sys::path::append(real, llvm::sys::path::filename(path));
  return std::string(real);
}

} // namespace

bool isStandardOutput(llvm::StringRef path) {
  return path == "-" || path == "/dev/stdout";
}

bool replaces(llvm::StringRef output, llvm::StringRef other) {
  bool isInPlace = isStandardOutput(output) ||
                   (fs::exists(output) && !fs::is_regular_file(output));
  return !isInPlace && other != "-" && resolved(output) == resolved(other);
}

absl::Status checkKeepsInput(llvm::StringRef output, llvm::StringRef input) {
  if (replaces(output, input))
    return invalid("'{}' is the input, and would be lost", output.str());
  return absl::OkStatus();
}

absl::StatusOr<std::unique_ptr<llvm::MemoryBuffer>>
readFile(llvm::StringRef path) {
  auto buffer = llvm::MemoryBuffer::getFileOrSTDIN(path);
  if (!buffer)
    return cannot("read", path, buffer.getError());
  return std::move(*buffer);
}

absl::StatusOr<std::unique_ptr<OutputFile>>
OutputFile::open(llvm::StringRef path) {
  std::unique_ptr<OutputFile> file(new OutputFile);
  file->path = path;
  fs::file_status status;
  bool exists = !fs::status(path, status);
  std::error_code error;
  // If standard output is a file, others may be writing to it too.
  if (isStandardOutput(path) || (exists && !fs::is_regular_file(status))) {
    file->output = std::make_unique<llvm::raw_fd_ostream>(
        isStandardOutput(path) ? "-" : path, error);
    if (error)
      return cannot("write", path, error);
    return file;
  }

  // Replacing a link's target keeps the link.
  llvm::SmallString<128> name;
  if (exists && !fs::real_path(path, name))
    file->path = std::string(name);
  name = llvm::sys::path::parent_path(file->path);
  llvm::sys::path::append(name, ".pleat-");
  int &descriptor = file->descriptor;
  do {
    file->temporary = std::string(name) +
                      std::to_string(llvm::sys::Process::GetRandomNumber());
    error = fs::openFileForWrite(file->temporary, descriptor, fs::CD_CreateNew);
  } while (error == std::errc::file_exists);
  if (error) {
    file->temporary.clear();
    return cannot("write", path, error);
  }
  llvm::sys::RemoveFileOnSignal(file->temporary);
  if (exists)
    std::ignore = fs::setPermissions(descriptor, status.permissions());
  file->output = std::make_unique<llvm::raw_fd_ostream>(descriptor, true);
  return file;
}

OutputFile::~OutputFile() {
  if (output) {
    // A stream that is destroyed with an error pending aborts.
    output->flush();
    output->clear_error();
  }
  if (!temporary.empty()) {
    std::ignore = fs::remove(temporary);
    llvm::sys::DontRemoveFileOnSignal(temporary);
  }
}

void OutputFile::reserve([[maybe_unused]] int64_t bytes) {
#ifdef FALLOC_FL_KEEP_SIZE
  // If there is no room, the writes will say so.
  if (descriptor >= 0)
    std::ignore = fallocate(descriptor, FALLOC_FL_KEEP_SIZE, 0, bytes);
#endif
}

absl::Status OutputFile::finish() {
  output->flush();
  return output->has_error() ? cannot("write", path, output->error())
                             : absl::OkStatus();
}

absl::Status OutputFile::commit() {
  PLEAT_TRY(finish());
  if (temporary.empty())
    return absl::OkStatus();
  if (std::error_code error = fs::rename(temporary, path))
    return cannot("write", path, error);
  llvm::sys::DontRemoveFileOnSignal(std::exchange(temporary, ""));
  return absl::OkStatus();
}

absl::Status commitAll(llvm::ArrayRef<std::unique_ptr<OutputFile>> files) {
  for (const auto &file : files)
    PLEAT_TRY(file->finish());
  for (const auto &file : files)
    PLEAT_TRY(file->commit());
  return absl::OkStatus();
}

} // namespace pleat
