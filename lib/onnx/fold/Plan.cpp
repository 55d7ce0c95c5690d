#include "onnx/fold/Plan.h"

#include "onnx/file/Bytes.h"
#include "onnx/fold/Analysis.h"

namespace pleat::onnx {
namespace {

/// A tensor of this size takes no more room than the node that computes it.
constexpr int64_t kFreeBytes = 64;

bool isReplacedByConstants(const Node &node) {
  return std::ranges::all_of(node.outputs, [](const Value *output) {
    return !output || !output->isUsed || output->willStore;
  });
}

/// A large `ConstantOfShape` is already the smallest way to write its result.
bool isKeptFill(const Value &value) {
  return value.producer && value.producer->is("ConstantOfShape") &&
         value.rawBytes() > kMaxExpandedBytes;
}

/// Whether an `Expand` can give the value. ONNX Runtime has none for `bf16`,
/// and the core of a complex tensor might hold one part for both.
bool canBeExpanded(const Value &value) {
  return value.scope->opset >=
             firstOpsetWithConstant(toDataType(ElementType::I64)) &&
         !isSmallType(value.type) && !isComplex(value.type) &&
         value.element() != ElementType::BF16;
}

/// The constants of a scope and of its subgraphs.
void listConstants(Scope &scope, std::vector<Value *> &found) {
  auto add = [&](Value *value) {
    if (value && value->isConstant())
      found.push_back(value);
  };
  std::ranges::for_each(scope.initializers, add);
  for (Node *node : scope.nodes) {
    for (Scope *body : node->bodies)
      listConstants(*body, found);
    std::ranges::for_each(node->outputs, add);
  }
}

/// Tells the folder what a constant takes in an ONNX file.
void describeStorage(const Value &value, Folder &folder) {
  bool isFree = value.rawBytes() <= kFreeBytes || fillOf(value, folder) ||
                isKeptFill(value) || value.isPaidFor;
  folder.setStoredBytes(*value.handle, isFree ? 0 : value.rawBytes());
  if (!canBeExpanded(value))
    folder.forbidStoringCore(*value.handle);
  if (isKeptFill(value))
    folder.forbidStoring(*value.handle);
  // A node that the folder has left may be dead by now.
  folder.forgetUses(*value.handle);
  if (value.isPinned)
    folder.noteUse(*value.handle, Folder::Use::Returned);
}

/// Tells the folder what the live nodes of a live scope read.
void noteUses(const Scope &scope, Folder &folder) {
  auto note = [&](Value *value, Folder::Use use) {
    if (value && value->handle)
      folder.noteUse(*value->handle, use);
  };
  for (const Node *node : scope.nodes) {
    if (!node->isLive)
      continue;
    for (Value *input : node->inputs)
      note(input, Folder::Use::RunTimeOp);
    for (const Scope *body : node->bodies)
      noteUses(*body, folder);
  }
  // What a subgraph or a function returns stays in the program.
  for (Value *output : scope.outputs)
    note(output,
         scope.isMain() ? Folder::Use::Returned : Folder::Use::RunTimeOp);
}

/// Stores equal results of a moderate size only once in each scope.
void shareEqualResults(std::span<Value *const> values, Constants &constants) {
  using Key = std::tuple<Scope *, DataType, Ints, std::string_view>;
  absl::flat_hash_map<Key, Value *> firsts;
  // These keep the keys' bytes alive.
  std::vector<Tensor> tensors;
  for (Value *value : values) {
    if (!value->willStore || !value->canBeShared() ||
        value->rawBytes() < kLeastSharedBytes ||
        value->denseBytes() > kCheapBytes || fillOf(*value, constants.folder))
      continue;
    std::optional<Tensor> tensor = constants.tensorOf(*value);
    if (!tensor)
      continue;
    tensors.push_back(*tensor);
    Key key{value->scope, value->type, tensor->shape, Bytes::of(*tensor).view};
    if (auto first = firsts.find(key); first != firsts.end())
      value->alias = first->second;
    else if (value->scope->names->isUnique(value->name) && !value->alias)
      firsts[key] = value;
  }
}

void explainIfLeft(const Node &node, const Folder &folder, Reporter &reporter) {
  if (!node.isLive || node.is("Constant"))
    return;
  if (node.isDisputed)
    return reporter.remark(node, "left unfolded: " + node.whyLeft);
  if (std::ranges::any_of(node.bodies, &Scope::isFrozen))
    reporter.remark(node, "a subgraph is left as it is, since it would fail if "
                          "it ran");
  for (const Value *output : node.outputs) {
    if (!output || !(output->isBlocked || output->isConstant()))
      continue;
    std::string reason = node.whyLeft;
    if (reason.empty() && output->handle)
      reason = folder.whyLeft(*output->handle);
    if (reason.empty() && output->isBlocked)
      reason = "it depends on a node that was left, or on a type that Pleat "
               "does not have";
    else if (reason.empty() && isKeptFill(*output))
      reason = fmt::format("it is a fill, which stands for {} bytes",
                           output->rawBytes());
    if (!reason.empty())
      reporter.remark(node, "left unfolded: " + reason);
  }
}

} // namespace

std::optional<Tensor> fillOf(const Value &value, const Folder &folder) {
  // ONNX Runtime has no `ConstantOfShape` of these.
  if (isSmallType(value.type) || isComplex(value.type))
    return std::nullopt;
  int64_t firstOpset = value.element() == ElementType::BF16 ? 20 : 9;
  if (!value.isComputed || value.scope->opset < firstOpset ||
      value.denseBytes() <= kMaxExpandedBytes)
    return std::nullopt;
  std::optional<Tensor> known = folder.tensorIfKnown(*value.handle);
  return known && known->isSplat ? known : std::nullopt;
}

void plan(std::span<Scope *const> scopes, Constants &constants,
          Reporter &reporter, const FoldOptions &options) {
  Folder &folder = constants.folder;
  std::vector<Value *> values;
  for (Scope *scope : scopes)
    listConstants(*scope, values);
  for (const Value *value : values)
    if (value->handle)
      describeStorage(*value, folder);
  // A node that turns out to fault stays, which changes what must be stored.
  do {
    for (Value *value : values)
      constants.refresh(*value);
    for (Scope *scope : scopes) {
      markLive(*scope, givesOnlyConstants);
      noteUses(*scope, folder);
    }
  } while (!folder.decide());
  constants.reportNotices();

  for (Value *value : values)
    value->willStore = value->isComputed && folder.isStored(*value->handle);
  shareEqualResults(values, constants);
  for (Scope *scope : scopes) {
    markLive(*scope, isReplacedByConstants);
    if (options.explain)
      forEachNode(*scope,
                  [&](Node &node) { explainIfLeft(node, folder, reporter); });
  }
}

} // namespace pleat::onnx
