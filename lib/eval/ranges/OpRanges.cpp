#include "eval/ranges/OpRanges.h"

#include "eval/partial/ElementMachine.h"
#include "eval/ranges/RangeMachine.h"
#include "semantics/Errors.h"

#include <algorithm>

namespace pleat {
namespace {

wording::Texts textsOf(std::span<const Interval> ranges) {
  wording::Texts texts;
  for (const Interval &range : ranges)
    texts.push_back(range.toString());
  return texts;
}

absl::InlinedVector<Interval, kMaxArity>
elementRangesOf(std::span<const ValueRanges> operands) {
  absl::InlinedVector<Interval, kMaxArity> ranges;
  for (const ValueRanges &operand : operands)
    ranges.push_back(operand.elements);
  return ranges;
}

/// Applies an elementwise op, and notes what it may do.
Interval applyAndNote(const TypedOp &op, std::span<const Interval> operands,
                      bool hasElements, OpRanges &found) {
  RangeOutcome outcome = applyToRanges(op, operands);
  found.note(op, operands, outcome);
  if (hasElements && outcome.result.isEmpty() && !outcome.faults.isEmpty()) {
    FaultKind kind = outcome.faults.first();
    found.sureFault.Update(
        faultStatus(kind, wording::elementFault(kind, op, textsOf(operands))));
  }
  return outcome.result;
}

/// Gives each element of a short list a range of its own.
class RangeElements final : public ElementDomain {
public:
  RangeElements(RangeChecker &checker, OpRanges &found)
      : checker(checker), found(found) {}

  Symbol unknown(ElementType type) override {
    return checker.symbolOf(Interval::of(type), type);
  }

  Symbol applyToElements(const TypedOp &op, const Symbols &operands) override {
    absl::InlinedVector<Interval, kMaxArity> ranges;
    for (const Symbol &operand : operands)
      ranges.push_back(RangeChecker::rangeOf(operand));
    return checker.symbolOf(
        applyAndNote(op, ranges, /*hasElements=*/true, found), op.result);
  }

private:
  RangeChecker &checker;
  OpRanges &found;
};

/// Applies one op to ranges. The shape rule runs first, on a `RangeChecker`,
/// and gives the ranges of the extents. The op's range rule, or its meaning on
/// a `RangeMachine`, then gives that of the elements.
class RangeInference {
public:
  RangeInference(const OpInstance &op, std::span<const ValueRanges> given,
                 std::span<const ElementType> types)
      : op(op), given(given), types(types) {
    found.result = ValueRanges::of(op.type, op.declared);
  }

  OpRanges run(Operands symbolic) && {
    describeOperands(symbolic);
    MaybeIndices shape = applyShapeRule();
    if (!found.sureFault.ok()) {
      found.elementFaults = FaultSet::all();
      return std::move(found);
    }
    if (const auto *elementwise = std::get_if<Elementwise>(&op.definition))
      applyElementwise(elementwise->op, shape);
    else
      applyStructured(*std::get<StructuredOpRef>(op.definition), shape);
    return std::move(found);
  }

private:
  static MaybeDim dimIn(const Indices *indices, size_t position) {
    if (!indices || position >= indices->size())
      return std::nullopt;
    return SymbolicChecker::dimOf((*indices)[position].rep);
  }

  void describeOperands(Operands symbolic) {
    for (size_t i = 0; i < given.size(); ++i) {
      const Operand *withSymbols = symbolic.empty() ? nullptr : &symbolic[i];
      const Indices *dims =
          withSymbols && withSymbols->shape ? &*withSymbols->shape : nullptr;
      Operand &operand = operands.emplace_back();
      if (!given[i].extents) {
        hidesChecks = true;
        continue;
      }
      operand.shape.emplace();
      for (const Interval &extent : *given[i].extents)
        operand.shape->push_back(
            checker.indexOf(extent, dimIn(dims, operand.shape->size())));
      if (roleOf(op.definition, i) != Role::Bounds)
        continue;
      std::optional<int64_t> count = given[i].count();
      hidesChecks |= !count;
      const Indices *entries = withSymbols ? &withSymbols->entries : nullptr;
      for (int64_t entry = 0; count <= kMaxRank && entry < count; ++entry)
        operand.entries.push_back(
            checker.indexOf(given[i].elementAt(entry), dimIn(entries, entry)));
    }
  }

  MaybeIndices applyShapeRule() {
    absl::StatusOr<MaybeIndices> shape =
        resultShapeOf(op.definition, checker, operands, op.declared);
    found.sureFault = checker.sureFault;
    found.sureFault.Update(shape.status());
    found.mayFaultOnShapes = hidesChecks || checker.mayFault || !shape.ok();
    if (!found.sureFault.ok() || !*shape)
      return std::nullopt;
    found.result.extents.emplace();
    for (const Index &extent : **shape)
      found.result.extents->push_back(RangeChecker::rangeOfExtent(extent));
    return *shape;
  }

  void applyElementwise(const TypedOp &typed, const MaybeIndices &shape) {
    auto hasEntries = [](const ValueRanges &x) { return !x.entries.empty(); };
    if (std::ranges::any_of(given, hasEntries) && followEntries(shape, found))
      return;
    found.result.elements = applyAndNote(typed, elementRangesOf(given),
                                         found.result.isNeverEmpty(), found);
  }

  void applyStructured(const StructuredOp &definition,
                       const MaybeIndices &shape) {
    if (hidesChecks || !shape) {
      found.elementFaults = FaultSet::all();
      return;
    }
    RangeMachine machine(found);
    for (size_t i = 0; i < given.size(); ++i)
      operands[i].tensor = machine.add(types[i], *operands[i].shape, given[i]);
    Interval elements = machine.elementsOf(
        definition.apply({machine, checker, operands, op.type, *shape}));
    if (!isFloat(op.type))
      found.result.elements = elements;

    // The machine has seen every fault, and follows a list's sum by itself.
    OpRanges unused;
    if (!found.exact && followEntries(shape, unused))
      found.result.narrowElements(elements);
  }

  /// Returns false unless the result and the operands are short lists.
  bool followEntries(const MaybeIndices &shape, OpRanges &notes) {
    auto isShort = [](std::optional<int64_t> count) {
      return count && *count <= ValueRanges::kMaxEntries;
    };
    if (isFloat(op.type) || hidesChecks || !shape ||
        !isShort(elementCount(toShape(*shape))))
      return false;
    RangeElements domain(checker, notes);
    ElementMachine machine(checker, domain);
    for (size_t i = 0; i < given.size(); ++i) {
      if (roleOf(op.definition, i) == Role::ShapeOnly)
        continue;
      std::optional<int64_t> count = given[i].count();
      if (!isShort(count) || !isStatic(toShape(operands[i].entries)))
        return false;
      Symbols entries;
      for (int64_t entry = 0; entry < *count; ++entry)
        entries.push_back(
            checker.symbolOf(given[i].elementAt(entry), types[i]));
      operands[i].tensor =
          machine.add(types[i], *operands[i].shape, std::move(entries));
    }
    found.result.elements = {};
    for (const Symbol &entry :
         machine.apply(op.definition, operands, op.type, *shape)) {
      found.result.entries.push_back(RangeChecker::rangeOf(entry));
      found.result.elements =
          hull(found.result.elements, found.result.entries.back());
    }
    if (found.result.entries.size() == 1)
      found.result.entries.clear();
    return true;
  }

  const OpInstance &op;
  std::span<const ValueRanges> given;
  std::span<const ElementType> types;
  RangeChecker checker;
  std::vector<Operand> operands;
  /// For want of a rank or of the length of a list, the shape rule cannot show
  /// all its checks.
  bool hidesChecks = false;
  OpRanges found;
};

} // namespace

void OpRanges::note(const TypedOp &op, std::span<const Interval> operands,
                    const RangeOutcome &outcome) {
  elementFaults.add(outcome.faults);
  if (!outcome.exact)
    return;
  ExactValues values{*outcome.exact, op.result, op.overflow};
  if (!values.fit())
    values.expression = (op.kind == OpKind::Cast ? "a cast of " : "") +
                        wording::expression(op, textsOf(operands));
  // Of the entries of a list, the one that says most stands for all.
  bool saysMore =
      !exact || exact->fit() ||
      (!values.fit() && values.range.openWidth() < exact->range.openWidth());
  if (saysMore)
    exact = std::move(values);
}

OpRanges inferRanges(const OpInstance &op,
                     std::span<const ValueRanges> operands,
                     std::span<const ElementType> types, Operands symbolic) {
  auto isScalar = [](const ValueRanges &x) {
    return x.extents && x.extents->empty();
  };
  const auto *elementwise = std::get_if<Elementwise>(&op.definition);
  if (!elementwise || !std::ranges::all_of(operands, isScalar))
    return RangeInference(op, operands, types).run(symbolic);

  // Scalars have no shape rule, and there may be millions of them.
  OpRanges found;
  found.result = {applyAndNote(elementwise->op, elementRangesOf(operands),
                               /*hasElements=*/true, found),
                  std::vector<Interval>()};
  return found;
}

} // namespace pleat
