#include "onnx/file/Bytes.h"

#include <absl/cleanup/cleanup.h>

#include <array>
#include <system_error>

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

namespace pleat::onnx {
namespace {

struct Unmap {
  void operator()(void *pages) const { munmap(pages, size); }

  size_t size;
};

} // namespace

absl::StatusOr<Bytes> Bytes::ofFile(const std::string &path) {
  auto failed = [&] {
    return malformed("cannot read '{}': {}", path,
                     std::generic_category().message(errno));
  };
  int file = path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY);
  if (file < 0)
    return failed();
  absl::Cleanup closer = [file] { close(file); };
  struct stat facts = {};
  if (fstat(file, &facts) != 0)
    return failed();

  if (size_t size = facts.st_size; S_ISREG(facts.st_mode) && size > 0) {
    void *start = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file, 0);
    if (start == MAP_FAILED)
      return failed();
    return Bytes{{static_cast<const char *>(start), size},
                 {start, Unmap{size}}};
  }

  std::string text;
  std::array<char, 1 << 16> block;
  while (ssize_t count = read(file, block.data(), block.size())) {
    if (count < 0)
      return failed();
    text.append(block.data(), count);
    if (text.size() > INT32_MAX)
      return malformed("cannot read '{}': a model is at most 2 GB", path);
  }
  return of(std::move(text));
}

Bytes Bytes::of(std::string text) {
  auto owner = std::make_shared<const std::string>(std::move(text));
  return {*owner, owner};
}

Bytes Bytes::of(const Tensor &tensor) {
  int64_t count = tensor.count();
  size_t stored = tensor.isSplat ? std::min<int64_t>(count, 1) : count;
  return {
      {static_cast<const char *>(tensor.data), stored * sizeOf(tensor.type)},
      tensor.owner};
}

void Bytes::evict() const {
  // Below this the system call costs more than the pages are worth.
  constexpr size_t kLeastEviction = size_t{64} << 10;
  if (!std::get_deleter<Unmap>(owner) || view.size() < kLeastEviction)
    return;
  size_t slack = reinterpret_cast<uintptr_t>(view.data()) % getpagesize();
  madvise(const_cast<char *>(view.data() - slack), view.size() + slack,
          MADV_DONTNEED);
}

} // namespace pleat::onnx
