// Compiles a program to an object file. It lies apart, so that only a frontend
// that asks for one links all of LLVM's targets.
#include "api/ProgramState.h"
#include "codegen/object/Object.h"
#include "codegen/object/Target.h"
#include "semantics/Errors.h"

namespace pleat {

absl::StatusOr<Object>
Program::compileObject(const ObjectOptions &options) const {
  PLEAT_TRY(checkObjectOptions(options));
  PLEAT_TRY_ASSIGN(auto target, createTarget(options.target));
  CallScope scope(*state->context);
  std::optional<Object> object =
      pleat::compileObject(*state->visibleModule(), *target, options);
  PLEAT_TRY(scope.statusOf(mlir::success(object.has_value())));
  return *std::move(object);
}

} // namespace pleat
