#include "test/unit/random/Generator.h"

#include "test/unit/random/Draft.h"

#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/Support/SaveAndRestore.h"

#include <map>

using namespace mlir;

namespace pleat::reference {
namespace {

constexpr int kMaxDepth = 2;
constexpr int64_t kSmall = 600;
/// Past a block of the folder, and a tile of the compiled code.
constexpr int64_t kMedium = 30'000;

class Generator : Draft {
public:
  Generator(MLIRContext &context, uint64_t seed, int64_t maxElements)
      : Draft(context, seed, maxElements), maxElements(maxElements) {}

  RandomProgram run(int steps) && {
    int64_t wanted = dice.between(1, maxElements > kMedium ? 4 : kMaxSteps);
    for (int64_t step = 0; step < std::min<int64_t>(steps, wanted); ++step)
      addStep();
    return finish();
  }

private:
  Shape newShape() {
    Shape shape;
    for (int64_t rank = dice.among({0, 1, 1, 2, 2, 2, 3, 3, 4}); rank > 0;
         --rank)
      shape.push_back(dice.percent(3) ? 0 : dice.among({1, 2, 2, 3, 3, 4, 5}));
    // The largest shapes are past what one thread is given.
    int64_t least = maxElements == kSmall ? 0 : maxElements * 2 / 5;
    least = maxElements == kMedium ? dice.between(64, least) : least;
    while (!shape.empty() && countOf(shape) != 0 && countOf(shape) < least) {
      int64_t &extent = shape[dice.between(0, std::ssize(shape) - 1)];
      int64_t most = least / (countOf(shape) / extent) + 1;
      extent = std::min(most, extent * dice.between(2, 40) + 1);
    }
    return shape;
  }

  Value fresh(TypeSet types, const Shape &shape) {
    return input(dice.data(dice.typeIn(types), shape));
  }

  Value operand(TypeSet types = kAllTypes, int64_t leastRank = 0) {
    if (Value value = find([&](Value v) {
          return isIn(dataOf(v).type, types) && dataOf(v).rank() >= leastRank;
        });
        value && dice.percent(88))
      return value;
    Shape shape = newShape();
    shape.resize(std::max(std::ssize(shape), leastRank), 3);
    return fresh(types, shape);
  }

  /// An operand that broadcasts with `shape`, but for a rare mistake.
  Value partner(TypeSet types, Shape shape) {
    bool isCareless = dice.percent(4);
    if (Value value = find([&](Value v) {
          return isIn(dataOf(v).type, types) &&
                 (isCareless || broadcast(dataOf(v).shape, shape));
        });
        value && dice.percent(45))
      return value;
    if (dice.percent(45))
      shape.erase(shape.begin(), shape.end() - dice.between(0, shape.size()));
    bool stretches = dice.percent(35);
    for (int64_t &extent : shape)
      if (stretches && dice.percent(50))
        extent = extent == 1 && countOf(shape) < maxElements / 3 ? 3 : 1;
    return fresh(types, shape);
  }

  static TypeSet only(ElementType type) {
    return 1U << static_cast<unsigned>(type);
  }

  std::optional<Overflow> overflow() {
    if (dice.percent(40))
      return std::nullopt;
    return dice.among({Overflow::Check, Overflow::Wrap, Overflow::Saturate});
  }

  int64_t spellAxis(int64_t axis, int64_t rank) {
    return dice.percent(25) ? axis - rank : axis;
  }

  /// A 1-D integer tensor that holds `entries`.
  Value list(const Shape &entries) {
    if (Value source =
            find([&](Value v) { return dataOf(v).shape == entries; });
        source && dice.percent(60))
      return insist(ShapeOfOp::create(builder, source));
    if (entries.size() > 1 && dice.percent(25)) {
      const auto *split = entries.begin() + dice.between(1, entries.size() - 1);
      SmallVector<Value> pieces{list({entries.begin(), split}),
                                list({split, entries.end()})};
      return insist(ConcatOp::create(builder, pieces, 0));
    }
    ElementType type = dice.typeIn(kSigned);
    Data data{type, {std::ssize(entries)}};
    for (int64_t entry : entries)
      if (!llvm::isIntN(samples::bitWidth(type), entry))
        data.type = ElementType::I64;
    for (int64_t entry : entries)
      data.elements.push_back(samples::fromBits(data.type, entry));
    return input(std::make_shared<Data>(data), /*isList=*/true);
  }

  Value addElementwise(OpKind kind, Value first = nullptr) {
    const OpInfo &info = infoOf(kind);
    bool quantizes = kind == OpKind::Quantize || kind == OpKind::Dequantize;
    SmallVector<Value> operands{first ? first : operand(info.takes)};
    const Data &x = dataOf(operands[0]);
    for (int i = 1; i < info.arity; ++i) {
      TypeSet types = dice.percent(70) ? only(x.type) : info.takes;
      if (quantizes)
        types = i == 1 ? kFloats : kQuantized;
      if (kind == OpKind::Select && i == 2)
        types = kBool;
      operands.push_back(partner(types, first ? Shape() : x.shape));
    }
    if (kind == OpKind::Select || (!quantizes && dice.percent(30)))
      std::reverse(operands.begin(), operands.end());

    TypeSet targets = kind == OpKind::Cast ? kAllTypes : 0;
    for (ElementType type : kElementTypes)
      targets |= byteWidth(type) == byteWidth(x.type) ? only(type) : 0;
    ElementType target = dice.typeIn(targets);
    if (!typeOp(kind,
                llvm::map_to_vector(operands,
                                    [&](Value v) { return dataOf(v).type; }),
                target)
             .ok())
      return nullptr;
    std::optional<Overflow> mode = overflow();
    Value result = createElementwise(builder, builder.getLoc(), kind, operands,
                                     mode, spell(target));
    if (auto op = result.getDefiningOp<QuantizeOp>(); op && dice.percent(50))
      op.setRoundingAttr(builder.getAttr<RoundingAttr>(Rounding::HalfAway));
    return offer(result.getDefiningOp());
  }

  /// What `--pleat-tabulate` looks for.
  void addQuantizedChain() {
    Value x = operand(kSetOf<int8_t, uint8_t>, 1);
    for (OpKind kind : {OpKind::Dequantize, dice.among(kOpTable).kind,
                        dice.among({OpKind::Tanh, OpKind::Exp, OpKind::Div}),
                        dice.among({OpKind::Quantize, OpKind::Cast})})
      if (Value next = addElementwise(kind, x))
        x = next;
  }

  template <class Op>
  void addShaping(Value x, Shape shape) {
    if (!shape.empty() && dice.percent(4))
      shape[dice.between(0, shape.size() - 1)] += dice.among({-2, -1, 1});
    if (dice.percent(50) && llvm::all_of(shape, [](auto e) { return e >= 0; }))
      offer(Op::create(builder, x, asArray(shape)));
    else
      offer(Op::create(builder, x, list(shape)));
  }

  void addBroadcast() {
    Value x = operand();
    Shape shape = dataOf(x).shape;
    if (dice.percent(60))
      shape.insert(shape.begin(), 1);
    for (int64_t &extent : shape)
      extent = extent == 1 ? dice.among({0, 1, 2, 2, 3, 3, 5, 40}) : extent;
    addShaping<BroadcastToOp>(x, shape);
  }

  void addReshape() {
    Value x = operand();
    int64_t count = countOf(dataOf(x).shape);
    Shape shape(dice.between(count == 1 ? 0 : 1, 4), 1);
    for (int64_t factor = 2; count > 1; ++factor)
      for (; count % factor == 0; count /= factor)
        shape[dice.between(0, shape.size() - 1)] *= factor;
    if (count == 0)
      shape[dice.between(0, shape.size() - 1)] = 0;
    if (!shape.empty() && dice.percent(35))
      shape[dice.between(0, shape.size() - 1)] = -1;
    addShaping<ReshapeOp>(x, shape);
  }

  void addIota() {
    Shape shape = dice.percent(80) ? dataOf(operand(kAllTypes, 1)).shape
                                   : Shape{dice.between(120, 260)};
    Type element = spell(dice.typeIn(kNumbers));
    int64_t axis = spellAxis(dice.between(0, shape.size() - 1), shape.size());
    std::optional<Overflow> mode = overflow();
    offer(dice.percent(50)
              ? IotaOp::create(builder, list(shape), element, axis, mode)
              : IotaOp::create(builder,
                               RankedTensorType::get(asArray(shape), element),
                               axis, mode));
  }

  void addConcat() {
    SmallVector<Value> pieces{operand(kAllTypes, 1)};
    const Data &x = dataOf(pieces[0]);
    int64_t axis = dice.between(0, x.rank() - 1);
    SmallVector<ElementType> types{x.type};
    for (int64_t more = dice.among({0, 1, 1, 1, 2, 3}); more > 0; --more) {
      Shape shape = x.shape;
      Value piece = find([&](Value v) {
        Shape other = dataOf(v).shape;
        if (other.size() != shape.size())
          return false;
        other[axis] = shape[axis];
        return other == shape || dice.percent(3);
      });
      shape[axis] = dice.between(0, 3);
      if (!piece || dice.percent(50))
        piece = fresh(dice.percent(75) ? only(x.type) : kAllTypes, shape);
      pieces.insert(dice.percent(50) ? pieces.begin() : pieces.end(), piece);
      types.push_back(dataOf(piece).type);
    }
    if (promote(types).ok())
      offer(ConcatOp::create(builder, pieces, spellAxis(axis, x.rank())));
  }

  void addSlice() {
    Value x = operand(kAllTypes, 1);
    const Data &data = dataOf(x);
    Shape axes = dice.permutation(data.rank());
    bool namesAxes = dice.percent(50);
    if (!namesAxes)
      llvm::sort(axes);
    axes.resize(dice.between(1, data.rank()));
    std::array<Shape, 3> bounds;
    for (int64_t &axis : axes) {
      int64_t extent = data.shape[axis];
      int64_t step = dice.percent(6)
                         ? dice.among<int64_t>({0, INT64_MAX, INT64_MIN, 100})
                         : dice.among({1, 1, 1, 1, 2, 3, -1, -1, -2});
      std::array ends{dice.between(0, extent / 3),
                      extent - dice.between(0, extent / 3)};
      for (int i : {0, 1}) {
        int64_t end = ends[i ^ (step < 0)];
        bounds[i].push_back(
            dice.percent(12)
                ? dice.among<int64_t>({INT64_MAX, INT64_MIN, -extent - 1, 0})
                : end - (dice.percent(25) && end < extent ? extent : 0));
      }
      bounds[2].push_back(step);
      axis = spellAxis(axis, data.rank());
    }
    ArrayRef<int64_t> named = namesAxes ? asArray(axes) : ArrayRef<int64_t>();
    if (dice.percent(40)) {
      std::array lists{list(bounds[0]), list(bounds[1]),
                       dice.percent(70) ? list(bounds[2]) : nullptr};
      offer(SliceOp::create(builder, x, lists[0], lists[1], lists[2], named));
      return;
    }
    for (Shape &bound : bounds)
      if (dice.percent(25))
        bound.clear();
    offer(SliceOp::create(builder, x, asArray(bounds[0]), asArray(bounds[1]),
                          asArray(bounds[2]), named));
  }

  void addGather() {
    Value x = operand(kAllTypes, 1);
    int64_t axis = dice.between(0, dataOf(x).rank() - 1);
    int64_t extent = dataOf(x).shape[axis];
    Value indices = find([&](Value v) { return isInteger(dataOf(v).type); });
    if (!indices || dice.percent(75)) {
      ElementType type = dice.typeIn(kIntegers);
      Shape shape = dice.among<Shape>({{}, {0}, {1}, {3}, {2, 2}, {extent}});
      int64_t reach = std::min<int64_t>(
          std::max<int64_t>(extent, 1) + (dice.percent(10) ? 1 : 0),
          byteWidth(type) == 1 ? INT8_MAX : INT16_MAX);
      indices = input(
          dice.integers(type, shape, isSigned(type) ? -reach : 0, reach - 1));
    }
    offer(GatherOp::create(builder, x, indices,
                           spellAxis(axis, dataOf(x).rank())));
  }

  /// Some element of a tensor, or the scalar itself.
  Value extract(Value x) {
    if (!isTensor(x))
      return x;
    if (!shapeOf(x.getType()) || dataOf(x).elements.empty())
      return nullptr;
    SmallVector<Value> indices;
    for (int64_t extent : dataOf(x).shape)
      indices.push_back(
          index(dice.percent(50) ? 0 : dice.between(0, extent - 1)));
    return offer(tensor::ExtractOp::create(builder, x, indices));
  }

  void addGlue() {
    Value x = operand();
    const Data &data = dataOf(x);
    if (!isTensor(x)) {
      SmallVector<Value> elements{x};
      while (dice.percent(50))
        elements.push_back(
            find([&](Value v) { return v.getType() == x.getType(); }));
      Shape shape(elements.size() == 1 && dice.percent(50) ? 0 : 1,
                  elements.size());
      offer(tensor::FromElementsOp::create(
          builder, tensorOf(shape, x.getType()), elements));
    } else if (dice.percent(40)) {
      extract(x);
    } else if (data.rank() > 0 && dice.percent(35)) {
      offer(tensor::DimOp::create(builder, x,
                                  index(dice.between(0, data.rank() - 1))));
    } else {
      convert(x, loosen(tensorOf(data.shape, getElementTypeOrSelf(x)), 25));
    }
  }

  /// Fills a block, and yields values of these types and of the ranks of
  /// `likes`.
  void addBlock(Block &block, ValueRange likes, TypeRange types) {
    OpBuilder::InsertionGuard guard(builder);
    llvm::SaveAndRestore deeper(depth, depth + 1);
    builder.setInsertionPointToEnd(&block);
    for (int64_t steps = dice.between(0, 3); steps > 0; --steps)
      addStep();
    SmallVector<Value> yielded;
    for (auto [like, type] : llvm::zip_equal(likes, types)) {
      Value value = find([&, like = like, type = type](Value v) {
        return isTensor(v) == isTensor(like) &&
               dataOf(v).rank() == dataOf(like).rank() &&
               hasShape(type, dataOf(v).shape);
      });
      yielded.push_back(convert(value, type));
    }
    if (dice.percent(likes.empty() ? 100 : 10))
      KeepOp::create(builder, scope.back());
    scf::YieldOp::create(builder, yielded);
    llvm::erase_if(scope,
                   [&](Value v) { return v.getParentBlock() == &block; });
  }

  /// Some values, each cast to a type that may say less.
  SmallVector<Value> looseOperands(int64_t count, int unrankedChance) {
    SmallVector<Value> values;
    while (std::ssize(values) < count) {
      Value x = operand();
      values.push_back(convert(x, loosen(x.getType(), unrankedChance)));
    }
    return values;
  }

  void addBranch() {
    Value condition = extract(operand());
    if (!condition)
      return;
    condition = convert(condition, builder.getI1Type());
    SmallVector<Value> likes = looseOperands(dice.among({0, 1, 1, 1, 2}), 15);
    TypeRange types = ValueRange(likes).getTypes();
    auto branch = scf::IfOp::create(builder, types, condition, true,
                                    !likes.empty() || dice.percent(50));
    for (Region &region : branch->getRegions())
      for (Block &block : region)
        addBlock(block, likes, types);
    offer(branch);
  }

  void addLoop() {
    SmallVector<Value> firsts = looseOperands(dice.between(1, 2), 15);
    std::array bounds{index(dice.between(0, 1)),
                      input(dice.integers(ElementType::I64, {}, 0, 4),
                            /*isList=*/true, builder.getIndexType()),
                      index(dice.among({1, 1, 2}))};
    auto loop =
        scf::ForOp::create(builder, bounds[0], bounds[1], bounds[2], firsts);
    define(loop.getInductionVar(), interpreter.values.at(bounds[0]));
    for (auto [argument, first] : llvm::zip(loop.getRegionIterArgs(), firsts))
      define(argument, interpreter.values.at(first));
    addBlock(*loop.getBody(), firsts, loop.getResultTypes());
    offer(loop);
  }

  void addCall() {
    SmallVector<Value> arguments = looseOperands(dice.between(1, 3), 30);
    func::FuncOp callee;
    {
      OpBuilder::InsertionGuard guard(builder);
      callee = startFunction("f" + std::to_string(++functions));
      callee.setPrivate();
      callee.setNoInline(dice.percent(30));
      llvm::SaveAndRestore inside(function, callee);
      llvm::SaveAndRestore deeper(depth, depth + 1);
      llvm::SaveAndRestore isolated(scope, {});
      for (Value argument : arguments)
        define(callee.front().addArgument(argument.getType(), builder.getLoc()),
               interpreter.values.at(argument));
      for (int64_t steps = dice.between(0, 3); steps > 0; --steps)
        addStep();
      finishFunction();
    }
    // A second call may bring other extents.
    while (offer(func::CallOp::create(builder, callee, arguments)) &&
           dice.percent(30))
      for (Value &argument : arguments)
        argument = find([&](Value v) {
          return v.getType() == argument.getType() &&
                 dataOf(v).rank() == dataOf(argument).rank();
        });
  }

  void addStep() {
    using enum OpKind;
    int64_t roll = dice.between(depth == kMaxDepth ? 10 : 0, 99);
    auto takes = [&](int share) { return (roll -= share) < 0; };
    if (takes(4)) {
      addBranch();
    } else if (takes(3)) {
      addLoop();
    } else if (takes(3)) {
      addCall();
    } else if (takes(5)) {
      addGlue();
    } else if (takes(4)) {
      addBroadcast();
    } else if (takes(5)) {
      addReshape();
    } else if (takes(2)) {
      addIota();
    } else if (takes(5)) {
      addConcat();
    } else if (takes(7)) {
      addSlice();
    } else if (takes(4)) {
      addGather();
    } else if (takes(6)) {
      Value x = operand(kAllTypes, dice.among({0, 2, 2}));
      offer(TransposeOp::create(builder, x,
                                asArray(dice.permutation(dataOf(x).rank()))));
    } else if (takes(2)) {
      offer(ShapeOfOp::create(builder, operand()));
    } else if (takes(2)) {
      Value q = operand(kSetOf<int8_t, uint8_t>);
      Value table = input(dice.data(dice.typeIn(kAllTypes), {256}), true);
      offer(LookupOp::create(builder, table, q));
    } else if (takes(1)) {
      addQuantizedChain();
    } else if (takes(21)) {
      addElementwise(dice.among({Add, Add, Sub, Mul, Mul, Div, Mod, Neg, Abs,
                                 Cast, Cast, Cast, Select, Select, Lt, Max}));
    } else {
      addElementwise(dice.among(kOpTable).kind);
    }
  }

  int64_t maxElements;
  int depth = 0;
  int functions = 0;
};

} // namespace

RandomProgram generate(MLIRContext &context, uint64_t seed, int steps) {
  // Some of the ops that are tried do not verify.
  ScopedDiagnosticHandler quiet(&context, [](Diagnostic &) {});
  int64_t maxElements = seed % 100 == 50 ? kMaxGeneratedElements
                        : seed % 8 == 7  ? kMedium
                                         : kSmall;
  return Generator(context, seed, maxElements).run(steps);
}

std::vector<Input> vary(std::vector<Input> inputs, TypeRange types,
                        Dice &dice) {
  std::map<int64_t, int64_t> changes;
  auto change = [&](int64_t extent) {
    auto other = dice.among<int64_t>({0, 1, extent, extent, extent + 1, 37});
    return dice.percent(6) ? 1 : changes.emplace(extent, other).first->second;
  };
  for (auto [input, type] : llvm::zip_equal(inputs, types)) {
    Data data = *input.data;
    if (input.isList) {
      for (Element &entry : data.elements)
        if (isInteger(data.type) && entry.toIndex() >= 0 &&
            entry.toIndex() < kSmall && dice.percent(20))
          entry = samples::fromBits(data.type, change(entry.toIndex()));
    } else {
      for (auto [extent, declared] : llvm::zip(data.shape, *shapeOf(type)))
        extent = declared == kDynamic ? change(extent) : extent;
      if (countOf(data.shape) > kMaxGeneratedElements)
        continue;
      data.elements.resize(countOf(data.shape));
      for (Element &element : data.elements)
        element = input.data->elements.empty()
                      ? Dice::number(data.type, 1)
                      : dice.among(input.data->elements);
    }
    input.data = std::make_shared<Data>(std::move(data));
  }
  return inputs;
}

TypedAttr attributeOf(const Data &data, Type type) {
  std::vector<std::byte> bytes = samples::pack(data.elements);
  return makeDense(type, {data.type, data.shape, {}, bytes.data()});
}

} // namespace pleat::reference
