#include "passes/fold/DonorBlobs.h"

#include "dialect/Blobs.h"
#include "dialect/Types.h"
#include "passes/fold/Store.h"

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

} // namespace

Donors findDonorBlobs(ModuleOp module, const ConstantSubgraphs &found) {
  Donors donors;
  std::optional<BlobMentions> mentions;
  for (const ConstantSubgraphs::Origin &origin : found.origins) {
    auto resource =
        dyn_cast_if_present<DenseResourceElementsAttr>(origin.attribute);
    if (!resource || !isWritable(resource))
      continue;
    if (!mentions)
      mentions.emplace(module);
    DenseResourceElementsHandle handle = resource.getRawHandle();
    if (mentions->atMost(1, handle))
      donors[origin.node] = [handle] {
        return Blobs::of(handle.getDialect()->getContext()).take(handle);
      };
  }
  return donors;
}

} // namespace pleat
