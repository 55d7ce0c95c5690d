// Prints the digits of large `dense` constants piece by piece.
//
// MLIR spells all of a constant's digits in memory, and then copies them, which
// takes four times the constant's size. So while the module is printed, each
// such constant is a resource that has only a name, and a stream puts the
// digits in that name's place. The text is the same as MLIR's.
#ifndef PLEAT_TOOLS_SUPPORT_LARGEHEXSTREAM_H
#define PLEAT_TOOLS_SUPPORT_LARGEHEXSTREAM_H

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/Operation.h"

namespace pleat {

class LargeHexStream final : public llvm::raw_ostream {
public:
  /// Takes the large constants out of `top`, which is then fit only for
  /// printing to this stream, with `flags`. The last is written on destruction.
  LargeHexStream(llvm::raw_ostream &out, mlir::Operation *top,
                 const mlir::OpPrintingFlags &flags);
  ~LargeHexStream() override;

  [[nodiscard]] bool isNeeded() const { return !constants.empty(); }

private:
  void write_impl(const char *data, size_t size) override;
  [[nodiscard]] uint64_t current_pos() const override { return position; }
  /// Leaves in `held` only what may be the start of a name.
  void writeHeld();
  void writeDigits(mlir::DenseElementsAttr constant);

  llvm::raw_ostream &out;
  /// What is printed before a constant's number.
  std::string opening;
  std::vector<mlir::DenseElementsAttr> constants;
  std::string held;
  uint64_t position = 0;
};

} // namespace pleat

#endif // PLEAT_TOOLS_SUPPORT_LARGEHEXSTREAM_H
