#include "tools/support/Files.h"

#include "semantics/Errors.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Signals.h"

#include <filesystem>

#include <fcntl.h>
#include <unistd.h>

namespace fs = llvm::sys::fs;

namespace pleat {
namespace {

absl::Status cannot(std::string_view verb, std::string_view path,
                    std::error_code error) {
  return invalid("cannot {} '{}': {}", verb, path, error.message());
}

std::string folderOf(llvm::StringRef path) {
  llvm::StringRef folder = llvm::sys::path::parent_path(path);
  return folder.empty() ? "." : folder.str();
}

/// /dev/fd, or on Linux any process's /proc/PID/fd.
bool isInDescriptorFolder(llvm::StringRef path) {
  llvm::SmallString<128> folder;
  if (fs::real_path(folderOf(path), folder))
    return false;
  return folder == "/dev/fd" ||
         (folder.starts_with("/proc/") && folder.ends_with("/fd"));
}

/// Where the links that `path` names lead, whether or not a file is there. It
/// stops at an open descriptor.
std::string followLinks(llvm::StringRef path) {
  constexpr int kMaxLinks = 40;
  std::filesystem::path target = path.str();
  for (int i = 0; i < kMaxLinks && !isInDescriptorFolder(target.native());
       ++i) {
    std::error_code error;
    std::filesystem::path next = std::filesystem::read_symlink(target, error);
    if (error)
      break;
    target = target.parent_path() / next;
  }
  return target;
}

/// The same for two paths to one file, whether or not it exists yet.
std::string resolved(llvm::StringRef path) {
  std::string target = followLinks(path);
  llvm::SmallString<128> real;
  if (fs::real_path(folderOf(target), real))
    return target;
  llvm::sys::path::append(real, llvm::sys::path::filename(target));
  return std::string(real);
}

/// Renaming a file over this one would succeed all the same. The superuser may
/// write to anything, so the permissions are looked at too.
bool isReadOnly(llvm::StringRef path, const fs::file_status &status) {
  return (status.permissions() & fs::all_write) == fs::no_perms ||
         !fs::can_write(path);
}

} // namespace

std::optional<int> descriptorOf(llvm::StringRef path) {
  if (path == "-")
    return STDOUT_FILENO;
  std::string target = followLinks(path);
  int descriptor = 0;
  if (!isInDescriptorFolder(target) ||
      llvm::sys::path::filename(target).getAsInteger(10, descriptor))
    return std::nullopt;
  // Another process's descriptor counts if this one has inherited it.
  std::string own = fmt::format("/dev/fd/{}", descriptor);
  if (fs::exists(target) && !fs::equivalent(target, own))
    return std::nullopt;
  return descriptor;
}

bool isStandardOutput(llvm::StringRef path) {
  return descriptorOf(path) == STDOUT_FILENO;
}

bool replaces(llvm::StringRef output, llvm::StringRef other) {
  bool isInPlace = descriptorOf(output) ||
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
  if (std::optional<int> descriptor = descriptorOf(path)) {
    // One that closes on exec was not inherited: it is the tool's own.
    int flags = fcntl(*descriptor, F_GETFD);
    if (flags < 0 || (flags & FD_CLOEXEC) != 0)
      return cannot("write", path,
                    std::make_error_code(std::errc::bad_file_descriptor));
    file->output = std::make_unique<llvm::raw_fd_ostream>(
        *descriptor, /*shouldClose=*/false);
    return file;
  }

  fs::file_status status;
  std::error_code error = fs::status(path, status);
  bool exists = !error;
  if (error && error != std::errc::no_such_file_or_directory)
    return cannot("write", path, error);
  if (exists && !fs::is_regular_file(status)) {
    file->output = std::make_unique<llvm::raw_fd_ostream>(path, error);
    if (error)
      return cannot("write", path, error);
    return file;
  }
  if (exists && isReadOnly(path, status))
    return invalid("cannot write '{}': it is read-only", path.str());

  // Replacing a link's target keeps the link.
  file->path = followLinks(path);
  PLEAT_TRY(file->createTemporary());
  if (exists)
    std::ignore = fs::setPermissions(file->descriptor, status.permissions());
  return file;
}

/// LLVM's `TempFile` would take a % in the folder's name for a random digit.
absl::Status OutputFile::createTemporary() {
  std::error_code error;
  do {
    temporary = fmt::format("{}/.pleat-{}", folderOf(path),
                            llvm::sys::Process::GetRandomNumber());
    error = fs::openFileForWrite(temporary, descriptor, fs::CD_CreateNew);
  } while (error == std::errc::file_exists);
  if (error) {
    temporary.clear();
    return cannot("write", path, error);
  }
  llvm::sys::RemoveFileOnSignal(temporary);
  output =
      std::make_unique<llvm::raw_fd_ostream>(descriptor, /*shouldClose=*/true);
  return absl::OkStatus();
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
