#include "passes/lower/gpu/DeviceTarget.h"

#include "passes/lower/emit/Elements.h"
#include "passes/lower/gpu/Launcher.h"
#include "semantics/formulas/Indexing.h"

#include <fmt/ranges.h>

using namespace mlir;

namespace pleat {
namespace {

/// OpenCL promises 1,024 bytes of parameters, and each takes at most 8.
constexpr size_t kMaxParameters = 128;

bool isHostList(const View &view) {
  return view.buffer && view.buffer->isHostList;
}

/// Whether the outputs are lists such as shapes, made only of what the host
/// has anyway. It then marks them as the host's too.
bool claimAsHostLists(ArrayRef<View> inputs, ArrayRef<View> outputs) {
  auto isOnHost = [](const View &view) {
    return view.uniform || isHostList(view) || view.buffer->isConstant();
  };
  if (outputs.empty() || !llvm::all_of(inputs, isOnHost) ||
      !std::ranges::all_of(outputs, &View::mayBeList))
    return false;
  for (const View &output : outputs)
    output.buffer->isHostList = true;
  return true;
}

/// The same, but only for work on a list that is the host's already.
bool continuesHostList(ArrayRef<View> inputs, ArrayRef<View> outputs) {
  return llvm::any_of(inputs, isHostList) && claimAsHostLists(inputs, outputs);
}

Index countFor(const DeviceKernel &kernel, const Indices &sizes) {
  if (std::ranges::any_of(kernel.buffers, &DeviceKernel::Buffer::isOutput))
    return productOf(sizes);
  // A kernel that only looks for faults has no memory to bound its shape.
  Count count = countOf(sizes);
  return select(count.overflowed, kMaxElements, count.value);
}

Symbol printStep(KernelPrinter &printer, const Kernel::Step &step,
                 const Symbols &operands) {
  printer.startOp(step.name(), step.location);
  if (const auto *lookup = std::get_if<Kernel::Lookup>(&step.action))
    return printer.loadAt(lookup->table,
                          {lookupIndex(printer.source, operands.front())});

  const auto &op = std::get<TypedOp>(step.action);
  TracedMachine machine(printer.source, RarePaths::Take);
  machine.possibleFaults = step.possibleFaults;
  Symbol result = trace(machine, op, operands);
  for (const auto &fault : machine.faults)
    printer.check(fault.holds, fault.kind, [&](Holes &holes) {
      return describeFault(holes, fault.kind, op, operands, printer.index());
    });
  return result;
}

/// The element of `gather.taken` at `index`.
Symbol printGather(KernelPrinter &printer, const Gather &gather,
                   const Indices &index) {
  // The result's axes are the source's first ones, those of the indices, and
  // the rest of the source's. The indices of a `gather_nd` have the first ones
  // too.
  const auto *first = index.begin() + (gather.hasVectors ? 0 : gather.axis);
  const auto *rest =
      first + gather.indices.rank() - (gather.hasVectors ? 1 : 0);
  int64_t depth =
      gather.hasVectors ? *literalOf(gather.indices.sizes.back()) : 1;

  Indices inSource(index.begin(), index.begin() + gather.axis);
  Condition isInRange = true;
  for (int64_t entry = 0; entry < depth; ++entry) {
    Indices inIndices(first, rest);
    if (gather.hasVectors)
      inIndices.push_back(entry);
    Symbol given = printer.loadAt(gather.indices, inIndices);
    int64_t axis = gather.axis + entry;
    Index extent = printer.import(gather.source.sizes[axis]);
    auto found =
        formula::gatherPosition(toIndex(printer.source, given), extent);
    inSource.push_back(found.position);
    if (!gather.checksIndices)
      continue;
    isInRange = isInRange & found.inRange;
    printer.check(
        !found.inRange, FaultKind::IndexOutOfRange, [&](Holes &holes) {
          return describeBadIndex(holes, given, axis, extent,
                                  gather.hasVectors ? inIndices : index);
        });
  }
  inSource.insert(inSource.end(), rest, index.end());
  // An empty source has no element to stand in for a missing one.
  return printer.source.branch(
      isInRange.rep, [&] { return printer.loadAt(gather.source, inSource); },
      Symbol::of({gather.taken.type, 0}));
}

} // namespace

std::optional<size_t> stepAt(Location location) {
  auto mark = dyn_cast<OpaqueLoc>(location);
  if (!mark || mark.getUnderlyingTypeID() != TypeID::get<ProgramStep>())
    return std::nullopt;
  return mark.getUnderlyingLocation();
}

Location DeviceTarget::addStep(Location location, std::string ops) {
  if (std::optional<size_t> earlier = stepAt(location))
    location = code.steps[*earlier].location;
  code.steps.push_back({location, std::move(ops)});
  return OpaqueLoc::get(code.steps.size() - 1, TypeID::get<ProgramStep>(),
                        location);
}

Location DeviceTarget::locationFor(Operation *op) {
  std::string name = op->getName().getStringRef().str();
  if (auto custom = dyn_cast<CustomOp>(op))
    name = fmt::format("custom \"{}\"", custom.getKernel().str());
  else if (isa_and_present<PleatDialect>(op->getDialect()))
    name = op->getName().stripDialect().str();
  return addStep(op->getLoc(), std::move(name));
}

ProgramStep &DeviceTarget::currentStep(LoweringContext &cx) {
  return code.steps[*stepAt(cx.emit.getLoc())];
}

bool DeviceTarget::launch(LoweringContext &cx, KernelPrinter &printer) {
  KernelPrinter::Printed printed = printer.finish();
  DeviceKernel &kernel = printed.kernel;
  kernel.step = *stepAt(cx.emit.getLoc());
  std::string &reason = currentStep(cx).hostReason;
  if (printer.source.callsLibrary) {
    reason = "it needs an f64 function of SLEEF's";
  } else if (kernel.buffers.size() + kernel.scalars.size() + 2 >
             kMaxParameters) {
    reason = fmt::format("its kernel would have more than {} parameters",
                         kMaxParameters);
  } else if (kernel.needsF64 && !code.hasF64) {
    reason = "the device has no f64";
    code.stepWithoutF64 = code.stepWithoutF64.value_or(kernel.step);
  }
  if (!reason.empty())
    return false;
  emitLaunch(cx, std::ssize(code.kernels), countFor(kernel, printer.sizes),
             printed);
  code.kernels.push_back(std::move(kernel));
  return true;
}

bool DeviceTarget::launchElementwise(LoweringContext &cx,
                                     const Kernel &kernel) {
  if (continuesHostList(kernel.inputs, kernel.outputs))
    return false;
  if (literalOf(productOf(kernel.sizes)) == 0)
    return true;
  KernelPrinter printer(cx, code, kernel.sizes);
  SmallVector<const View *> views(llvm::make_pointer_range(kernel.inputs));
  llvm::append_range(views, llvm::make_pointer_range(kernel.outputs));
  printer.walk(views);

  Symbols elements;
  for (const View &input : kernel.inputs)
    elements.push_back(printer.load(input));
  for (const Kernel::Step &step : kernel.steps) {
    Symbols operands;
    for (Kernel::ElementId operand : step.operands)
      operands.push_back(elements[operand]);
    elements.push_back(printStep(printer, step, operands));
  }
  for (auto [result, output] : llvm::zip_equal(kernel.results, kernel.outputs))
    printer.store(elements[result], output);
  return launch(cx, printer);
}

void DeviceTarget::emitKernel(LoweringContext &cx, const Kernel &kernel) {
  // An op on rows or a product is alone in its kernel, and has its step.
  if (!kernel.isElementwise()) {
    currentStep(cx).hostReason = "it has no GPU kernel";
    return host.emitKernel(cx, kernel);
  }
  llvm::SetVector<StringRef> names;
  for (const Kernel::Step &step : kernel.steps)
    names.insert(step.name());
  Location before = cx.emit.getLoc();
  cx.emit.setLoc(
      addStep(kernel.steps.front().location, llvm::join(names, ", ")));
  if (!launchElementwise(cx, kernel)) {
    // The search for a fault reads the inputs under each op's own location.
    Kernel marked = kernel;
    size_t number = *stepAt(cx.emit.getLoc());
    for (Kernel::Step &step : marked.steps)
      step.location =
          OpaqueLoc::get(number, TypeID::get<ProgramStep>(), step.location);
    host.emitKernel(cx, marked);
  }
  cx.emit.setLoc(before);
}

bool DeviceTarget::emitCopy(LoweringContext &cx, const View &from,
                            const View &to) {
  // A shape is often joined from scalars and constants.
  if (claimAsHostLists(from, to))
    return false;
  Kernel kernel{.sizes = to.sizes, .inputs = {from}, .outputs = {to}};
  Location before = cx.emit.getLoc();
  kernel.results = {kernel.addCast(0, to.type, before)};
  std::optional<size_t> owner = stepAt(before);
  cx.emit.setLoc(addStep(before, owner ? "a copy for " + code.steps[*owner].ops
                                       : "a copy"));
  bool isLaunched = launchElementwise(cx, kernel);
  cx.emit.setLoc(before);
  return isLaunched;
}

bool DeviceTarget::emitIota(LoweringContext &cx, const TypedOp &cast,
                            const View &line, int64_t axis) {
  KernelPrinter printer(cx, code, line.sizes);
  printer.walk(&line);
  Kernel::Step step{cast, {}, cx.emit.getLoc()};
  printer.store(printStep(printer, step, {printer.index()[axis].rep}), line);
  return launch(cx, printer);
}

bool DeviceTarget::emitGather(LoweringContext &cx, const Gather &gather) {
  if (continuesHostList({gather.source, gather.indices}, gather.taken))
    return false;
  KernelPrinter printer(cx, code, gather.taken.sizes);
  printer.walk(&gather.taken);
  printer.startOp(currentStep(cx).ops, cx.emit.getLoc());
  printer.store(printGather(printer, gather, printer.index()), gather.taken);
  return launch(cx, printer);
}

} // namespace pleat
