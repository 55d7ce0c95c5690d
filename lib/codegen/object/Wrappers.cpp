#include "codegen/object/Wrappers.h"

#include "codegen/object/Helpers.h"
#include "codegen/object/Runtime.h"
#include "semantics/Faults.h"

#include <fmt/format.h>

#include "llvm/IR/Module.h"

using namespace llvm;

namespace pleat {
namespace {

using Role = Parameter::Role;
using Extents = SmallVector<Value *, 4>;

/// The fields of a memref's descriptor.
constexpr unsigned kMemoryField = 0;
constexpr unsigned kSizesField = 3;

/// "[{0:i64}, {1:i64}]"
std::string shapeHoles(size_t rank) {
  wording::Texts holes;
  for (size_t axis = 0; axis < rank; ++axis)
    holes.push_back(wording::hole(axis, ElementType::I64));
  return wording::list(holes);
}

/// Builds one exported function. That checks each C argument, passes the
/// tensors on as memrefs, and stores what the callee returns where the caller
/// wants it.
class WrapperBuilder : IRBuilder<> {
public:
  WrapperBuilder(Module &module, const TargetMachine &target,
                 const Export &exported, int64_t recordWords,
                 std::vector<Outcome> &outcomes)
      : IRBuilder(module.getContext()), module(module), target(target),
        exported(exported), recordWords(recordWords), outcomes(outcomes) {}

  void run(Function *callee) {
    declare();
    for (auto [i, argument] : enumerate(arguments))
      passArgument(i, argument);
    for (auto [i, result] : enumerate(results)) {
      if (exported.isCompanion)
        passShape(result);
      else
        passResult(i, result);
    }
    passMemRef(record, {getInt64(recordWords)});
    Value *returned =
        callee ? callInDefaultFloatMode(*this, target, callee, passed)
               : getInt32(0);
    if (exported.isCompanion)
      CreateRet(returned);
    else
      finish(returned);
  }

private:
  /// The C parameters for one argument or result.
  struct Slot {
    const ValueType *type = nullptr;
    Value *value = nullptr;
    Extents extents;
    Value *capacity = nullptr;
    Value *shape = nullptr;
  };

  /// With no promise of extension, a narrow integer suits every convention.
  Type *typeOf(const Parameter &parameter) {
    if (parameter.role == Role::Extent || parameter.role == Role::Capacity)
      return getInt64Ty();
    if (parameter.role != Role::Scalar)
      return getPtrTy();
    ElementType type = exported.signature.arguments[parameter.index].element;
    if (type == ElementType::F32)
      return getFloatTy();
    return type == ElementType::F64 ? getDoubleTy()
                                    : getIntNTy(8 * byteWidth(type));
  }

  std::vector<Slot> slotsFor(ArrayRef<ValueType> types) {
    std::vector<Slot> slots;
    for (const ValueType &type : types) {
      Slot &slot = slots.emplace_back(Slot{&type});
      for (int64_t extent : type.shape)
        slot.extents.push_back(getInt64(extent));
    }
    return slots;
  }

  void declare() {
    std::vector<Parameter> parameters = exported.parameters();
    SmallVector<Type *> types;
    for (const Parameter &parameter : parameters)
      types.push_back(typeOf(parameter));
    types.push_back(getPtrTy());
    function =
        Function::Create(FunctionType::get(getInt32Ty(), types, false),
                         Function::ExternalLinkage, exported.symbol, module);
    function->setDoesNotThrow();
    SetInsertPoint(newBlock());

    arguments = slotsFor(exported.signature.arguments);
    results = slotsFor(exported.signature.results);
    for (auto [parameter, value] : zip(parameters, function->args())) {
      size_t i = parameter.index;
      switch (parameter.role) {
      case Role::Scalar:
      case Role::Elements:
        arguments[i].value = &value;
        break;
      case Role::Extent:
        arguments[i].extents[parameter.axis] = &value;
        break;
      case Role::Result:
        results[i].value = &value;
        break;
      case Role::Capacity:
        results[i].capacity = &value;
        break;
      case Role::ResultShape:
        results[i].shape = orSpare(&value, results[i].extents.size());
        break;
      }
    }
    record = orSpare(function->getArg(parameters.size()), recordWords);
    spans = CreateAlloca(
        ArrayType::get(getInt64Ty(), 2 * (arguments.size() + results.size())));
  }

  BasicBlock *newBlock() { return BasicBlock::Create(Context, "", function); }

  /// `pointer`, or as many `words` on the stack if that is null. So the caller
  /// may pass null for what it does not want.
  Value *orSpare(Value *pointer, size_t words) {
    Value *spare = CreateAlloca(ArrayType::get(getInt64Ty(), words));
    return CreateSelect(CreateIsNull(pointer), spare, pointer);
  }

  void storeWords(ArrayRef<Value *> words, Value *memory, size_t first = 0) {
    for (auto [i, word] : enumerate(words))
      CreateStore(word, CreateConstGEP1_64(getInt64Ty(), memory, first + i));
  }

  /// Returns `status` if `condition` holds, with `words` in the record.
  void leaveIf(Value *condition, Value *status, ArrayRef<Value *> words = {}) {
    BasicBlock *leave = newBlock();
    BasicBlock *next = newBlock();
    CreateCondBr(condition, leave, next);
    SetInsertPoint(leave);
    storeWords(words, record);
    CreateRet(status);
    SetInsertPoint(next);
  }

  /// The same with the status for `message`, which joins `outcomes` if it is
  /// new.
  void refuseIf(Value *condition, const std::string &message,
                ArrayRef<Value *> words = {},
                std::string_view kind = kBadArgument) {
    if (condition == getFalse())
      return;
    auto known = find_if(outcomes, [&](const Outcome &outcome) {
      return outcome.message == message && outcome.place == exported.place;
    });
    if (known == outcomes.end())
      known = outcomes.insert(known, {kind, exported.place, message});
    leaveIf(condition, getInt32(known - outcomes.begin() + 1), words);
  }

  Value *productOf(ArrayRef<Value *> extents) {
    Value *product = getInt64(1);
    for (Value *extent : extents)
      product = CreateMul(product, extent);
    return product;
  }

  void checkExtents(size_t index, const Slot &argument) {
    Value *isNegative = getFalse();
    Value *isEmpty = getFalse();
    Value *isHuge = getFalse();
    Value *count = getInt64(1);
    for (Value *extent : argument.extents) {
      isNegative = CreateOr(isNegative, CreateIsNeg(extent));
      isEmpty = CreateOr(isEmpty, CreateIsNull(extent));
      Value *product =
          CreateBinaryIntrinsic(Intrinsic::umul_with_overflow, count, extent);
      count = CreateExtractValue(product, 0);
      isHuge = CreateOr(isHuge, CreateExtractValue(product, 1));
    }
    isHuge = CreateOr(isHuge, CreateICmpUGT(count, limitOf(argument)));
    std::string shape = shapeHoles(argument.extents.size());
    refuseIf(
        isNegative,
        fmt::format("argument {}: {}", index, wording::negativeExtent(shape)),
        argument.extents);
    refuseIf(CreateAnd(isHuge, CreateNot(isEmpty)),
             fmt::format("argument {}: the shape {} does not fit in memory",
                         index, shape),
             argument.extents);
  }

  Value *limitOf(const Slot &slot) {
    return getInt64(maxElements(target, slot.type->element));
  }

  void checkNotNull(const Slot &slot, const std::string &name) {
    refuseIf(CreateAnd(CreateIsNull(slot.value),
                       CreateIsNotNull(productOf(slot.extents))),
             name + " is null");
  }

  void addSpan(const Slot &slot, Value *count) {
    storeWords({CreatePtrToInt(slot.value, getInt64Ty()),
                CreateMul(count, getInt64(byteWidth(slot.type->element)))},
               spans, 2 * spanCount++);
  }

  /// Passes the fields of a dense memref's descriptor: two pointers, the
  /// offset, the sizes and the strides.
  void passMemRef(Value *memory, ArrayRef<Value *> extents) {
    passed.append({memory, memory, getInt64(0)});
    append_range(passed, extents);
    for (size_t axis = 0; axis < extents.size(); ++axis)
      passed.push_back(productOf(extents.drop_front(axis + 1)));
  }

  void passArgument(size_t index, const Slot &argument) {
    if (!argument.type->isTensor)
      return passed.push_back(argument.type->element == ElementType::Bool
                                  ? CreateIsNotNull(argument.value)
                                  : argument.value);
    if (!isStatic(argument.type->shape))
      checkExtents(index, argument);
    if (exported.reads[index])
      checkNotNull(argument, fmt::format("argument {}", index));
    if (!exported.isCompanion)
      addSpan(argument, productOf(argument.extents));
    passMemRef(argument.value, argument.extents);
  }

  void passShape(const Slot &result) {
    if (isStatic(result.type->shape))
      storeWords(result.extents, result.shape);
    else
      passMemRef(result.shape, {getInt64(result.extents.size())});
  }

  void passResult(size_t index, Slot &result) {
    std::string name = fmt::format("result {}", index);
    Extents room = result.extents;
    if (result.capacity) {
      refuseIf(CreateIsNeg(result.capacity), name + " has a negative capacity");
      result.capacity =
          CreateSelect(CreateIsNull(result.value), getInt64(0),
                       CreateBinaryIntrinsic(Intrinsic::umin, result.capacity,
                                             limitOf(result)));
      room = {result.capacity};
    } else {
      checkNotNull(result, name);
    }
    // A scalar is stored last, so it may go anywhere.
    if (!result.type->isTensor)
      return;
    addSpan(result, productOf(room));
    if (spanCount > 1)
      refuseIf(
          CreateCall(overlapTest(module), {spans, getInt32(spanCount - 1)}),
          name + " overlaps another buffer");
    passMemRef(result.value, room);
  }

  /// A result that did not fit is in memory of its own, which C never sees.
  void release(Value *memory, const Slot &result) {
    CreateCall(module.getOrInsertFunction("free", getVoidTy(), getPtrTy()),
               CreateSelect(CreateICmpEQ(memory, result.value),
                            ConstantPointerNull::get(getPtrTy()), memory));
  }

  /// Stores the scalars and the shapes that the callee has returned, and
  /// returns its status, or else that for a buffer which was too small.
  void finish(Value *returned) {
    unsigned field = 0;
    auto next = [&] {
      return returned->getType()->isStructTy()
                 ? CreateExtractValue(returned, field++)
                 : returned;
    };
    for (Slot &result : results) {
      if (!result.type->isTensor) {
        Value *value = next();
        if (value->getType()->isIntegerTy(1))
          value = CreateZExt(value, getInt8Ty());
        CreateStore(value, result.value);
      } else if (result.capacity) {
        Value *memref = next();
        release(CreateExtractValue(memref, kMemoryField), result);
        for (auto [axis, extent] : enumerate(result.extents))
          extent = CreateExtractValue(
              memref, {kSizesField, static_cast<unsigned>(axis)});
        storeWords(result.extents, result.shape);
      }
    }
    Value *status = next();
    leaveIf(CreateIsNotNull(status), status);
    for (auto [i, result] : enumerate(results)) {
      if (!result.capacity)
        continue;
      size_t rank = result.extents.size();
      Extents words = result.extents;
      words.push_back(result.capacity);
      refuseIf(CreateICmpSGT(productOf(result.extents), result.capacity),
               fmt::format("result {} has the shape {}, but its buffer holds "
                           "{} element(s)",
                           i, shapeHoles(rank),
                           wording::hole(rank, ElementType::I64)),
               words, kBufferTooSmall);
    }
    CreateRet(getInt32(0));
  }

  Module &module;
  const TargetMachine &target;
  const Export &exported;
  int64_t recordWords;
  std::vector<Outcome> &outcomes;

  Function *function = nullptr;
  std::vector<Slot> arguments;
  std::vector<Slot> results;
  Value *record = nullptr;
  /// See `overlapTest`.
  Value *spans = nullptr;
  unsigned spanCount = 0;
  /// The callee's arguments so far.
  SmallVector<Value *> passed;
};

} // namespace

void addWrapper(Module &module, const TargetMachine &target,
                const Export &exported, Function *callee, int64_t recordWords,
                std::vector<Outcome> &outcomes) {
  WrapperBuilder(module, target, exported, recordWords, outcomes).run(callee);
}

int64_t maxElements(const TargetMachine &target, ElementType type) {
  return std::min(kMaxElements,
                  maxIntN(target.getPointerSizeInBits(0)) / byteWidth(type));
}

} // namespace pleat
