// What a shape rule reports its faults to.
#ifndef PLEAT_SEMANTICS_SHAPES_SHAPECHECKER_H
#define PLEAT_SEMANTICS_SHAPES_SHAPECHECKER_H

#include "semantics/Faults.h"
#include "semantics/shapes/Indices.h"

#include <map>

namespace pleat {

/// Gives the text for the values in a fault's message. A literal is spelled
/// out.
class Holes {
public:
  using Describe = std::string (*)(const Symbol &);

  /// Any other value is a hole to fill at run time.
  Holes() = default;
  /// Any other value is as `describe` has it.
  explicit Holes(Describe describe) : describe(describe) {}

  std::string operator()(const Symbol &value);
  std::string operator()(const Index &value) { return (*this)(value.rep); }
  wording::Texts each(const Indices &values);
  std::string list(const Indices &values) {
    return wording::list(each(values));
  }

  /// The value of each hole.
  Symbols recorded;

private:
  Describe describe = nullptr;
};

/// A rule goes on after a check that fails, as compiled code does. So its sums
/// must be safe on any extents. It may take a shortcut for a literal, but must
/// come to the same verdict by it: a check that one checker proves away on
/// literals is left out by another that has run-time values for them.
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

  /// An extent that a check has just held to these bounds.
  virtual Index knownToLieIn(const Index &extent, int64_t /*low*/,
                             int64_t /*high*/) {
    return extent;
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

  /// Notes that two extents are equal from here on, unless something has
  /// faulted. It ignores a literal.
  void noteEqual(const Index &a, const Index &b);
  /// A check in a branch or in a loop's body tells nothing of the code after
  /// it. So take the count on entering one, and forget the rest on leaving it.
  [[nodiscard]] size_t equalityCount() const { return merged.size(); }
  void forgetEqualitiesAfter(size_t count);

private:
  using Handle = const void *;
  /// The extents that one is the broadcast of, sorted.
  using Sources = absl::InlinedVector<Handle, 4>;
  [[nodiscard]] Sources sourcesOf(const Index &extent) const;
  /// The one extent that stands for all those that are equal.
  [[nodiscard]] Handle leaderOf(Handle extent) const;

  std::map<Handle, Sources> sources;
  /// A forest of equal extents, and those that were given a parent, in order.
  std::map<Handle, Handle> parents;
  std::map<Handle, size_t> descendantCounts;
  std::vector<Handle> merged;
};

} // namespace pleat

#endif // PLEAT_SEMANTICS_SHAPES_SHAPECHECKER_H
