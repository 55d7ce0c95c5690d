// `Einsum`, as a chain of matrix products.
#include "onnx/ops/Rules.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include <set>

namespace pleat::onnx {
namespace {

/// Names an axis. A letter is its own code. The axes that "..." stands for are
/// negative, and count from the last of them, so they broadcast as in NumPy.
using Label = int64_t;
using Labels = std::vector<Label>;

struct Equation {
  std::vector<Labels> inputs;
  Labels output;
  std::map<Label, Dim> extents;
};

bool holds(const Labels &labels, Label label) {
  return std::ranges::count(labels, label) != 0;
}

/// `term` has a single dot for "...", which stands for `dotted` axes.
Labels labelsOf(std::string_view term, int64_t dotted) {
  Labels labels;
  for (char letter : term) {
    if (letter != '.')
      labels.push_back(letter);
    for (Label label = -dotted; letter == '.' && label < 0; ++label)
      labels.push_back(label);
  }
  return labels;
}

bool isWellFormed(std::string_view term) {
  auto isLabel = [](char c) { return absl::ascii_isalpha(c) || c == '.'; };
  return std::ranges::all_of(term, isLabel) &&
         std::ranges::count(term, '.') <= 1;
}

absl::StatusOr<Equation> readEquation(Call &call) {
  std::string text = absl::StrReplaceAll(
      call.stringAttribute("equation").value_or(""), {{" ", ""}, {"...", "."}});
  std::vector<std::string> sides = absl::StrSplit(text, "->");
  std::vector<std::string> terms = absl::StrSplit(sides.front(), ',');
  absl::Status unreadable = unsupported("its equation is not understood");
  if (terms.size() != call.node.inputs.size() || sides.size() > 2 ||
      !std::ranges::all_of(terms, isWellFormed))
    return unreadable;

  Equation equation;
  int64_t mostDotted = 0;
  for (size_t i = 0; i < terms.size(); ++i) {
    int64_t dotted = call.rank(i) - std::ssize(terms[i]) + 1;
    Labels labels = labelsOf(terms[i], dotted);
    if (std::ssize(labels) != call.rank(i))
      return malformed("its equation does not suit the rank of '{}'",
                       call.in(i).name);
    if (terms[i].find('.') != std::string::npos)
      mostDotted = std::max(mostDotted, dotted);
    for (size_t axis = 0; axis < labels.size(); ++axis) {
      Dim &extent = equation.extents.try_emplace(labels[axis], 1).first->second;
      ONNX_LET(both, call.symbols.broadcast({extent}, {call.shape(i)[axis]}));
      extent = both.front();
    }
    equation.inputs.push_back(labels);
  }

  if (sides.size() == 1) {
    for (const auto &[label, extent] : equation.extents)
      if (label < 0 || std::ranges::count(sides.front(), label) == 1)
        equation.output.push_back(label);
    return equation;
  }
  if (!isWellFormed(sides.back()))
    return unreadable;
  equation.output = labelsOf(sides.back(), mostDotted);
  for (Label label : equation.output)
    if (!equation.extents.contains(label) ||
        std::ranges::count(equation.output, label) != 1)
      return unreadable;
  return equation;
}

/// One input of the chain of products.
struct Link {
  size_t input;
  /// The labels that the output or a later link has.
  Labels needed;
};

/// Takes the inputs from left to right, but puts off one that shares no label
/// with those before it: `ia,jb,ab` would start with a huge outer product. The
/// order decides the rounding, so it does not depend on the extents.
std::vector<Link> chainOf(const Equation &equation) {
  constexpr size_t kLookAhead = 16;
  std::vector<Link> chain(equation.inputs.size());
  for (size_t i = 0; i < chain.size(); ++i)
    chain[i].input = i;
  std::set<Label> seen;
  auto sharesLabel = [&](const Link &link) {
    return std::ranges::any_of(equation.inputs[link.input], [&](Label label) {
      return seen.contains(label);
    });
  };
  for (size_t i = 0; i < chain.size(); ++i) {
    std::span ahead =
        std::span(chain).subspan(i, std::min(kLookAhead, chain.size() - i));
    if (auto next = std::ranges::find_if(ahead, sharesLabel);
        next != ahead.end())
      std::rotate(ahead.begin(), next, next + 1);
    const Labels &labels = equation.inputs[chain[i].input];
    seen.insert(labels.begin(), labels.end());
  }

  Labels later = equation.output;
  for (size_t i = chain.size(); i-- > 0;) {
    chain[i].needed = later;
    for (Label label : equation.inputs[chain[i].input])
      if (!holds(later, label))
        later.push_back(label);
  }
  return chain;
}

Labels joined(std::initializer_list<Labels> groups) {
  Labels all;
  for (const Labels &group : groups)
    all.insert(all.end(), group.begin(), group.end());
  return all;
}

/// Those of `labels` that are in `others`, or else those that are not.
Labels filtered(Labels labels, const Labels &others, bool isIn) {
  std::erase_if(labels,
                [&](Label label) { return holds(others, label) != isIn; });
  return labels;
}

/// A tensor with a label for each axis.
struct Factor {
  [[nodiscard]] Ints axesOf(const Labels &wanted) const {
    Ints axes;
    for (Label label : wanted)
      axes.push_back(std::ranges::find(labels, label) - labels.begin());
    return axes;
  }
  [[nodiscard]] Expr extentsOf(const Labels &wanted) const {
    return tensor.extents(axesOf(wanted));
  }
  [[nodiscard]] Expr countOf(const Labels &wanted) const {
    return tensor.count(axesOf(wanted));
  }
  [[nodiscard]] Expr inOrder(const Labels &wanted) const {
    return tensor.transpose(axesOf(wanted));
  }
  /// Sums over all the other labels.
  void keepOnly(const Labels &wanted) {
    tensor = tensor.sum(axesOf(filtered(labels, wanted, false)), false);
    labels = filtered(labels, wanted, true);
  }

  Expr tensor;
  Labels labels;
};

/// Replaces two axes of one label by their diagonal, which comes first.
Factor diagonalOf(const Factor &factor, int64_t first, int64_t second) {
  Emitter &e = factor.tensor.emitter();
  Ints order = {first, second};
  Labels labels = {factor.labels[first]};
  for (int64_t axis : firstAxes(std::ssize(factor.labels)))
    if (axis != first && axis != second) {
      order.push_back(axis);
      labels.push_back(factor.labels[axis]);
    }
  Expr length = factor.tensor.extents({first})(OpKind::Max,
                                               factor.tensor.extents({second}));
  Expr pairs = e.iota(e.join({length, e.list({2})}));
  return {{e, e.builder.gatherNd(factor.tensor.transpose(order), pairs)},
          labels};
}

/// An input in which no label repeats, and no axis is known to broadcast.
Factor factorOf(Emitter &e, const Equation &equation, size_t input) {
  Factor factor{e.in(input).widened(), equation.inputs[input]};
  const Shape &shape = *e.output.producer->inputs[input]->shape;
  Labels spanned;
  for (size_t axis = 0; axis < shape.size(); ++axis)
    if (shape[axis] != 1 || equation.extents.at(factor.labels[axis]) == 1)
      spanned.push_back(factor.labels[axis]);
  for (Label label : equation.inputs[input]) {
    Ints axes;
    for (int64_t axis : firstAxes(std::ssize(factor.labels)))
      if (factor.labels[axis] == label)
        axes.push_back(axis);
    if (axes.size() > 1)
      factor = diagonalOf(factor, axes[0], axes[1]);
  }
  factor.keepOnly(spanned);
  return factor;
}

/// Multiplies two factors, and sums over the labels that are not `needed`.
Factor contract(Factor a, Factor b, const Labels &needed) {
  a.keepOnly(joined({needed, b.labels}));
  b.keepOnly(joined({needed, a.labels}));
  Labels common = filtered(a.labels, b.labels, true);
  Labels batch = filtered(common, needed, true);
  Labels summed = filtered(common, needed, false);
  Labels rows = filtered(a.labels, common, false);
  Labels columns = filtered(b.labels, common, false);

  // The summed axes are about to be merged, which would hide a mismatch.
  Emitter &e = a.tensor.emitter();
  Expr right =
      b.inOrder(joined({batch, summed, columns}))
          .broadcastTo(e.join(
              {b.extentsOf(batch), a.extentsOf(summed), b.extentsOf(columns)}))
          .reshape({b.extentsOf(batch), a.countOf(summed), b.countOf(columns)});
  Expr left =
      a.inOrder(joined({batch, rows, summed}))
          .reshape({a.extentsOf(batch), a.countOf(rows), a.countOf(summed)});
  Expr product = left.matmul(right);
  return {product.reshape({product.extents(firstAxes(std::ssize(batch))),
                           a.extentsOf(rows), b.extentsOf(columns)}),
          joined({batch, rows, columns})};
}

Term einsumOf(Emitter &e, const Equation &equation) {
  std::vector<Link> chain = chainOf(equation);
  Factor total = factorOf(e, equation, chain.front().input);
  for (const Link &link : std::span(chain).subspan(1))
    total = contract(total, factorOf(e, equation, link.input), link.needed);
  total.keepOnly(equation.output);
  return e.narrow(total.inOrder(equation.output));
}

absl::Status einsum(Call &call) {
  ONNX_LET(equation, readEquation(call));
  auto shapeOf = [&](const Labels &labels) {
    Shape shape;
    for (const Label &label : labels)
      shape.push_back(equation.extents.at(label));
    return shape;
  };
  // A product has a term for each combination of the labels that it keeps or
  // that both its factors have.
  Labels carried;
  for (const auto &[input, needed] : chainOf(equation)) {
    ONNX_CHECK(call.expectSameType(0, input));
    for (Label label : filtered(equation.inputs[input], needed, true))
      if (!holds(carried, label))
        carried.push_back(label);
    call.addWork(shapeOf(carried), 1);
    carried = filtered(carried, needed, true);
  }
  call.result(call.in(0).type, shapeOf(equation.output), [=](Emitter &e) {
    e.checkTotals();
    return einsumOf(e, equation);
  });
  return absl::OkStatus();
}

} // namespace

void addEinsumRules(Rules &rules) {
  addHeavyRule(rules, {"Einsum"},
               {1, Rule::kVariadic, Rule::kVariadic, einsum});
}

} // namespace pleat::onnx
