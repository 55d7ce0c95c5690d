// Evaluates one op, with no IR. Link `Pleat::Eval`, which needs no LLVM. Any
// thread may call these at any time.
#ifndef PLEAT_EVAL_H
#define PLEAT_EVAL_H

#include "pleat/Tensor.h"

#include <string_view>

namespace pleat {

/// Such as "0.1.0".
std::string_view version();

/// Each kind of fault has a status code of its own. Every other error is an
/// `InvalidArgument`, but for the `Cancelled` of Interrupt.h.
absl::StatusCode codeOf(FaultKind kind);
std::optional<FaultKind> faultOf(const absl::Status &status);

/// An `InvalidArgument` that says that an input may well be right, but is not
/// for Pleat to evaluate.
absl::Status unsupportedError(std::string_view reason);
bool isUnsupported(const absl::Status &status);

/// The op with this mnemonic, such as "floordiv".
std::optional<OpKind> findOp(std::string_view mnemonic);

/// An op ignores the modes that it does not have.
struct OpModes {
  /// By default a signed result is checked. An unsigned one and `shl` wrap.
  std::optional<Overflow> overflow;
  Rounding rounding = Rounding::HalfEven;
  /// The result type of `cast` and `bitcast`. If it is a float, it is also that
  /// of a `truediv` of integers, and of a `dequantize` with a small scale.
  std::optional<ElementType> to;
};

/// Allocates nothing, unless it fails.
absl::StatusOr<Scalar> evaluate(OpKind op, absl::Span<const Scalar> operands,
                                const OpModes &modes = {});

/// Broadcasts the operands. The result may be a splat.
absl::StatusOr<Tensor> evaluateTensors(OpKind op,
                                       absl::Span<const Tensor> operands,
                                       const OpModes &modes = {});

/// The type that mixed operands are converted to.
absl::StatusOr<ElementType> promoteTypes(ElementType a, ElementType b);

/// The type of an op's result, or why it does not take these operands.
absl::StatusOr<ElementType> inferType(OpKind op,
                                      absl::Span<const ElementType> operands,
                                      const OpModes &modes = {});

/// An extent may be `kDynamic`.
absl::StatusOr<Extents> broadcast(ExtentsRef a, ExtentsRef b);

} // namespace pleat

#endif // PLEAT_EVAL_H
