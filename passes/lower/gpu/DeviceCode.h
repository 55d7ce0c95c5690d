// What lowering for a GPU yields beside the host's code, and how that code
// drives it. docs/gpu.md describes a kernel's own convention.
//
// The host's code is that of Abi.h, and gives every tensor host memory. The
// address of that memory also names the tensor's copy on the device. The run
// time tracks which of the two is current, and is told of each use:
//
//   i32  kLaunch(kernel, frame, record)   runs a kernel, and returns the status
//   void kUseOnHost(step, address, writes)   comes before the host's own access
//   void kForget(address)                 comes before the memory is freed
//
// The frame has 64-bit words: the number of elements to compute, the address
// and the element count of each buffer, and then the bits of each scalar.
#ifndef PLEAT_PASSES_LOWER_GPU_DEVICECODE_H
#define PLEAT_PASSES_LOWER_GPU_DEVICECODE_H

#include "passes/lower/Abi.h"
#include "passes/lower/gpu/Language.h"
#include "pleat/LowerOptions.h"

namespace pleat {

inline constexpr llvm::StringLiteral kLaunch = "pleat.launch";
inline constexpr llvm::StringLiteral kUseOnHost = "pleat.use_on_host";
inline constexpr llvm::StringLiteral kForget = "pleat.forget";

/// On the function that fills the frame for one kernel: that kernel's number.
/// Its arguments are the status, the frame's values and the fault record, with
/// a memref for each address.
inline constexpr llvm::StringLiteral kLauncherAttr = "pleat.launcher";

/// The words of one slot of a kernel's `faults`. Each op that can fault has
/// one.
struct FaultSlot {
  /// In its low half: the least `position - origin` at which the op faults.
  static constexpr int64_t kOffset = 0;
  static constexpr int64_t kOrigin = 1;
  static constexpr int64_t kStatus = 2;
  /// The first word of the fault record.
  static constexpr int64_t kValues = 3;

  /// The offset before a launch.
  static constexpr uint32_t kNoFault = UINT32_MAX;
  /// It stands for every greater offset too, since OpenCL promises no atomic
  /// operation on 64 bits.
  static constexpr uint32_t kFarAway = UINT32_MAX - 1;
};

/// Some ops of the program that run together, on one side.
struct ProgramStep {
  mlir::Location location;
  /// "mul, tanh"
  std::string ops;
  /// Why a kernel was left to the host, if one was.
  std::string hostReason;
};

/// Its parameters are the buffers, the scalars, `count`, and then `faults` if
/// it has any slots.
struct DeviceKernel {
  struct Buffer {
    std::string name;
    ElementType type;
    bool isOutput = false;
    /// It is a constant of the program, which may stay on the device.
    bool isConstant = false;
  };
  struct Scalar {
    std::string name;
    ElementType type;
  };

  std::string name;
  size_t step = 0;
  std::vector<Buffer> buffers;
  std::vector<Scalar> scalars;
  /// The slots are in program order.
  int64_t faultSlots = 0;
  int64_t wordsPerSlot = FaultSlot::kValues;
  bool needsF64 = false;
  /// The declarations of its tables, and its definition.
  std::string source;
};

struct DeviceCode {
  // What the lowering is told.

  Language language = Language::OpenCl;
  /// Starts the name of each kernel and table.
  std::string prefix;
  /// Without it, a kernel that needs `f64` is left to the host.
  bool hasF64 = true;

  // What it gives.

  std::vector<DeviceKernel> kernels;
  std::vector<ProgramStep> steps;
  /// The step of each call in `kCustomCallsAttr`.
  std::vector<size_t> customSteps;
  /// The first step that was left to the host for want of `f64`.
  std::optional<size_t> stepWithoutF64;

  /// All the kernels, after the definitions that they share.
  [[nodiscard]] std::string source() const;
};

/// `--pleat-to-linalg` for a device. The later stages are the CPU's.
mlir::LogicalResult lowerForDevice(mlir::ModuleOp module,
                                   const LowerOptions &host, DeviceCode &code);

} // namespace pleat

#endif // PLEAT_PASSES_LOWER_GPU_DEVICECODE_H
