#include "passes/lower/gpu/KernelPrinter.h"

#include "passes/lower/cpu/LoopNest.h"
#include "passes/support/CText.h"

#include <fmt/ranges.h>

namespace pleat {
namespace {

std::string kernelNameFor(const DeviceCode &code) {
  return fmt::format("{}kernel_{}", code.prefix, code.kernels.size());
}

} // namespace

KernelPrinter::KernelPrinter(LoweringContext &cx, const DeviceCode &code,
                             Indices sizes)
    : source(code.language, kernelNameFor(code) + "_table_"),
      sizes(std::move(sizes)), cx(cx), language(code.language),
      kernel{.name = kernelNameFor(code)},
      position(source.external("position", ElementType::U64)),
      opLocation(cx.emit.getLoc()) {}

Symbol KernelPrinter::import(const Symbol &value) {
  if (value.isLiteral())
    return value;
  for (const ScalarParameter &known : scalars)
    if (known.onHost == value)
      return known.inKernel;
  // OpenCL has no parameter of the type `bool`. A byte of 0 or 1 acts as one.
  Symbol parameter =
      source.external(fmt::format("scalar{}", scalars.size()), value.type());
  scalars.push_back({value, parameter});
  return parameter;
}

KernelPrinter::Position KernelPrinter::importAsPosition(const Index &value) {
  Symbol bits = value.rep;
  bits.literal.type = ElementType::U64;
  return Position::from(import(bits));
}

KernelPrinter::Positions KernelPrinter::split(const Indices &extents) {
  Positions index(extents.size(), 0);
  Position rest = Position::from(position);
  for (size_t axis = extents.size(); axis-- > 1;) {
    // A kernel is never launched on an empty shape.
    if (literalOf(extents[axis]).value_or(2) <= 1)
      continue;
    Position extent = importAsPosition(extents[axis]);
    Position outer = rest / extent;
    index[axis] = rest - outer * extent;
    rest = outer;
  }
  if (!index.empty() && literalOf(extents.front()) != 1)
    index.front() = rest;
  return index;
}

Indices KernelPrinter::index() {
  Indices index;
  for (const Position &entry : split(sizes))
    index.push_back(bitcast<int64_t>(entry));
  return index;
}

void KernelPrinter::walk(llvm::ArrayRef<const View *> views) {
  auto joinsPrevious = [&](int64_t axis) {
    return !walkedAxes.empty() && llvm::all_of(views, [&](const View *view) {
      return view->uniform || view->isDense ||
             isProduct(cx.emit, view->strides[walkedAxes.back()],
                       view->strides[axis], sizes[axis]);
    });
  };
  Indices extents;
  for (int64_t axis = 0; axis < std::ssize(sizes); ++axis) {
    if (literalOf(sizes[axis]) == 1)
      continue;
    if (joinsPrevious(axis)) {
      extents.back() = extents.back() * sizes[axis];
      walkedAxes.back() = axis;
    } else {
      extents.push_back(sizes[axis]);
      walkedAxes.push_back(axis);
    }
  }
  walkedIndex = split(extents);
}

KernelPrinter::Position KernelPrinter::currentPositionIn(const View &view) {
  Position found = importAsPosition(view.offset);
  if (view.isDense)
    return found + Position::from(position);
  for (auto [axis, i] : llvm::zip_equal(walkedAxes, walkedIndex))
    found = found + i * importAsPosition(view.strides[axis]);
  return found;
}

Symbol KernelPrinter::nameOf(const View &view, bool isOutput) {
  int64_t number = 0;
  for (const BufferParameter &known : buffers) {
    if (known.isOutput != isOutput)
      continue;
    if (known.buffer == view.buffer && known.name.type() == view.type)
      return known.name;
    ++number;
  }
  Symbol name = source.external(
      fmt::format("{}{}", isOutput ? "output" : "input", number), view.type);
  buffers.push_back({view.buffer, name, isOutput});
  return name;
}

Symbol KernelPrinter::loadFrom(const View &view, const Position &at) {
  Symbol name = nameOf(view, /*isOutput=*/false);
  return source.define(
      view.type,
      fmt::format("{}[{}]{}", source.spell(name), source.spell(at.rep),
                  view.type == ElementType::Bool ? " != 0" : ""),
      {name, at.rep});
}

Symbol KernelPrinter::load(const View &view) {
  return view.uniform ? import(*view.uniform)
                      : loadFrom(view, currentPositionIn(view));
}

Symbol KernelPrinter::loadAt(const View &view, const Indices &index) {
  if (view.uniform)
    return import(*view.uniform);
  Position at = importAsPosition(view.offset);
  for (auto [i, stride] : llvm::zip_equal(index, view.strides))
    at = at + bitsOf(i) * importAsPosition(stride);
  return loadFrom(view, at);
}

void KernelPrinter::store(const Symbol &element, const View &view) {
  Symbol name = nameOf(view, /*isOutput=*/true);
  Symbol at = currentPositionIn(view).rep;
  source.statement(fmt::format("{}[{}] = {};", source.spell(name),
                               source.spell(at), source.spell(element)),
                   {name, at, element});
}

void KernelPrinter::startOp(std::string_view name, mlir::Location location) {
  opLocation = location;
  opHasFaulted.reset();
  std::string place = escapedForC(placeOf(location));
  source.statement(
      fmt::format("// {}{}{}", name, place.empty() ? "" : ", at ", place));
}

void KernelPrinter::check(Condition fails, FaultKind kind,
                          ShapeChecker::Message message) {
  if (isNever(fails))
    return;
  if (!opHasFaulted)
    ++kernel.faultSlots;
  Condition earlier = opHasFaulted.value_or(false);
  opHasFaulted = earlier | fails;
  Symbol isReported = (fails & !earlier).rep;

  std::string slot =
      fmt::format("faults + {} * slot_words", kernel.faultSlots - 1);
  std::string isFirst = fmt::format("{} && is_first_fault({}, position)",
                                    source.spell(isReported), slot);
  source.guard(isFirst, {isReported}, [&] {
    source.statement(
        fmt::format("{}u64 *slot = {};", keywordsOf(language).global, slot));
    Holes holes;
    int32_t status = cx.emit.globals.addFaultSite(
        encodeFaultSite(kind, opLocation, message(holes)));
    source.statement(fmt::format("slot[{}] = {};", FaultSlot::kStatus, status));
    int64_t word = FaultSlot::kValues;
    for (const Symbol &value : holes.recorded) {
      Symbol bits = wordOf(value);
      source.statement(
          fmt::format("slot[{}] = {};", word++, source.spell(bits)), {bits});
    }
    kernel.wordsPerSlot = std::max(kernel.wordsPerSlot, word);
  });
}

std::string KernelPrinter::signatureOf(const DeviceKernel &printed) const {
  const Keywords &keywords = keywordsOf(language);
  std::vector<std::string> parameters;
  parameters.reserve(printed.buffers.size() + printed.scalars.size() + 2);
  for (const DeviceKernel::Buffer &buffer : printed.buffers)
    parameters.push_back(fmt::format(
        "{}{}{} *{} {}", keywords.global, buffer.isOutput ? "" : "const ",
        storedTypeName(buffer.type), keywords.unaliased, buffer.name));
  for (const DeviceKernel::Scalar &scalar : printed.scalars)
    parameters.push_back(storedTypeName(scalar.type) + " " + scalar.name);
  parameters.emplace_back("u64 count");
  if (printed.faultSlots > 0)
    parameters.push_back(fmt::format("{}u64 *faults", keywords.global));
  return fmt::format("{} {}(\n    {})", keywords.kernel, printed.name,
                     fmt::join(parameters, ",\n    "));
}

KernelPrinter::Printed KernelPrinter::finish() {
  SourceTracer::Text text = source.finish("    ");
  Printed printed{std::move(kernel)};
  DeviceKernel &done = printed.kernel;
  done.needsF64 = text.needsF64;
  for (const auto &[buffer, name, isOutput] : buffers) {
    if (!SourceTracer::isRead(name))
      continue;
    done.buffers.push_back(
        {source.spell(name), name.type(), isOutput, buffer->isConstant()});
    printed.buffers.push_back(buffer);
  }
  for (const auto &[onHost, inKernel] : scalars) {
    if (!SourceTracer::isRead(inKernel))
      continue;
    done.scalars.push_back({source.spell(inKernel), inKernel.type()});
    printed.scalars.push_back(onHost);
  }

  const Keywords &keywords = keywordsOf(language);
  done.source = text.tables + signatureOf(done) + " {\n";
  if (done.faultSlots > 0)
    done.source +=
        fmt::format("  const int slot_words = {};\n", done.wordsPerSlot);
  done.source += fmt::format("  const u64 threads = {};\n"
                             "  const u64 thread = {};\n"
                             "  for (u64 position = thread; position < count; "
                             "position += threads) {{\n"
                             "{}"
                             "  }}\n"
                             "}}\n",
                             keywords.threadCount, keywords.thread, text.lines);
  return printed;
}

std::string faultHelperOf(Language language) {
  const Keywords &keywords = keywordsOf(language);
  return fmt::format(
      "// Notes a fault, and says whether it is the first of its op so far.\n"
      "{helper} bool is_first_fault({global}u64 *slot, u64 position) "
      "{{\n"
      "  const u64 distance = position - slot[{origin}];\n"
      "  const u32 offset = distance < {far:#x}U ? (u32)distance : {far:#x}U;\n"
      "  return offset <= {min}(({global}u32 *)&slot[{offset}], offset);\n"
      "}}\n",
      fmt::arg("helper", keywords.helper), fmt::arg("global", keywords.global),
      fmt::arg("min", keywords.atomicMin),
      fmt::arg("origin", FaultSlot::kOrigin),
      fmt::arg("offset", FaultSlot::kOffset),
      fmt::arg("far", FaultSlot::kFarAway));
}

} // namespace pleat
