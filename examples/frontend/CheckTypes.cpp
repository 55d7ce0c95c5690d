// What a type checker asks, with no IR and no LLVM.
#include "pleat/Eval.h"

#include <iostream>

using namespace pleat;

int main() {
  auto one = evaluate(OpKind::Mod, {Scalar::of(-7), Scalar::of(2)});
  auto type = promoteTypes(ElementType::I8, ElementType::U8);
  auto shape = broadcast({kDynamic, 1}, {3});
  auto sum = evaluate(OpKind::Add, {Scalar::of(INT32_MAX), Scalar::of(1)});
  bool overflows = faultOf(sum.status()) == FaultKind::Overflow;

  std::cout << one->toString() << '\n'
            << toString(*type) << '\n'
            << TensorSpec::tensor(*type, *shape).toString() << '\n'
            << (overflows ? "overflow" : "fits") << '\n';
}
