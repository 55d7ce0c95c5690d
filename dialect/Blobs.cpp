#include "dialect/Blobs.h"

#include "dialect/Types.h"
#include "eval/Memory.h"
#include "pleat/Dialect.h"

#include "llvm/Support/ThreadPool.h"

#include <thread>

using namespace mlir;

namespace pleat {

Blobs &Blobs::of(MLIRContext *context) {
  return *context->getLoadedDialect<PleatDialect>()
              ->getRegisteredInterface<Blobs>();
}

DenseResourceElementsAttr Blobs::make(ShapedType type, ArrayRef<char> bytes,
                                      const std::shared_ptr<void> &storage) {
  std::lock_guard lock(mutex);
  // The alignment is printed, so it must not depend on the address.
  size_t alignment = byteWidth(*elementTypeOf(type));
  auto attribute = DenseResourceElementsAttr::get(
      type, "folded_" + std::to_string(made.size()),
      AsmResourceBlob(
          bytes, alignment, [storage](void *, size_t, size_t) {},
          /*dataIsMutable=*/false));
  made[attribute.getRawHandle().getResource()] = storage;
  return attribute;
}

void Blobs::adopt(DenseResourceElementsHandle handle) {
  std::lock_guard lock(mutex);
  if (!handle.getBlob() || made.contains(handle.getResource()))
    return;
  auto blob = std::make_shared<AsmResourceBlob>(std::move(*handle.getBlob()));
  handle.getResource()->setBlob(AsmResourceBlob(
      blob->getData(), blob->getDataAlignment(),
      [blob](void *, size_t, size_t) {},
      /*dataIsMutable=*/false));
  made[handle.getResource()] = blob;
}

std::shared_ptr<void> Blobs::storageOf(DenseResourceElementsHandle handle) {
  std::lock_guard lock(mutex);
  return made.lookup(handle.getResource()).lock();
}

std::shared_ptr<void> Blobs::take(DenseResourceElementsHandle handle) {
  std::lock_guard lock(mutex);
  auto blob = std::make_shared<AsmResourceBlob>(std::move(*handle.getBlob()));
  handle.getResource()->setBlob(AsmResourceBlob());
  return {blob, const_cast<char *>(blob->getData().data())};
}

void Blobs::release(DenseResourceElementsHandle handle) {
  if (!handle.getBlob())
    return;
  // Returning a weight's pages to the system takes as long as folding it.
  constexpr size_t kSlowToFree = size_t{4} << 20;
  bool isSlow = handle.getBlob()->getData().size() >= kSlowToFree;
  std::shared_ptr<void> old = take(handle);
  if (isSlow && getContext()->isMultithreadingEnabled())
    getContext()->getThreadPool().async([old = std::move(old)]() mutable {
      // A thread that wakes often takes the core of the one that woke it.
      std::this_thread::yield();
      old.reset();
    });
}

void Blobs::noteRead(StringRef bytes) const {
  std::less_equal<> isInOrder;
  if (isInOrder(mappedFile.begin(), bytes.begin()) &&
      isInOrder(bytes.end(), mappedFile.end()))
    dropMappedPages(bytes);
}

} // namespace pleat
