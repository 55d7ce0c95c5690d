#include "passes/lower/emit/Status.h"

#include "passes/lower/Abi.h"

using namespace mlir;

namespace pleat {

Symbol wordOf(const Symbol &value) {
  return visitType(value.type(), [&]<class T>(T) {
    if constexpr (std::is_same_v<T, bool>)
      return convert<uint64_t>(Condition::from(value)).rep;
    else
      return convert<uint64_t>(bitsOf(Num<Traced, T>::from(value))).rep;
  });
}

Status::Code Status::record(Condition condition, FaultKind kind,
                            Message message) {
  Holes holes;
  int32_t site = emit.globals.addFaultSite(
      encodeFaultSite(kind, emit.getLoc(), message(holes)));
  if (holes.recorded.empty())
    return site;
  emit.when(condition, {}, [&] {
    for (auto [word, value] : llvm::enumerate(holes.recorded)) {
      memref::StoreOp::create(emit, emit.valueOf(wordOf(value)),
                              emit.function.getArguments().back(),
                              emit.indexValue(static_cast<int64_t>(word)));
    }
    return Symbols{};
  });
  return site;
}

void Status::check(Condition fails, FaultKind kind, Message message) {
  if (skipsChecks || isNever(fails))
    return;
  if (beforeNextCheck)
    std::exchange(beforeNextCheck, nullptr)();
  Condition isFirst = fails & isRunning();
  if (!isNever(isFirst))
    code = select(isFirst, record(isFirst, kind, message), code);
}

Symbols Status::ifRunning(ArrayRef<ElementType> types,
                          function_ref<Symbols()> body) {
  Symbols otherwise;
  for (ElementType type : types)
    otherwise.push_back(Symbol::of({type, 0}));
  Code before = code;
  otherwise.push_back(before.rep);
  Symbols results = emit.when(isRunning(), otherwise, [&] {
    code = 0;
    Symbols values = body();
    values.push_back(code.rep == Code(0).rep ? before.rep : code.rep);
    return values;
  });
  code = Code::from(results.back());
  results.pop_back();
  return results;
}

void Status::ifRunning(function_ref<void()> body) {
  ifRunning({}, [&] {
    body();
    return Symbols{};
  });
}

void Status::onlyIf(Condition condition, function_ref<void()> body) {
  Symbols after = emit.when(condition, {code.rep}, [&] {
    body();
    return Symbols{code.rep};
  });
  code = Code::from(after.front());
}

void Status::forEach(
    const Indices &sizes, Symbols carried,
    function_ref<Symbols(const Indices &, const Symbols &)> body) {
  Indices index;
  std::function<Symbols(const Symbols &)> nest = [&](const Symbols &state) {
    if (index.size() < sizes.size())
      return emit.repeat(0, sizes[index.size()], state,
                         [&](Index i, const Symbols &inner) {
                           index.push_back(i);
                           Symbols next = nest(inner);
                           index.pop_back();
                           return next;
                         });
    code = Code::from(state.back());
    Symbols next = body(index, {state.begin(), state.end() - 1});
    next.push_back(code.rep);
    return next;
  };
  carried.push_back(code.rep);
  code = Code::from(
      emit.when(!isEmpty(sizes), carried, [&] { return nest(carried); })
          .back());
}

void Status::forEach(const Indices &sizes,
                     function_ref<void(const Indices &)> body) {
  forEach(sizes, {}, [&](const Indices &index, const Symbols &) {
    body(index);
    return Symbols{};
  });
}

} // namespace pleat
