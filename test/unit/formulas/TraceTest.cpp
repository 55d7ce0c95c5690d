// What the formulas ask of a target.
#include "semantics/machines/Trace.h"
#include "test/unit/formulas/Check.h"

namespace pleat::samples {
namespace {

/// Follows every path once, and counts the steps that would need a math library
/// on a target with only an f32 unit.
class LibraryTracer final : public Tracer {
public:
  int libraryCalls = 0;

  Symbol unknown(ElementType type) { return {this, nullptr, {type, 0}}; }

  Symbol apply(Primitive primitive, ElementType result,
               std::span<const Symbol>) override {
    if (primitive == Primitive::Sqrt && result == ElementType::F64)
      ++libraryCalls;
    return unknown(result);
  }

  Symbol branch(Symbol, absl::FunctionRef<Symbol()> taken, Symbol) override {
    return unknown(taken().type());
  }

  Symbols loop(const Symbols &initial,
               absl::FunctionRef<Symbol(const Symbols &)> goOn,
               absl::FunctionRef<Symbols(const Symbols &)> advance) override {
    Symbols state(initial.size(), unknown(initial.front().type()));
    goOn(state);
    return advance(state);
  }

  Symbol read(ElementType type, const void *, int64_t, Symbol) override {
    return unknown(type);
  }

  Symbol call(std::string_view, std::span<const Symbol>) override {
    ++libraryCalls;
    return unknown(ElementType::F64);
  }
};

int libraryCallsOf(const TypedOp &op, RarePaths rarePaths) {
  LibraryTracer tracer;
  TracedMachine machine(tracer, rarePaths);
  Symbols operands;
  for (int i = 0; i < op.arity(); ++i)
    operands.push_back(tracer.unknown(op.operands[i]));
  EXPECT_EQ(trace(machine, op, operands).type(), op.result);
  return tracer.libraryCalls;
}

TEST(Trace, OnlyF64FunctionsNeedALibrary) {
  for (const OpInfo &info : kOpTable) {
    for (const TypedOp &op : variantsOf(info.kind)) {
      bool isCalled = op.result == ElementType::F64 &&
                      (info.ulpBound > 0 || info.kind == OpKind::Sqrt);
      EXPECT_EQ(libraryCallsOf(op, RarePaths::Take) > 0, isCalled)
          << info.mnemonic << " on " << nameOf(op.result);
      // The kernels have room for one call per element.
      EXPECT_EQ(libraryCallsOf(op, RarePaths::Flag), isCalled ? 1 : 0)
          << info.mnemonic << " on " << nameOf(op.result);
    }
  }
}

} // namespace
} // namespace pleat::samples
