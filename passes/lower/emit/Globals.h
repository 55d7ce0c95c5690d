// What lowered functions add to their module.
#ifndef PLEAT_PASSES_LOWER_EMIT_GLOBALS_H
#define PLEAT_PASSES_LOWER_EMIT_GLOBALS_H

#include "semantics/types/ElementTypes.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/BuiltinOps.h"

namespace pleat {

/// The type of an element in a register, and in memory. See Abi.h.
mlir::Type registerType(mlir::MLIRContext *context, ElementType type);
mlir::Type memoryType(mlir::MLIRContext *context, ElementType type);

class Globals {
public:
  explicit Globals(mlir::ModuleOp module) : symbols(module) {}

  /// A flat constant, made once for each `key`. A `resource` that holds the
  /// bytes already saves a copy.
  mlir::memref::GlobalOp
  constant(const void *key, ElementType type, const void *data, int64_t count,
           mlir::DenseResourceElementsAttr resource = nullptr);

  /// Declares a function of a library or of the run time, once.
  mlir::func::FuncOp declare(llvm::StringRef name, mlir::FunctionType type);

  /// Adds a symbol, under a name that starts with `prefix`.
  void add(mlir::Operation *symbol, llvm::StringRef prefix);

  /// Returns the status that stands for the site.
  int32_t addFaultSite(mlir::Attribute site);

  mlir::SymbolTable symbols;
  llvm::SmallVector<mlir::Attribute> faultSites;
  /// See `kCustomCallsAttr`.
  llvm::SmallVector<mlir::Attribute> customCalls;

private:
  llvm::DenseMap<const void *, mlir::memref::GlobalOp> constants;
  llvm::DenseMap<mlir::Attribute, int32_t> statuses;
  llvm::StringMap<int64_t> counts;
};

} // namespace pleat

#endif // PLEAT_PASSES_LOWER_EMIT_GLOBALS_H
