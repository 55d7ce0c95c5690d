// Subgraphs that would fail if they ran, such as the branch of an `If` for
// inputs of another rank.
//
// A model with one is valid as long as no checker can tell. Folding makes
// shapes and values plain, so it could make the model impossible to load. Such
// a subgraph is therefore frozen: it stays as it was written, and what folding
// has revealed of the values around it is hidden from it again.
#ifndef PLEAT_ONNX_FOLD_FAULTYBODIES_H
#define PLEAT_ONNX_FOLD_FAULTYBODIES_H

#include "onnx/graph/Graph.h"

namespace pleat::onnx {

/// Forgets all that was found of `body`, but for the values that it reads.
void freeze(Graph &graph, Scope &body);

/// Connects a frozen body to the folded graph around it.
void rewriteFrozen(Scope &body);

} // namespace pleat::onnx

#endif // PLEAT_ONNX_FOLD_FAULTYBODIES_H
