#include "passes/fold/SpareBlobs.h"

#include "dialect/Blobs.h"
#include "dialect/Types.h"
#include "passes/support/DeadOps.h"

using namespace mlir;

namespace pleat {
namespace {

bool isWritable(DenseResourceElementsAttr resource) {
  AsmResourceBlob *blob = resource.getRawHandle().getBlob();
  return blob->isMutable() && blob->getDeleter() &&
         llvm::isAddrAligned(
             llvm::Align(byteWidth(*elementTypeOf(resource.getType()))),
             blob->getData().data());
}

/// For each blob, how many ops mention it.
DenseMap<const void *, int> countMentions(ModuleOp module) {
  DenseMap<const void *, int> mentions;
  module.walk([&](Operation *op) {
    for (Attribute attributes : attributesOf(op))
      attributes.walk([&](DenseResourceElementsAttr resource) {
        ++mentions[resource.getRawHandle().getResource()];
      });
  });
  return mentions;
}

} // namespace

Donors findSpareBlobs(ModuleOp module, const ConstantSubgraphs &found) {
  // The other modules under a common parent may be changing right now.
  if (module->getParentOp())
    return {};
  Donors spare;
  DenseMap<const void *, int> mentions;
  for (const ConstantSubgraphs::Origin &origin : found.origins) {
    auto resource =
        dyn_cast_if_present<DenseResourceElementsAttr>(origin.attribute);
    if (!resource || !isWritable(resource))
      continue;
    if (mentions.empty())
      mentions = countMentions(module);
    DenseResourceElementsHandle handle = resource.getRawHandle();
    if (mentions.lookup(handle.getResource()) == 1)
      spare[origin.node] = [handle] {
        return Blobs::of(handle.getDialect()->getContext()).take(handle);
      };
  }
  return spare;
}

} // namespace pleat
