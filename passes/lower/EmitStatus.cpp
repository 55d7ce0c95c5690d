// The status, and the control flow that carries it.
#include "passes/lower/Abi.h"
#include "passes/lower/Emitter.h"

using namespace mlir;

namespace pleat {

std::string Holes::operator()(const Symbol &value) {
  if (value.isLiteral())
    return value.literal.toString();
  recorded.push_back(value);
  return wording::hole(std::ssize(recorded) - 1, value.type());
}

wording::Texts Holes::each(const Indices &values) {
  wording::Texts texts;
  for (const Index &value : values)
    texts.push_back((*this)(value));
  return texts;
}

Emitter::Status Emitter::record(Condition condition, FaultKind kind,
                                Message message) {
  Holes holes;
  int32_t site =
      globals.addFaultSite(encodeFaultSite(kind, getLoc(), message(holes)));
  if (holes.recorded.empty())
    return site;
  when(condition, {}, [&] {
    for (auto [word, value] : llvm::enumerate(holes.recorded)) {
      Symbol bits = visitType(value.type(), [&, &v = value]<class T>(T) {
        if constexpr (std::is_same_v<T, bool>)
          return convert<uint64_t>(Condition::from(v)).rep;
        else
          return convert<uint64_t>(bitsOf(Num<Traced, T>::from(v))).rep;
      });
      memref::StoreOp::create(*this, valueOf(bits),
                              function.getArguments().back(),
                              indexValue(static_cast<int64_t>(word)));
    }
    return Symbols{};
  });
  return site;
}

void Emitter::check(Condition condition, FaultKind kind, Message message) {
  if (TracedMachine::isNever(condition))
    return;
  Condition isFirst = condition & isRunning();
  if (!TracedMachine::isNever(isFirst))
    status = select(isFirst, record(isFirst, kind, message), status);
}

Symbols Emitter::ifRunning(ArrayRef<ElementType> types,
                           function_ref<Symbols()> body) {
  Symbols otherwise;
  for (ElementType type : types)
    otherwise.push_back(Symbol::of({type, 0}));
  Status before = status;
  otherwise.push_back(before.rep);
  Symbols results = when(isRunning(), otherwise, [&] {
    status = 0;
    Symbols values = body();
    values.push_back(status.rep == Status(0).rep ? before.rep : status.rep);
    return values;
  });
  status = Status::from(results.back());
  results.pop_back();
  return results;
}

void Emitter::ifRunning(function_ref<void()> body) {
  ifRunning({}, [&] {
    body();
    return Symbols{};
  });
}

void Emitter::onlyIf(Condition condition, function_ref<void()> body) {
  Symbols after = when(condition, {status.rep}, [&] {
    body();
    return Symbols{status.rep};
  });
  status = Status::from(after.front());
}

void Emitter::forEach(
    const Indices &sizes, Symbols carried,
    function_ref<Symbols(const Indices &, const Symbols &)> body) {
  Indices index;
  std::function<Symbols(const Symbols &)> nest = [&](const Symbols &state) {
    if (index.size() < sizes.size())
      return repeat(0, sizes[index.size()], state,
                    [&](Index i, const Symbols &inner) {
                      index.push_back(i);
                      Symbols next = nest(inner);
                      index.pop_back();
                      return next;
                    });
    status = Status::from(state.back());
    Symbols next = body(index, {state.begin(), state.end() - 1});
    next.push_back(status.rep);
    return next;
  };
  carried.push_back(status.rep);
  status = Status::from(
      when(!isEmpty(sizes), carried, [&] { return nest(carried); }).back());
}

void Emitter::forEach(const Indices &sizes,
                      function_ref<void(const Indices &)> body) {
  forEach(sizes, {}, [&](const Indices &index, const Symbols &) {
    body(index);
    return Symbols{};
  });
}

} // namespace pleat
