#include "passes/ranges/RangeAnalysis.h"

#include "dialect/Constants.h"
#include "passes/analysis/ControlFlow.h"
#include "passes/ranges/Agenda.h"

#include "mlir/Analysis/DataFlow/DeadCodeAnalysis.h"
#include "mlir/Analysis/DataFlow/SparseAnalysis.h"

using namespace mlir;
using dataflow::CFGEdge;
using dataflow::Executable;

namespace pleat {
namespace {

/// After this many visits, a task gives up: its values may be anything, and its
/// ways are all open. So no value changes more often, and the work is linear.
constexpr int kMaxVisits = 32;

/// A carried value may grow this often before it is widened.
constexpr int kGrowthsBeforeWidening = 1;

class RangeLattice final : public dataflow::AbstractSparseLattice {
public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(RangeLattice)
  using AbstractSparseLattice::AbstractSparseLattice;

  ChangeResult set(ValueRanges next) {
    if (ranges == next)
      return ChangeResult::NoChange;
    ranges = std::move(next);
    return ChangeResult::Change;
  }

  void print(raw_ostream &stream) const override {
    stream << (ranges ? ranges->toString() : "not reached");
  }

  std::optional<ValueRanges> ranges;
  /// For a value that a loop carries.
  int growths = 0;
  bool isWidened = false;
};

/// Solves the equations of `RangeFlow`. MLIR's solver holds the lattices and
/// tracks what depends on what, and the `Agenda` chooses what to work out next.
class RangeDataFlow final : public DataFlowAnalysis, public RangeFlow {
public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(RangeDataFlow)

  RangeDataFlow(DataFlowSolver &solver, Operation *root, const Guards &guards)
      : DataFlowAnalysis(solver), RangeFlow(guards), solver(solver),
        agenda(root), turn(getProgramPointBefore(root)) {
    registerAnchorKind<CFGEdge>();
  }

  LogicalResult initialize(Operation *root) override {
    for (Block *block : agenda.blocks)
      executable(block)->blockContentSubscribe(this);
    for (Region &region : root->getRegions())
      enter(region);
    solver.enqueue({turn, this});
    return success();
  }

  /// The solver tells of each point whose inputs have changed. `turn` comes
  /// after all those, and then the earliest task is done.
  LogicalResult visit(ProgramPoint *point) override {
    if (point != turn) {
      if (point->isBlockStart())
        agenda.add(point->getBlock());
      else
        agenda.add(point->getPrevOp());
    } else if (!agenda.isEmpty()) {
      perform(agenda.take());
      solver.enqueue({turn, this});
    }
    return success();
  }

  bool isReachable(Block *block) override {
    return getOrCreateFor<Executable>(currentPoint(),
                                      getProgramPointBefore(block))
        ->isLive();
  }

  bool isReachable(Block *from, Block *to) override {
    return getOrCreateFor<Executable>(currentPoint(),
                                      getLatticeAnchor<CFGEdge>(from, to))
        ->isLive();
  }

private:
  using Kind = Agenda::Task::Kind;

  const ValueRanges *rangesOfValue(Value value) override {
    auto *lattice = getOrCreate<RangeLattice>(value);
    // An op hears of its operands through their lists of uses, which costs
    // less.
    constexpr size_t kMaxOperandsSearched = 8;
    if (task->op &&
        llvm::is_contained(
            task->op->getOperands().take_front(kMaxOperandsSearched), value))
      lattice->useDefSubscribe(this);
    else
      addDependency(lattice, currentPoint());
    return lattice->ranges ? &*lattice->ranges : nullptr;
  }

  ProgramPoint *currentPoint() {
    return task->op ? getProgramPointAfter(task->op)
                    : getProgramPointBefore(task->block);
  }

  Executable *executable(Block *block) {
    return getOrCreate<Executable>(getProgramPointBefore(block));
  }

  void setToLive(Executable *state) {
    propagateIfChanged(state, state->setToLive());
  }

  void enter(Region &region) {
    if (!region.empty())
      setToLive(executable(&region.front()));
  }

  void set(Value value, ValueRanges ranges) {
    auto *lattice = getOrCreate<RangeLattice>(value);
    propagateIfChanged(lattice, lattice->set(std::move(ranges)));
  }

  void perform(Agenda::Task &next) {
    task = &next;
    if (!executable(task->block)->isLive() || task->visits == kMaxVisits)
      return;
    ++next.visits;
    if (task->kind == Kind::Ways)
      return openWays(task->op);
    ValueRange values = task->op ? ValueRange(task->op->getResults())
                                 : task->block->getArguments();
    for (Value value : values)
      if (hasRanges(value))
        update(value);
  }

  [[nodiscard]] bool givesUp() const { return task->visits == kMaxVisits; }

  void openWays(Operation *op) {
    if (auto test = dyn_cast<scf::ConditionOp>(op)) {
      if (givesUp() || mayBe(test, true))
        enter(test.getParentOp().getAfter());
    } else if (auto counted = dyn_cast<scf::ForOp>(op)) {
      if (givesUp() || mayRunBody(counted))
        enter(counted.getRegion());
    } else if (auto open = dyn_cast<scf::WhileOp>(op)) {
      enter(open.getBefore());
    } else if (std::optional<Choice> choice = choiceOf(op);
               choice && !givesUp()) {
      Interval selector = at(choice->selector, guards.scopeOf(op)).elements;
      for (unsigned way : choice->targetsFor(selector)) {
        if (op->getNumRegions() != 0)
          enter(op->getRegion(way));
        else
          jumpTo(op->getSuccessor(way));
      }
    } else {
      for (Region &region : op->getRegions())
        enter(region);
      for (Block *successor : op->getSuccessors())
        jumpTo(successor);
    }
  }

  void jumpTo(Block *successor) {
    setToLive(executable(successor));
    setToLive(getOrCreate<Executable>(
        getLatticeAnchor<CFGEdge>(task->block, successor)));
  }

  void update(Value value) {
    RangeLattice &lattice = *getOrCreate<RangeLattice>(value);
    if (givesUp())
      return giveUpOn(value);
    if (!task->op && givenUp.contains(task->block))
      return;
    // Many ops may share one large constant.
    if (TypedAttr constant = constantAttributeOf(value)) {
      auto [known, isNew] = constants.try_emplace(constant);
      if (isNew)
        known->second = rangesOf(constant);
      return set(value, known->second);
    }

    // What comes from before a loop, and what comes back from its last trip.
    std::optional<ValueRanges> entering;
    std::optional<ValueRanges> returning;
    for (const Inflow &inflow : inflowsOf(value)) {
      bool returns = !task->op && inflow.from &&
                     agenda.leadsBack(inflow.from, task->block);
      std::optional<ValueRanges> &joined = returns ? returning : entering;
      joined = joined ? hull(*joined, inflow.ranges) : inflow.ranges;
    }
    if (!entering)
      entering = withoutElements(value);
    if (returning && lattice.ranges)
      set(value, goRound(lattice, *entering, *returning));
    else
      set(value, returning ? hull(*entering, *returning) : *entering);
  }

  /// A block may have two tasks, and the other must not undo this.
  void giveUpOn(Value value) {
    if (!task->op)
      givenUp.insert(task->block);
    set(value, rangesOf(value.getType()));
  }

  static ValueRanges withoutElements(Value value) {
    ValueRanges ranges = rangesOf(value.getType());
    ranges.elements = {};
    return ranges;
  }

  /// The next ranges of a value that a loop carries. What keeps growing jumps
  /// to the limit of its type. One trip later, it may turn out to need less.
  ValueRanges goRound(RangeLattice &lattice, const ValueRanges &entering,
                      const ValueRanges &returning) const {
    ValueRanges assumed = hull(*lattice.ranges, entering);
    ValueRanges grown = hull(assumed, returning);
    if (task->kind != Kind::ArgumentsAgain)
      return grown;
    if (grown == assumed)
      return std::exchange(lattice.isWidened, false) ? hull(entering, returning)
                                                     : assumed;
    if (lattice.growths++ < kGrowthsBeforeWidening)
      return grown;
    lattice.isWidened = true;
    return widen(assumed, grown, *elementTypeOf(lattice.getAnchor().getType()));
  }

  DataFlowSolver &solver;
  Agenda agenda;
  /// A point outside the regions. The solver visits it to have the next task
  /// done.
  ProgramPoint *turn;
  /// The one that is being done.
  const Agenda::Task *task = nullptr;
  DenseSet<Block *> givenUp;
  DenseMap<Attribute, ValueRanges> constants;
};

bool isLive(const Executable *state) { return state && state->isLive(); }

} // namespace

RangeAnalysis::RangeAnalysis(Operation *root, const Guards &guards)
    : RangeFlow(guards) {
  solver.load<RangeDataFlow>(root, guards);
  // No visit fails.
  (void)solver.initializeAndRun(root);
}

const ValueRanges *RangeAnalysis::rangesOfValue(Value value) {
  const auto *lattice = solver.lookupState<RangeLattice>(value);
  return lattice && lattice->ranges ? &*lattice->ranges : nullptr;
}

bool RangeAnalysis::isReachable(Block *block) {
  return isLive(
      solver.lookupState<Executable>(solver.getProgramPointBefore(block)));
}

bool RangeAnalysis::isReachable(Block *from, Block *to) {
  return isLive(solver.lookupState<Executable>(
      solver.getLatticeAnchor<CFGEdge>(from, to)));
}

} // namespace pleat
