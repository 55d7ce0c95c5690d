// The resource blobs that Pleat made, which it may therefore release.
#ifndef PLEAT_DIALECT_BLOBS_H
#define PLEAT_DIALECT_BLOBS_H

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/DialectInterface.h"
#include "mlir/IR/DialectResourceBlobManager.h"

#include <mutex>

namespace pleat {

/// One per context, owned by the dialect.
class Blobs : public mlir::DialectInterface::Base<Blobs> {
public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(Blobs)

  explicit Blobs(mlir::Dialect *dialect) : Base(dialect) {}

  /// The dialect must be loaded.
  static Blobs &of(mlir::MLIRContext *context);

  /// Wraps `bytes` without copying them. `storage` keeps them alive.
  mlir::DenseResourceElementsAttr make(mlir::ShapedType type,
                                       llvm::ArrayRef<char> bytes,
                                       const std::shared_ptr<void> &storage);

  /// Treats a blob that only one module holds as if `make` had made it.
  void adopt(mlir::DenseResourceElementsHandle handle);

  /// What keeps the bytes of a blob alive, if `make` made it.
  std::shared_ptr<void> storageOf(mlir::DenseResourceElementsHandle handle);

  /// Moves a blob's bytes out of the context. The result owns them, and points
  /// to them. The blob must not be missing.
  std::shared_ptr<void> take(mlir::DenseResourceElementsHandle handle);

  /// Drops the context's hold on a blob's bytes.
  void release(mlir::DenseResourceElementsHandle handle);

  /// Hears that folding has read some constant's bytes, and frees their memory
  /// if they lie in `mappedFile`.
  void noteRead(llvm::StringRef bytes) const;

  /// A file that is mapped for reading, into which blobs may point. A tool sets
  /// it.
  llvm::StringRef mappedFile;

private:
  std::mutex mutex;
  /// The storage of each blob that was made or adopted, by its resource.
  llvm::DenseMap<const void *, std::weak_ptr<void>> made;
};

} // namespace pleat

#endif // PLEAT_DIALECT_BLOBS_H
