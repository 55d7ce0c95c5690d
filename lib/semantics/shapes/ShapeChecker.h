// What a shape rule reports its faults to.
#ifndef PLEAT_SEMANTICS_SHAPES_SHAPECHECKER_H
#define PLEAT_SEMANTICS_SHAPES_SHAPECHECKER_H

#include "semantics/Faults.h"
#include "semantics/shapes/Indices.h"

#include <map>

namespace pleat {

/// Gives the text for the values in a fault's message. A literal is spelled
/// out. Any other value is a hole to fill at run time, or else a `?`.
class Holes {
public:
  explicit Holes(bool areFilledLater) : areFilledLater(areFilledLater) {}

  std::string operator()(const Symbol &value);
  std::string operator()(const Index &value) { return (*this)(value.rep); }
  wording::Texts each(const Indices &values);
  std::string list(const Indices &values) {
    return wording::list(each(values));
  }

  /// The value of each hole.
  Symbols recorded;

private:
  bool areFilledLater;
};

/// A rule goes on after a check that fails, as compiled code does. So its sums
/// must be safe on any extents.
class ShapeChecker {
public:
  using Message = absl::FunctionRef<std::string(Holes &)>;

  virtual ~ShapeChecker() = default;

  /// Faults if `fails` holds, unless something has faulted already.
  virtual void check(Condition fails, FaultKind kind, Message message) = 0;

  /// An integer about which this checker knows nothing. Only a checker that
  /// takes unranked operands is asked for one.
  virtual Index unknownIndex() = 0;

  /// `a / b`. It may be anything unless `b` is positive and divides `a`.
  virtual Index exactQuotient(const Index &a, const Index &b) {
    return quotient(a, select(b == 0, 1, b));
  }

  /// Notes that `result` is the broadcast of `a` and `b`, neither a literal.
  void noteBroadcast(const Index &result, const Index &a, const Index &b);
  /// Whether `b` has already been broadcast into `a`, so that broadcasting the
  /// two gives `a` and cannot fault.
  [[nodiscard]] bool covers(const Index &a, const Index &b) const;
  /// Whether two extents or shapes are sure to be equal.
  [[nodiscard]] bool isSame(const Index &a, const Index &b) const {
    return covers(a, b) && covers(b, a);
  }
  [[nodiscard]] bool isSame(const Indices &a, const Indices &b) const;

private:
  /// The extents that one is the broadcast of, sorted.
  using Sources = absl::InlinedVector<const void *, 4>;
  [[nodiscard]] Sources sourcesOf(const Index &extent) const;

  std::map<const void *, Sources> sources;
};

} // namespace pleat

#endif // PLEAT_SEMANTICS_SHAPES_SHAPECHECKER_H
