// Writes one kernel, in which each thread computes some elements of a shape.
#ifndef PLEAT_PASSES_LOWER_GPU_KERNELPRINTER_H
#define PLEAT_PASSES_LOWER_GPU_KERNELPRINTER_H

#include "passes/lower/emit/Context.h"
#include "passes/lower/gpu/DeviceCode.h"
#include "passes/lower/gpu/SourceTracer.h"

namespace pleat {

/// A view, a size or a stride belongs to the host's code. An index or an
/// element belongs to the kernel, and so to `source`. `import` turns the former
/// into the latter, by adding a parameter.
class KernelPrinter {
public:
  KernelPrinter(LoweringContext &cx, const DeviceCode &code, Indices sizes);

  Symbol import(const Symbol &value);
  Index import(const Index &value) { return Index::from(import(value.rep)); }

  /// Emits the index of the current element, over `sizes`.
  Indices index();

  /// Call this first, with all the views that the next two are given. It joins
  /// the axes that they all walk as one, which saves a division for each.
  void walk(llvm::ArrayRef<const View *> views);
  /// The current element of a view over `sizes`.
  Symbol load(const View &view);
  void store(const Symbol &element, const View &view);

  /// Any element of any view.
  Symbol loadAt(const View &view, const Indices &index);

  /// Begins the code of the next op, with a comment.
  void startOp(std::string_view name, mlir::Location location);
  /// Reports a fault of the current op. Of several, the first check counts.
  void check(Condition fails, FaultKind kind, ShapeChecker::Message message);

  /// Gives the kernel, and the host's values for its buffers and scalars.
  struct Printed {
    DeviceKernel kernel;
    std::vector<std::shared_ptr<Buffer>> buffers;
    Symbols scalars;
  };
  Printed finish();

  SourceTracer source;
  const Indices sizes;

private:
  /// Its arithmetic wraps in C without a cast.
  using Position = Num<Traced, uint64_t>;
  using Positions = llvm::SmallVector<Position>;

  struct BufferParameter {
    std::shared_ptr<Buffer> buffer;
    Symbol name;
    bool isOutput = false;
  };
  struct ScalarParameter {
    Symbol onHost;
    Symbol inKernel;
  };

  Position importAsPosition(const Index &value);
  Positions split(const Indices &extents);
  Position currentPositionIn(const View &view);
  Symbol nameOf(const View &view, bool isOutput);
  Symbol loadFrom(const View &view, const Position &position);
  [[nodiscard]] std::string signatureOf(const DeviceKernel &kernel) const;

  LoweringContext &cx;
  Language language;
  DeviceKernel kernel;
  Symbol position;
  std::vector<BufferParameter> buffers;
  std::vector<ScalarParameter> scalars;

  /// For each run of joined axes: its last axis, and the index along it.
  Shape walkedAxes;
  Positions walkedIndex;

  mlir::Location opLocation;
  /// Whether an earlier check of the current op has failed. Nothing before its
  /// first check.
  std::optional<Condition> opHasFaulted;
};

/// The function through which a kernel's threads agree on the first fault.
std::string faultHelperOf(Language language);

} // namespace pleat

#endif // PLEAT_PASSES_LOWER_GPU_KERNELPRINTER_H
