#include "passes/lower/Group.h"

#include "dialect/Inference.h"
#include "passes/lower/Layout.h"

using namespace mlir;

namespace pleat {
namespace {

/// Of an op among the members of its group.
using Position = Num<Traced, int32_t>;

Symbol traceOp(Emitter &emit, Values &values, TracedMachine &machine,
               Operation *op, const Symbols &operands) {
  emit.setLoc(op->getLoc());
  auto lookup = dyn_cast<LookupOp>(op);
  if (!lookup)
    return trace(machine, typedOpOf(op), operands);
  Symbol byte = trace(
      machine, castOp(operands[0].type(), ElementType::U8, Overflow::Wrap),
      operands);
  return emit.load(values[lookup.getTable()], {layout::toIndex(emit, byte)});
}

std::string describe(Holes &holes, FaultKind kind, Operation *op,
                     const Symbols &operands, const Indices &index) {
  wording::Texts texts;
  for (const Symbol &operand : operands)
    texts.push_back(holes(operand));
  return wording::elementFault(kind, typedOpOf(op), texts) +
         wording::atIndex(holes.each(index));
}

class GroupEmitter {
public:
  GroupEmitter(Emitter &emit, Values &values, const KnownExtents &extents,
               const Group &group)
      : emit(emit), values(values), group(group) {
    DenseSet<Operation *> members(group.members.begin(), group.members.end());
    for (Operation *op : group.members) {
      for (Value operand : elementOperandsOf(op)) {
        width = std::max(width, byteWidth(values[operand].type));
        if (!members.contains(operand.getDefiningOp()) &&
            inputs.insert(operand))
          inputViews.push_back(
              layout::stretch(values[operand], group.sizes,
                              [&](const Index &a, const Index &b) {
                                return extents.isSame(a, b);
                              }));
      }
      Value result = op->getResult(0);
      if (llvm::any_of(result.getUses(), [&](OpOperand &use) {
            return !members.contains(use.getOwner()) &&
                   values.readsElements(use);
          }))
        outputs.push_back(result);
    }
  }

  void run() {
    emit.setLoc(group.members.back()->getLoc());
    for (Value output : outputs)
      outputViews.push_back(values.allocateFor(output, group.sizes));
    emit.ifRunning([&] {
      Condition isSuspect = outputs.empty() ? true : compute(Pace::Fast);
      emit.onlyIf(isSuspect, [&] {
        if (needsCare)
          compute(Pace::Careful);
        if (group.facts.canFault)
          findFirstFault();
      });
    });
    for (auto [output, view] : llvm::zip_equal(outputs, outputViews))
      values.define(output, std::move(view));
  }

private:
  using Elements = DenseMap<Value, Symbol>;
  using AfterOp =
      function_ref<void(Operation *, const Symbols &, const TracedMachine &)>;

  Elements traceMembers(const Symbols &inputElements, Pace pace,
                        AfterOp after) {
    Elements elements;
    for (auto [input, element] : llvm::zip_equal(inputs, inputElements))
      elements[input] = element;
    for (Operation *op : group.members) {
      Symbols operands;
      for (Value operand : elementOperandsOf(op))
        operands.push_back(elements.at(operand));
      TracedMachine machine(emit, pace);
      elements[op->getResult(0)] = traceOp(emit, values, machine, op, operands);
      after(op, operands, machine);
    }
    return elements;
  }

  Condition compute(Pace pace) {
    // A flag as wide as the data costs no packing, and leaves bytes their
    // lanes.
    std::optional<ElementType> flagType;
    if (pace == Pace::Fast && (group.facts.canFault || group.facts.hasRarePath))
      flagType = *llvm::find_if(kElementTypes, [&](ElementType type) {
        return isSigned(type) && byteWidth(type) == width;
      });
    return emit.map(
        inputViews, outputViews, group.facts.cost, flagType,
        [&](const Symbols &in) {
          Condition flag = false;
          Elements elements = traceMembers(
              in, pace,
              [&](Operation *, const Symbols &, const TracedMachine &m) {
                needsCare |= !TracedMachine::isNever(m.needsCare);
                flag = flag | m.needsCare;
                for (const auto &fault : m.faults)
                  flag = flag | fault.holds;
              });
          Symbols results;
          for (Value output : outputs)
            results.push_back(elements.at(output));
          results.push_back(flag.rep);
          return results;
        });
  }

  /// The first op that faults, at its first index: so a later element replaces
  /// the record only if an earlier op faults on it.
  void findFirstFault() {
    emit.forEach(
        group.sizes, {Position(INT32_MAX).rep},
        [&](const Indices &index, const Symbols &carried) {
          Symbols loaded;
          for (const View &view : inputViews)
            loaded.push_back(emit.load(view, index));
          Position earliest = Position::from(carried.front());
          int32_t position = 0;
          traceMembers(
              loaded, Pace::Careful,
              [&](Operation *op, const Symbols &operands,
                  const TracedMachine &m) {
                for (const auto &fault : m.faults) {
                  Condition wins = fault.holds & (earliest > position);
                  auto site = emit.record(wins, fault.kind, [&](Holes &holes) {
                    return describe(holes, fault.kind, op, operands, index);
                  });
                  emit.status = select(wins, site, emit.status);
                  earliest = select(wins, position, earliest);
                }
                ++position;
              });
          return Symbols{earliest.rep};
        });
  }

  Emitter &emit;
  Values &values;
  const Group &group;
  llvm::SetVector<Value> inputs;
  std::vector<View> inputViews;
  SmallVector<Value> outputs;
  std::vector<View> outputViews;
  /// The bytes of the widest operand.
  int64_t width = 1;
  bool needsCare = false;
};

} // namespace

OperandRange elementOperandsOf(Operation *op) {
  return op->getOperands().drop_front(isa<LookupOp>(op) ? 1 : 0);
}

void emitGroup(Emitter &emit, Values &values, const KnownExtents &extents,
               const Group &group) {
  GroupEmitter(emit, values, extents, group).run();
}

void emitUniform(Emitter &emit, Values &values, Operation *op,
                 const Indices &sizes, const Symbols &operands) {
  TracedMachine machine(emit, Pace::Careful);
  auto compute = [&] {
    return Symbols{traceOp(emit, values, machine, op, operands)};
  };
  Value result = op->getResult(0);
  Symbols element =
      isa<LookupOp>(op)
          ? emit.ifRunning(*elementTypeOf(result.getType()), compute)
          : compute();
  for (const auto &fault : machine.faults)
    emit.check(fault.holds & !isEmpty(sizes), fault.kind, [&](Holes &holes) {
      return describe(holes, fault.kind, op, operands,
                      Indices(sizes.size(), 0));
    });
  values.define(result, View::of(element.front(), sizes));
}

} // namespace pleat
