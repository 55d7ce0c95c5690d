// Puts folded values into the IR, and frees the blobs that they replace.
#ifndef PLEAT_PASSES_FOLD_STORE_H
#define PLEAT_PASSES_FOLD_STORE_H

#include "dialect/Constants.h"
#include "pleat/FoldOptions.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/DialectResourceBlobManager.h"

namespace pleat {

/// How often a module's ops mention each blob.
class BlobMentions {
public:
  explicit BlobMentions(mlir::ModuleOp module);

  /// Never true of a nested module: its neighbours may be changing right now.
  [[nodiscard]] bool atMost(int limit,
                            mlir::DenseResourceElementsHandle handle) const {
    return !isNested && counts.lookup(handle.getResource()) <= limit;
  }

private:
  bool isNested;
  llvm::DenseMap<const void *, int> counts;
};

class ConstantStore {
public:
  explicit ConstantStore(const FoldOptions &options) : options(options) {}

  /// Replaces the uses of `result`. Call it in program order.
  void replace(mlir::OpResult result, const Constant &value);

  /// A `dense_resource` if the value is large enough.
  mlir::TypedAttr attributeFor(mlir::Type type, const Constant &value);

  /// Remembers the blob of a constant that is about to be erased.
  void noteBlobOf(mlir::Operation *op);

  /// Erases the dead ops, and remembers the blobs that they held.
  void eraseDeadOps(mlir::ModuleOp module);

  /// Frees those of them that the module no longer mentions.
  void releaseDeadBlobs(mlir::ModuleOp module);

private:
  const FoldOptions &options;
  /// By type and a hash of a sample, since most results differ early.
  llvm::DenseMap<std::pair<mlir::Type, uint64_t>,
                 llvm::SmallVector<mlir::DenseResourceElementsAttr, 1>>
      resources;
  llvm::DenseMap<std::pair<mlir::Block *, mlir::Attribute>, mlir::Value> placed;
  llvm::DenseMap<const void *, mlir::DenseResourceElementsHandle> orphans;
};

} // namespace pleat

#endif // PLEAT_PASSES_FOLD_STORE_H
