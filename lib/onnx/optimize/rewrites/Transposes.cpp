// Transposes that cancel or merge.
#include "onnx/optimize/Rewrites.h"
#include "onnx/optimize/rewrites/Layouts.h"

namespace pleat::onnx {
namespace {

Value *dropIdleTranspose(Site &site) {
  std::optional<Ints> order = permutationOf(site);
  if (!order)
    return nullptr;
  // Axes of extent 1 may change places.
  if (site.hasShapeOf(site.in(0)))
    std::erase_if(*order,
                  [&](int64_t axis) { return site.shape(0)[axis] == 1; });
  return std::ranges::is_sorted(*order) ? site.input(0) : nullptr;
}

Value *mergeTransposes(Site &site) {
  std::optional<Match> inner = site.producer(0, "Transpose");
  std::optional<Ints> first = inner ? permutationOf(*inner) : std::nullopt;
  std::optional<Ints> second = permutationOf(site);
  if (!first || !second || first->size() != second->size())
    return nullptr;
  Ints both = inSequence(*first, *second);
  return site.add("Transpose", {inner->input(0)}, {{"perm", both}});
}

} // namespace

std::optional<Ints> permutationOf(Match &transpose) {
  std::optional<Ints> given = transpose.intsAttribute("perm");
  if (!given && !transpose.in(0).shape)
    return std::nullopt;
  int64_t rank = given ? std::ssize(*given) : transpose.rank(0);
  absl::StatusOr<Ints> order = transposeOrderOf(transpose, rank);
  return order.ok() ? std::optional(*order) : std::nullopt;
}

Ints inSequence(const Ints &first, const Ints &second) {
  Ints both;
  for (int64_t axis : second)
    both.push_back(first[axis]);
  return both;
}

void addTransposeRewrites(Rewrites &rewrites) {
  rewrites.insert(rewrites.end(), {{"Transpose(x) that moves nothing -> x",
                                    {"Transpose"},
                                    dropIdleTranspose},
                                   {"Transpose(Transpose(x)) -> Transpose(x)",
                                    {"Transpose"},
                                    mergeTransposes}});
}

} // namespace pleat::onnx
