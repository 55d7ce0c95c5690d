#include "eval/Interop.h"
#include "eval/Literals.h"
#include "eval/Memory.h"
#include "eval/kernels/Direct.h"
#include "eval/kernels/FloatMode.h"
#include "semantics/Errors.h"

namespace pleat {
namespace {

Element convert(Scalar scalar, ElementType type) {
  DefaultFloatMode mode;
  Element element = toElement(scalar);
  return evaluateScalar(castOp(element.type, type, Overflow::Saturate),
                        {&element, 1})
      .value;
}

/// Whether it has a bool whose byte is neither 0 nor 1.
bool hasStrayBools(const Tensor &tensor) {
  if (tensor.type != ElementType::Bool)
    return false;
  const auto *bytes = static_cast<const uint8_t *>(tensor.data);
  uint8_t all = 0;
  for (int64_t i = 0, count = tensor.count(); i < count; ++i)
    all |= bytes[i];
  return all > 1;
}

absl::StatusOr<Tensor> copyOf(const Tensor &tensor) {
  int64_t count = tensor.count();
  std::shared_ptr<void> storage = allocateShared(count * sizeOf(tensor.type));
  if (!storage)
    return outOfMemoryFault(tensor.type, tensor.shape);
  visitType(tensor.type, [&]<class T>(T) {
    T *to = static_cast<T *>(storage.get());
    if (count == 0)
      return;
    if (tensor.isSplat)
      std::fill_n(to, count, toElement(tensor.at(0)).as<T>());
    else if constexpr (std::is_same_v<T, bool>)
      std::copy_n(static_cast<const uint8_t *>(tensor.data), count, to);
    else
      std::memcpy(to, tensor.data, count * sizeof(T));
  });
  return Tensor{tensor.type, tensor.shape, storage.get(), storage};
}

} // namespace

int64_t sizeOf(ElementType type) {
  return checkType(type).ok() ? byteWidth(type) : 0;
}

int64_t bitSizeOf(ElementType type) {
  return checkType(type).ok() ? bitWidth(type) : 0;
}

std::string toString(ElementType type) {
  return std::string(checkType(type).ok() ? nameOf(type) : "?");
}

int64_t Scalar::toInt64() const {
  return convert(*this, ElementType::I64).as<int64_t>();
}

double Scalar::toDouble() const {
  return convert(*this, ElementType::F64).as<double>();
}

std::string Scalar::toString() const {
  DefaultFloatMode mode;
  return toElement(*this).toString();
}

bool TensorSpec::isStatic() const { return shape && pleat::isStatic(*shape); }

std::string TensorSpec::toString() const {
  if (isScalar)
    return pleat::toString(type);
  std::string text = shape ? "tensor<" : "tensor<*x";
  for (int64_t extent : shape.value_or(Extents()))
    text += extent == kDynamic ? "?x" : fmt::format("{}x", extent);
  return text + pleat::toString(type) + ">";
}

Tensor Tensor::splat(Scalar value, ExtentsRef shape) {
  auto bits = std::make_shared<uint64_t>(toElement(value).bits);
  return {value.type, toExtents(shape), bits.get(), bits, true};
}

absl::Status Tensor::check() const {
  PLEAT_TRY(checkSpec(spec()));
  if (count() < 0)
    return invalid("a tensor cannot have the shape {}", wording::list(shape));
  if (count() > 0 && !data)
    return invalid("a {} has no data for its {} elements", spec().toString(),
                   count());
  return absl::OkStatus();
}

int64_t Tensor::count() const {
  if (std::any_of(shape.begin(), shape.end(), [](int64_t n) { return n < 0; }))
    return -1;
  return elementCount(shape).value_or(-1);
}

Scalar Tensor::at(int64_t position) const {
  Scalar raw = toScalar(Element::load(type, data, isSplat ? 0 : position));
  // The caller's data may hold any byte for a bool.
  return toScalar(toElement(raw));
}

absl::StatusOr<Tensor> Tensor::dense() const {
  PLEAT_TRY(check());
  if (isSplat || !data ||
      reinterpret_cast<uintptr_t>(data) % sizeOf(type) != 0 ||
      hasStrayBools(*this))
    return copyOf(*this);
  return *this;
}

Element toElement(Scalar scalar) {
  scalar = withDefaultType(scalar);
  if (scalar.type == ElementType::Bool)
    return Element::of(scalar.bits != 0);
  if (!checkType(scalar.type).ok())
    return {scalar.type};
  return Element::load(scalar.type, &scalar.bits);
}

Tensor toTensor(const Constant &constant) {
  if (constant.splat)
    return Tensor::splat(toScalar(*constant.splat), constant.shape);
  return {constant.type, toExtents(constant.shape), constant.data,
          constant.storage};
}

absl::StatusOr<Constant> toConstant(const Tensor &tensor) {
  Shape shape(tensor.shape.begin(), tensor.shape.end());
  if (tensor.count() == 1 || (tensor.isSplat && tensor.count() > 0))
    return Constant{tensor.type, shape, toElement(tensor.at(0))};
  // The evaluator reads elements at any address, so a mapped file is not
  // copied.
  bool isUsable = tensor.count() > 0 && tensor.type != ElementType::Bool;
  PLEAT_TRY_ASSIGN(Tensor dense, isUsable ? tensor : tensor.dense());
  return Constant{dense.type, shape, std::nullopt, dense.data,
                  std::const_pointer_cast<void>(dense.owner)};
}

std::optional<Scalar> literalIn(const Tensor &tensor) {
  if (!isLiteral(tensor.type) || !tensor.data ||
      !(tensor.isSplat || tensor.shape.empty()))
    return std::nullopt;
  return Scalar{tensor.type, Element::load(ElementType::U64, tensor.data).bits};
}

absl::StatusOr<Tensor> owned(Tensor tensor) {
  if (tensor.owner)
    return tensor;
  return copyOf(tensor);
}

absl::Status outOfMemoryFault(ElementType type, ShapeRef shape) {
  return faultStatus(FaultKind::OutOfMemory,
                     wording::outOfMemory(wording::list(shape), type));
}

absl::Status checkType(ElementType type) {
  if (isLiteral(type))
    return invalid("a literal has no type of its own, and one is needed here");
  if (static_cast<size_t>(type) >= kElementTypes.size())
    return invalid("{} is not an element type", static_cast<int>(type));
  return absl::OkStatus();
}

absl::Status checkSpec(const TensorSpec &spec) {
  PLEAT_TRY(checkType(spec.type));
  if (spec.isScalar && spec.shape != Extents())
    return invalid("a bare scalar must have rank 0");
  if (!spec.shape)
    return absl::OkStatus();
  if (absl::Status status = checkNotNegative(*spec.shape); !status.ok())
    return invalid("{}", messageOf(status));
  if (std::ssize(*spec.shape) > kMaxRank ||
      (spec.isStatic() && !elementCount(*spec.shape)))
    return invalid(
        "the shape {} is past the limit of {} axes and 2^60 elements",
        wording::list(*spec.shape), kMaxRank);
  return absl::OkStatus();
}

} // namespace pleat
