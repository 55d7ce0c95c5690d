#include "passes/import/linalg/Updates.h"

#include "passes/import/AddedMappings.h"
#include "semantics/structured/Accumulation.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/Matchers.h"

#include <bitset>

using namespace mlir;

namespace pleat {
namespace {

std::optional<Join> joinOf(Operation *op) {
  using enum Join::Kind;
  using enum Combiner;
  static const llvm::StringMap<Join> joins = {
      {"arith.addf", {Combine, Sum}},
      {"arith.addi", {Combine, Sum}},
      {"arith.andi", {BitAnd, And}},
      {"arith.maximumf", {Combine, Max}},
      {"arith.maxnumf", {CombineNumbers, Max}},
      {"arith.maxsi", {Combine, Max}},
      {"arith.maxui", {Combine, Max, kAsUnsigned}},
      {"arith.minimumf", {Combine, Min}},
      {"arith.minnumf", {CombineNumbers, Min}},
      {"arith.minsi", {Combine, Min}},
      {"arith.minui", {Combine, Min, kAsUnsigned}},
      {"arith.mulf", {Combine, Prod}},
      {"arith.muli", {Combine, Prod}},
      {"arith.ori", {BitOr, Or}},
      {"arith.subf", {Subtract, Sum}},
      {"arith.subi", {Subtract, Sum}},
      {"arith.xori", {BitXor, Sum}},
  };
  auto found = joins.find(op->getName().getStringRef());
  if (found == joins.end())
    return std::nullopt;
  Join join = found->second;
  if (auto flags = dyn_cast<arith::ArithIntegerOverflowFlagsInterface>(op)) {
    join.promisesToFit = flags.hasNoSignedWrap() || flags.hasNoUnsignedWrap();
    if (isMarkedAsUnsigned(op))
      join.reading = kAsUnsigned;
  }
  return join;
}

/// How a term may stand to an accumulator.
enum Relation : uint8_t {
  kLess,
  kEqual,
  kGreater,
  kOnlyTermIsNan,
  kOnlyAccumulatorIsNan,
  kBothAreNans,
  kRelationCount,
};

/// Finds in which relations a condition on a term and an accumulator holds.
class TruthTables {
public:
  using Table = std::bitset<kRelationCount>;

  TruthTables(Value term, Value accumulator)
      : term(term), accumulator(accumulator) {}

  /// Nothing if the condition depends on more than their relation.
  std::optional<Table> of(Value condition, int depth = 0) {
    constexpr int kMaxDepth = 6;
    Operation *op = condition.getDefiningOp();
    if (!op || depth > kMaxDepth)
      return std::nullopt;
    if (APInt constant; matchPattern(condition, m_ConstantInt(&constant)))
      return constant.isZero() ? Table() : ~Table();
    if (isa<arith::CmpFOp, arith::CmpIOp>(op))
      return ofComparison(op);
    if (!isa<arith::AndIOp, arith::OrIOp, arith::XOrIOp>(op))
      return std::nullopt;
    std::optional<Table> a = of(op->getOperand(0), depth + 1);
    std::optional<Table> b = of(op->getOperand(1), depth + 1);
    if (!a || !b)
      return std::nullopt;
    if (isa<arith::XOrIOp>(op))
      return *a ^ *b;
    return isa<arith::AndIOp>(op) ? *a & *b : *a | *b;
  }

  /// How the comparisons read integers. All of them must agree.
  std::optional<Reading> reading;

private:
  std::optional<Table> ofComparison(Operation *op) {
    if (!llvm::all_of(op->getOperands(), [&](Value operand) {
          return operand == term || operand == accumulator;
        }))
      return std::nullopt;
    auto integers = dyn_cast<arith::CmpIOp>(op);
    if (integers && !noteReading(integers.getPredicate()))
      return std::nullopt;

    // A term and an accumulator in each relation.
    constexpr std::array<std::pair<double, double>, kRelationCount> kSamples = {
        {{0, 1}, {0, 0}, {1, 0}, {NAN, 0}, {0, NAN}, {NAN, NAN}}};
    Table table;
    for (size_t relation = 0; relation < kRelationCount; ++relation) {
      auto [ofTerm, ofAccumulator] = kSamples[relation];
      double a = op->getOperand(0) == term ? ofTerm : ofAccumulator;
      double b = op->getOperand(1) == term ? ofTerm : ofAccumulator;
      table[relation] =
          integers
              ? arith::applyCmpPredicate(integers.getPredicate(),
                                         APInt(8, a > 0), APInt(8, b > 0))
              : arith::applyCmpPredicate(cast<arith::CmpFOp>(op).getPredicate(),
                                         APFloat(a), APFloat(b));
    }
    return table;
  }

  bool noteReading(arith::CmpIPredicate predicate) {
    using enum arith::CmpIPredicate;
    if (predicate == eq || predicate == ne)
      return true;
    Reading own = predicate >= ult ? kAsUnsigned : kAsSigned;
    return std::exchange(reading, own).value_or(own) == own;
  }

  Value term, accumulator;
};

/// Nothing unless `update` keeps the least or the greatest term: by a `min` or
/// a `max`, or by a `select` on how the term compares with the accumulator.
std::optional<Extreme> extremeOf(const Update &update, Value accumulator) {
  const Join &join = update.join;
  if (!update.guard) {
    bool isExtreme =
        join.kind == Join::Kind::Combine &&
        llvm::is_contained({Combiner::Min, Combiner::Max}, join.combiner);
    return isExtreme
               ? std::optional(Extreme{join.combiner, join.reading, false})
               : std::nullopt;
  }
  if (join.combiner != Combiner::Replace)
    return std::nullopt;

  TruthTables tables(update.term, accumulator);
  std::optional<TruthTables::Table> found = tables.of(update.guard);
  if (!found)
    return std::nullopt;
  TruthTables::Table replaces = update.isGuardNegated ? ~*found : *found;
  bool isFloat = isa<FloatType>(accumulator.getType());
  if (replaces[kLess] == replaces[kGreater] ||
      (isFloat && replaces[kOnlyAccumulatorIsNan]))
    return std::nullopt;
  return Extreme{replaces[kGreater] ? Combiner::Max : Combiner::Min,
                 tables.reading.value_or(kAsSigned),
                 isFloat && !replaces[kOnlyTermIsNan]};
}

/// Reads an `Update` backwards from each value that the body yields, and then
/// checks that nothing else but a comparison reads an accumulator.
class Recognizer {
public:
  explicit Recognizer(Block &body)
      : body(body), accumulators(body.getArguments().take_back(
                        body.back().getNumOperands())) {}

  std::optional<Updates> run() {
    for (Operation &op : body.without_terminator()) {
      if (op.getNumRegions() != 0)
        return std::nullopt;
      if (llvm::any_of(op.getOperands(),
                       [&](Value operand) { return isDependent(operand); }))
        found.dependent.insert(&op);
    }
    if (llvm::any_of(found.dependent, hasOpMapping))
      return std::nullopt;
    for (auto [accumulator, yielded] :
         llvm::zip_equal(accumulators, body.back().getOperands()))
      found.results.push_back(readUpdate(accumulator, yielded));

    for (auto [accumulator, update] :
         llvm::zip_equal(accumulators, found.results)) {
      if (llvm::any_of(ValueList{update.term, update.factor, update.guard},
                       [&](Value value) { return isAccumulator(value); }))
        return std::nullopt;
      if (!readComparisons(accumulator, update))
        return std::nullopt;
    }
    return std::move(found);
  }

private:
  [[nodiscard]] bool isAccumulator(Value value) const {
    return llvm::is_contained(accumulators, value);
  }
  [[nodiscard]] bool isDependent(Value value) const {
    return isAccumulator(value) ||
           found.dependent.contains(value.getDefiningOp());
  }

  /// The op in the body that gives `value`, if only one place needs that.
  [[nodiscard]] Operation *privateOpOf(Value value) const {
    Operation *op = value.getDefiningOp();
    return op && op->getBlock() == &body && value.hasOneUse() ? op : nullptr;
  }

  /// What is not recognized is left in the term, which replaces the
  /// accumulator.
  Update readUpdate(Value accumulator, Value next) {
    Update update;
    if (auto select = dyn_cast_if_present<arith::SelectOp>(privateOpOf(next));
        select &&
        llvm::is_contained(select->getOperands().drop_front(), accumulator)) {
      found.ops.insert(select);
      update.guard = select.getCondition();
      update.isGuardNegated = select.getTrueValue() == accumulator;
      next = select->getOperand(update.isGuardNegated ? 2 : 1);
    }
    update.term = next;
    if (Operation *op = privateOpOf(next);
        op && readJoin(op, accumulator, update))
      found.ops.insert(op);
    return update;
  }

  bool readJoin(Operation *op, Value accumulator, Update &update) const {
    if (auto fma = dyn_cast<math::FmaOp>(op);
        fma && fma.getC() == accumulator && !update.guard) {
      update.join.combiner = Combiner::Sum;
      update.term = fma.getA();
      update.factor = fma.getB();
      update.isFused = true;
      return true;
    }
    std::optional<Join> join = joinOf(op);
    if (!join || !llvm::is_contained(op->getOperands(), accumulator))
      return false;
    bool isFirst = op->getOperand(0) == accumulator;
    if (join->kind == Join::Kind::Subtract && !isFirst)
      return false;
    update.join = *join;
    update.term = op->getOperand(isFirst ? 1 : 0);
    readProduct(update);
    return true;
  }

  /// Splits the term of a sum of products, or of an `or` of `and`s.
  static void readProduct(Update &update) {
    Operation *op = update.term.getDefiningOp();
    if (!op || update.guard || update.join.promisesToFit || hasOpMapping(op))
      return;
    bool isBool = update.term.getType().isInteger(1);
    bool isProduct = false;
    if (isBool)
      isProduct =
          update.join.kind == Join::Kind::BitOr && isa<arith::AndIOp>(op);
    else if (update.join.kind != Join::Kind::BitXor &&
             update.join.combiner == Combiner::Sum)
      isProduct =
          isa<arith::MulFOp, arith::MulIOp>(op) && !joinOf(op)->promisesToFit;
    if (!isProduct)
      return;
    update.term = op->getOperand(0);
    update.factor = op->getOperand(1);
  }

  /// Returns whether all that reads the accumulator is understood.
  bool readComparisons(Value accumulator, Update &update) const {
    for (Operation *user : accumulator.getUsers()) {
      if (found.ops.contains(user))
        continue;
      if (!isa<arith::CmpFOp, arith::CmpIOp>(user) || isDependent(update.term))
        return false;
      update.extreme = extremeOf(update, accumulator);
      if (!update.extreme)
        return false;
    }
    return true;
  }

  Block &body;
  ArrayRef<BlockArgument> accumulators;
  Updates found;
};

} // namespace

bool dependsOnOrder(const Update &update) {
  std::optional<ElementType> type = elementTypeOf(update.term.getType());
  return type && Accumulation{update.join.combiner, *type}.dependsOnOrder();
}

std::optional<Updates> recognizeUpdates(Block &body) {
  return Recognizer(body).run();
}

} // namespace pleat
