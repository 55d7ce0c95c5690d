// Ties `pleat.custom` to the kernels of its context.
#ifndef PLEAT_DIALECT_CUSTOM_H
#define PLEAT_DIALECT_CUSTOM_H

#include "dialect/Constants.h"
#include "dialect/SmallValues.h"
#include "eval/partial/CustomCall.h"

namespace pleat {

/// One per context, owned by the dialect.
struct CustomKernels : mlir::DialectInterface::Base<CustomKernels> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(CustomKernels)

  explicit CustomKernels(mlir::Dialect *dialect) : Base(dialect) {}

  /// The dialect must be loaded.
  static KernelRegistry &of(mlir::MLIRContext *context);

  KernelRegistry registry;
};

/// The types must be supported ones.
TensorSpec specOf(mlir::Type type);
Specs specsOf(mlir::TypeRange types);
mlir::Type typeFor(mlir::MLIRContext *context, const TensorSpec &spec);

mlir::FunctionType typeOf(CustomOp op);

/// Null if there are no attributes.
absl::StatusOr<mlir::DictionaryAttr> toDictionary(mlir::MLIRContext *context,
                                                  const Attributes &attributes);

/// A query of what is known of these inputs, with no outputs.
ShapeQuery queryFor(mlir::ValueRange inputs, const Attributes &attributes,
                    SmallValues &known);

/// The outputs of a verified op. An error is a fault that it is sure to have.
absl::StatusOr<Specs> inferOutputs(CustomOp op, SmallValues &known);

/// The call that a verified op makes.
absl::StatusOr<CustomCall> callOf(CustomOp op);

/// Chooses the kernel for a verified op with this name, config and type, and
/// runs its `create`. The result may outlive the context.
absl::StatusOr<std::unique_ptr<KernelInstance>>
instantiate(llvm::StringRef name, mlir::DictionaryAttr config,
            mlir::FunctionType type, DeviceKind device);

} // namespace pleat

#endif // PLEAT_DIALECT_CUSTOM_H
