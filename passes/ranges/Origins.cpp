#include "passes/ranges/Origins.h"

#include "dialect/Constants.h"

#include "mlir/Interfaces/FunctionInterfaces.h"

#include <fmt/format.h>

using namespace mlir;

namespace pleat {
namespace {

constexpr size_t kMaxValuesFollowed = 256;
constexpr size_t kMaxInputsTried = 16;
constexpr size_t kMaxInputsShown = 4;

/// A number that comes from outside: the elements of a value, or one extent.
struct Input {
  [[nodiscard]] Interval &rangeIn(ValueRanges &ranges) const {
    return axis ? (*ranges.extents)[*axis] : ranges.elements;
  }

  Value value;
  std::optional<size_t> axis;
  Interval range;
};

bool isDeclaration(Operation *op) {
  return isa_and_present<AssumeRangeOp, AssumeExtentOp>(op);
}

bool isParameter(Value value) {
  auto argument = dyn_cast<BlockArgument>(value);
  return argument && argument.getOwner()->isEntryBlock() &&
         isa<FunctionOpInterface>(argument.getOwner()->getParentOp());
}

bool isCounterUpToConstant(Value value) {
  LoopLikeOpInterface loop = loopCountedBy(value);
  auto isConstant = [](OpFoldResult end) {
    return isa<Attribute>(end) || constantAttributeOf(cast<Value>(end));
  };
  return loop && llvm::all_of(loop.getLoopUpperBounds().value_or(
                                  SmallVector<OpFoldResult>()),
                              isConstant);
}

/// Whether the ranges of `value` are given, and do not follow from others.
bool isSource(Value value) {
  Operation *op = value.getDefiningOp();
  if (!op)
    return isParameter(value) || isCounterUpToConstant(value);
  if (hasDefinition(op))
    return isDeclaration(op) || op->getNumOperands() == 0;
  bool followsOperands =
      (isa<InferIntRangeInterface>(op) && op->getNumOperands() != 0) ||
      !elementSourcesOf(value).empty();
  return !followsOperands && op->getNumRegions() == 0 &&
         !constantAttributeOf(value);
}

/// An op that gives the next value of a progression, as `sum + 8960` does.
struct LoopUpdate {
  /// The op's exact values over the first `trips`, had nothing overflowed yet.
  [[nodiscard]] std::optional<ExactValues> exactValuesIn(Bound trips) const {
    RangeFlow::OperandRanges unwrapped = operands;
    unwrapped[position].elements = progression.after(trips - 1);
    unwrapped[position].entries.clear();
    return inferRanges(op, unwrapped).exact;
  }

  Operation *op;
  RangeFlow::OperandRanges operands;
  unsigned position;
  Progression progression;
};

std::optional<LoopUpdate> loopUpdateAt(Operation *op, RangeFlow &flow) {
  for (OpOperand &use : op->getOpOperands()) {
    auto carried = dyn_cast<BlockArgument>(use.get());
    if (!carried || !hasRanges(carried) ||
        carried.getOwner() != op->getBlock() ||
        !isa<scf::YieldOp>(op->getBlock()->back()))
      continue;
    // In `sum + sum`, the step is not the same on each trip.
    if (llvm::count(op->getOperands(), carried) > 1)
      return std::nullopt;
    // The counter of an `scf.for` comes first, and is not yielded.
    size_t behind =
        carried.getOwner()->getNumArguments() - carried.getArgNumber();
    OperandRange yielded = op->getBlock()->back().getOperands();
    std::optional<Progression> progression = flow.progressionOf(carried);
    if (progression && behind <= yielded.size() &&
        yielded[yielded.size() - behind] == op->getResult(0))
      return LoopUpdate{op, flow.operandsOf(op), use.getOperandNumber(),
                        *progression};
  }
  return std::nullopt;
}

/// Works out again the ranges behind one op, with one input narrowed. Where it
/// goes round a loop, or gives up, the analysis's own answer stands in.
class Reevaluation final : public RangeFlow {
public:
  explicit Reevaluation(RangeAnalysis &analysis,
                        const Input *narrowed = nullptr)
      : RangeFlow(analysis.guards), analysis(analysis), narrowed(narrowed) {}

  /// Empty if the op would have no element to work on.
  Interval exactValuesOf(Operation *op) {
    std::optional<ExactValues> exact = inferRanges(op, operandsOf(op)).exact;
    return exact ? exact->range : Interval();
  }

  bool isReachable(Block *block) override {
    return analysis.isReachable(block);
  }
  bool isReachable(Block *from, Block *to) override {
    return analysis.isReachable(from, to);
  }

  /// Those that it has come across.
  SmallVector<Value> sources;

private:
  const ValueRanges *rangesOfValue(Value value) override {
    if (auto known = found.find(value); known != found.end())
      return known->second.get();
    const ValueRanges *solved = analysis.rangesOfValue(value);
    if (!solved || found.size() == kMaxValuesFollowed ||
        constantAttributeOf(value))
      return solved;
    ValueRanges &ranges =
        *(found[value] = std::make_unique<ValueRanges>(*solved));
    if (narrowed && narrowed->value == value) {
      narrowed->rangeIn(ranges) = narrowed->range;
      ranges.narrowElements(ranges.elements);
      return &ranges;
    }
    if (isSource(value)) {
      sources.push_back(value);
      return &ranges;
    }
    Inflows inflows = inflowsOf(value);
    for (auto [i, inflow] : llvm::enumerate(inflows))
      ranges = i == 0 ? inflow.ranges : hull(ranges, inflow.ranges);
    return &ranges;
  }

  RangeAnalysis &analysis;
  const Input *narrowed;
  DenseMap<Value, std::unique_ptr<ValueRanges>> found;
};

/// Writes the notes under one op that may overflow. It finds the inputs that
/// the op depends on, and bisects each for the part of its range in which the
/// op is safe, as in "it is safe while this argument is at most 46340".
class OverflowExplainer {
public:
  OverflowExplainer(Operation *op, RangeAnalysis &analysis)
      : op(op), analysis(analysis),
        room(Interval::of(*elementTypeOf(op->getResult(0).getType()))) {}

  std::vector<Note> explain() {
    std::vector<Input> inputs = inputsThatMatter();
    if (inputs.empty()) {
      if (std::optional<Note> note = noteOnTrips())
        return {*std::move(note)};
      inputs = operandsAsInputs();
    }
    std::vector<std::pair<Input, Interval>> safeParts;
    safeParts.reserve(inputs.size());
    for (const Input &input : inputs)
      safeParts.emplace_back(input, safePartOf(input));
    auto decides = [](const auto &part) { return !part.second.isEmpty(); };
    bool hasOneDecider = llvm::count_if(safeParts, decides) == 1;
    // Of too many, those go first that cannot make the op safe.
    for (size_t i = safeParts.size(); i-- > 0;)
      if (safeParts.size() > kMaxInputsShown && !decides(safeParts[i]))
        safeParts.erase(safeParts.begin() + i);
    safeParts.resize(std::min(safeParts.size(), kMaxInputsShown));

    std::vector<Note> notes;
    for (const auto &[input, safe] : safeParts) {
      auto [place, name] = describe(input);
      std::string range = input.range.toString();
      if (safe.isEmpty())
        notes.push_back({place, fmt::format("{} lies in {}", name, range)});
      else if (hasOneDecider)
        notes.push_back({place, fmt::format("it is safe while {} is {}", name,
                                            describe(safe, input.range))});
      else
        notes.push_back(
            {place, fmt::format("it is safe while {}, which lies in {}, is {}",
                                name, range, describe(safe, input.range))});
    }
    return notes;
  }

private:
  /// Nothing unless the op updates a value on each trip of a loop.
  std::optional<Note> noteOnTrips() {
    std::optional<LoopUpdate> update = loopUpdateAt(op, analysis);
    auto isSafe = [&](Bound trips) {
      std::optional<ExactValues> exact = update->exactValuesIn(trips);
      return exact && exact->fit();
    };
    if (!update || !isSafe(1))
      return std::nullopt;
    Bound trips = bisect(1, update->progression.mostTrips, isSafe);
    return Note{op->getParentOp()->getLoc(),
                fmt::format("it is safe while this loop runs at most {} {}",
                            trips.toString(), trips == 1 ? "time" : "times")};
  }

  /// For an op whose operands come from constants and the program's own tests.
  std::vector<Input> operandsAsInputs() {
    std::vector<Input> inputs;
    for (OpOperand &use : op->getOpOperands()) {
      Interval range = analysis.at(use).elements;
      bool isRepeat = !inputs.empty() && inputs.back().value == use.get();
      if (!isRepeat && !range.isPoint() && !range.isEmpty() &&
          !constantAttributeOf(use.get()) &&
          isInteger(*elementTypeOf(use.get().getType())))
        inputs.push_back({use.get(), std::nullopt, range});
    }
    return inputs;
  }

  Interval exactValuesWith(Input input, const Interval &range) {
    input.range = range;
    return Reevaluation(analysis, &input).exactValuesOf(op);
  }

  [[nodiscard]] std::vector<Input> inputsOf(Value source) const {
    const ValueRanges &ranges = *analysis.rangesOfValue(source);
    std::vector<Input> inputs;
    if (isInteger(*elementTypeOf(source.getType())))
      inputs.push_back({source, std::nullopt, ranges.elements});
    for (size_t axis = 0; ranges.extents && axis < ranges.extents->size();
         ++axis)
      inputs.push_back({source, axis, (*ranges.extents)[axis]});
    std::erase_if(inputs, [](const Input &x) {
      return x.range.isEmpty() || x.range.isPoint();
    });
    return inputs;
  }

  /// An input matters if the op's exact values move with it.
  std::vector<Input> inputsThatMatter() {
    Reevaluation asItIs(analysis);
    Interval exact = asItIs.exactValuesOf(op);
    std::vector<Input> inputs;
    auto matters = [&](const Input &input) {
      return exactValuesWith(input, Interval::point(input.range.low)) !=
                 exact ||
             exactValuesWith(input, Interval::point(input.range.high)) != exact;
    };
    for (Value source : asItIs.sources)
      for (const Input &input : inputsOf(source))
        if (inputs.size() < kMaxInputsTried && matters(input))
          inputs.push_back(input);
    return inputs;
  }

  /// The bound farthest from `safe`, and up to `limit`, for which `isSafe`
  /// holds.
  static Bound bisect(Bound safe, Bound limit,
                      function_ref<bool(Bound)> isSafe) {
    if (isSafe(limit))
      return limit;
    while (limit > safe + 1 || limit < safe - 1) {
      Bound middle = safe.value + (limit.value - safe.value) / 2;
      (isSafe(middle) ? safe : limit) = middle;
    }
    return safe;
  }

  /// Empty if no value of this input alone makes the op safe.
  Interval safePartOf(const Input &input) {
    const Interval &range = input.range;
    auto isSafe = [&](Bound low, Bound high) {
      return room.includes(
          exactValuesWith(input, {low, high, range.skipsZero}));
    };
    Bound nearestZero = std::clamp(Bound(0), range.low, range.high);
    for (Bound start : {nearestZero, range.high, range.low}) {
      if (!range.contains(start) || !isSafe(start, start))
        continue;
      Bound high = bisect(start, range.high,
                          [&](Bound end) { return isSafe(start, end); });
      Bound low = bisect(start, range.low,
                         [&](Bound end) { return isSafe(end, high); });
      return {low, high};
    }
    return {};
  }

  static std::string describe(const Interval &safe, const Interval &whole) {
    if (safe.low == whole.low)
      return "at most " + safe.high.toString();
    if (safe.high == whole.high)
      return "at least " + safe.low.toString();
    return (safe.isPoint() ? "" : "in ") + safe.toString();
  }

  /// Where the input is, and what a note there calls it.
  static std::pair<Location, std::string> describe(const Input &input) {
    Value declared = input.value;
    // In a graph region, declarations may form a cycle.
    for (size_t i = 0;
         i < kMaxValuesFollowed && isDeclaration(declared.getDefiningOp()); ++i)
      declared = declared.getDefiningOp()->getOperand(0);
    bool isArgument = isParameter(declared);
    LoopLikeOpInterface loop = loopCountedBy(input.value);
    std::string name = isArgument ? "this argument"
                       : loop     ? "this loop's counter"
                                  : "this value";
    // JAX gives an argument no place in a file.
    if (isArgument && !declared.getLoc()->findInstanceOf<FileLineColRange>())
      name = fmt::format("argument {}",
                         cast<BlockArgument>(declared).getArgNumber());
    if (input.axis)
      name = fmt::format("extent {} of {}", *input.axis, name);
    else if (shapeOf(input.value.getType()) != Shape())
      name = "each element of " + name;
    if (loop)
      return {loop.getLoc(), name};
    Value named = isArgument ? declared : input.value;
    // The arguments of a body that is not written have no location.
    if (!isArgument && isa<UnknownLoc>(named.getLoc()))
      return {named.getParentBlock()->getParentOp()->getLoc(), name};
    return {named.getLoc(), name};
  }

  Operation *op;
  RangeAnalysis &analysis;
  /// The values that the op's type holds.
  Interval room;
};

} // namespace

std::optional<ExactValues> exactValuesOverLoop(Operation *op,
                                               RangeAnalysis &analysis) {
  std::optional<LoopUpdate> update = loopUpdateAt(op, analysis);
  return update ? update->exactValuesIn(update->progression.mostTrips)
                : std::nullopt;
}

std::vector<Note> explainOverflow(Operation *op, RangeAnalysis &analysis) {
  return OverflowExplainer(op, analysis).explain();
}

} // namespace pleat
