// Types, scalars and tensors, and evaluating one op on them.
#include "pleat/Eval.h"
#include "python/src/Binding.h"

#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>
#include <fmt/format.h>
#include <nanobind/ndarray.h>

namespace pleat::python {
namespace {

using RawBytes =
    nb::ndarray<const uint8_t, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

constexpr size_t kTypeCount = static_cast<size_t>(ElementType::F4E2M1FN) + 1;

/// NumPy's scalar types, as far as the package has named them. The module holds
/// a reference to each object here for as long as the process lives.
struct NumpyScalars {
  absl::flat_hash_map<PyObject *, ElementType> types;
  std::array<nb::handle, kTypeCount> dtypes;
  /// Makes one from a dtype and its bytes.
  nb::handle fromBytes;
};

NumpyScalars &numpyScalars() {
  static NumpyScalars scalars;
  return scalars;
}

void addScalarType(ElementType type, nb::handle dtype, nb::handle fromBytes) {
  NumpyScalars &known = numpyScalars();
  nb::object scalarType = dtype.attr("type");
  known.types[scalarType.release().ptr()] = type;
  // `long long` and `long` are two types of one size. The first is the usual.
  if (nb::handle &usual = known.dtypes[static_cast<size_t>(type)]; !usual)
    usual = dtype.inc_ref();
  known.fromBytes = fromBytes.inc_ref();
}

Scalar integerLiteral(nb::handle integer) {
  int overflow = 0;
  int64_t value = PyLong_AsLongLongAndOverflow(integer.ptr(), &overflow);
  if (overflow == 0)
    return Scalar::literal(value);
  if (uint64_t large = 0; nb::try_cast(integer, large))
    return Scalar::literal(large);
  throwError({codeOf(FaultKind::Overflow),
              "an integer literal does not fit in 64 bits"});
}

nb::object toPythonNumber(Scalar scalar) {
  if (scalar.type == ElementType::Bool)
    return nb::bool_(scalar.bits != 0);
  if (scalar.type == ElementType::U64)
    return nb::int_(scalar.bits);
  if (scalar.type == ElementType::F64)
    return nb::float_(scalar.toDouble());
  return nb::int_(scalar.toInt64());
}

nb::object toNumpyScalar(Scalar scalar) {
  const NumpyScalars &known = numpyScalars();
  nb::object dtype = nb::borrow(known.dtypes[static_cast<size_t>(scalar.type)]);
  if (!dtype)
    dtype = nb::module_::import_("pleat._arrays").attr("dtype_of")(scalar.type);
  return known.fromBytes(dtype, nb::bytes(&scalar.bits, sizeOf(scalar.type)));
}

OpKind opNamed(std::string_view name) {
  if (std::optional<OpKind> op = findOp(name))
    return *op;
  throwError(absl::InvalidArgumentError(
      fmt::format("there is no elementwise op '{}'", name)));
}

/// None unless each operand is a scalar.
nb::object evaluateScalars(std::string_view op, const nb::tuple &operands,
                           const OpModes *modes) {
  absl::InlinedVector<Scalar, 3> scalars;
  bool hasType = modes && modes->to;
  for (nb::handle operand : operands) {
    std::optional<Scalar> scalar = scalarOf(operand);
    if (!scalar)
      return nb::none();
    scalars.push_back(*scalar);
    hasType |= numpyScalars().types.contains(operand.type().ptr());
  }
  absl::StatusOr<Scalar> result =
      evaluate(opNamed(op), scalars, modes ? *modes : OpModes());
  if (!result.ok())
    throwError(result.status());
  return hasType ? toNumpyScalar(*result) : toPythonNumber(*result);
}

/// The result is dense, and shares no memory with an operand.
absl::StatusOr<Tensor> evaluateArrays(std::string_view name,
                                      const std::vector<Tensor> &operands,
                                      const OpModes *modes) {
  OpKind op = opNamed(name);
  return unlocked([&] {
    absl::StatusOr<Tensor> result =
        evaluateTensors(op, operands, modes ? *modes : OpModes());
    return result.ok() ? result->dense() : result;
  });
}

void makeTensor(Tensor *tensor, ElementType type, Extents shape,
                const RawBytes &bytes, bool isSplat) {
  new (tensor) Tensor{type, std::move(shape), bytes.data(),
                      std::make_shared<RawBytes>(bytes), isSplat};
}

/// A view, which keeps the tensor's Python object alive.
nb::object bytesOf(nb::handle self) {
  const auto &tensor = nb::cast<const Tensor &>(self);
  size_t count =
      tensor.isSplat ? std::min<int64_t>(tensor.count(), 1) : tensor.count();
  nb::ndarray<nb::numpy, uint8_t> bytes(const_cast<void *>(tensor.data),
                                        {count * sizeOf(tensor.type)}, self);
  return bytes.cast(nb::rv_policy::reference);
}

void bindEnums(nb::module_ &module) {
  nb::enum_<ElementType> types(module, "Type");
  for (size_t code = 0; code < kTypeCount; ++code) {
    auto type = static_cast<ElementType>(code);
    types.value(toString(type).c_str(), type);
  }
  nb::enum_<Overflow>(module, "Overflow")
      .value("check", Overflow::Check)
      .value("wrap", Overflow::Wrap)
      .value("saturate", Overflow::Saturate);
  nb::enum_<Rounding>(module, "Rounding")
      .value("half_even", Rounding::HalfEven)
      .value("half_away", Rounding::HalfAway);
  nb::enum_<FaultKind>(module, "FaultKind")
      .value("division_by_zero", FaultKind::DivisionByZero)
      .value("negative_exponent", FaultKind::NegativeExponent)
      .value("overflow", FaultKind::Overflow)
      .value("invalid_cast", FaultKind::InvalidCast)
      .value("domain", FaultKind::Domain)
      .value("index_out_of_range", FaultKind::IndexOutOfRange)
      .value("shape_mismatch", FaultKind::ShapeMismatch)
      .value("out_of_memory", FaultKind::OutOfMemory)
      .value("kernel_failed", FaultKind::KernelFailed);
}

} // namespace

std::optional<Scalar> scalarOf(nb::handle object) {
  // This comes first, as NumPy's `float64` is a kind of Python's `float`.
  const auto &types = numpyScalars().types;
  if (auto known = types.find(object.type().ptr()); known != types.end()) {
    Py_buffer view;
    if (PyObject_GetBuffer(object.ptr(), &view, PyBUF_SIMPLE) != 0)
      throw nb::python_error();
    Scalar scalar{known->second};
    std::memcpy(&scalar.bits, view.buf, sizeOf(scalar.type));
    PyBuffer_Release(&view);
    return scalar;
  }
  if (PyBool_Check(object.ptr()))
    return Scalar::of(object.ptr() == Py_True);
  if (PyLong_Check(object.ptr()))
    return integerLiteral(object);
  if (PyFloat_Check(object.ptr()))
    return Scalar::literal(PyFloat_AsDouble(object.ptr()));
  return std::nullopt;
}

void bindValues(nb::module_ &module) {
  using namespace nb::literals;
  bindEnums(module);
  module.attr("DYNAMIC") = kDynamic;

  nb::class_<TensorSpec>(module, "Spec")
      .def(nb::init<ElementType, std::optional<Extents>, bool>(), "type"_a,
           "shape"_a.none(), "is_scalar"_a)
      .def_ro("type", &TensorSpec::type)
      .def_ro("shape", &TensorSpec::shape)
      .def_ro("is_scalar", &TensorSpec::isScalar)
      .def("__str__", &TensorSpec::toString);
  nb::class_<Tensor>(module, "Tensor")
      .def("__init__", makeTensor)
      .def_static("of_number",
                  [](nb::handle number) {
                    return Tensor::splat(scalarOf(number).value());
                  })
      .def_ro("type", &Tensor::type)
      .def_ro("shape", &Tensor::shape)
      .def_ro("is_splat", &Tensor::isSplat)
      .def("bytes", bytesOf);
  nb::class_<OpModes>(module, "Modes")
      .def(nb::init<>())
      .def_rw("overflow", &OpModes::overflow)
      .def_rw("rounding", &OpModes::rounding)
      .def_rw("to", &OpModes::to);

  module.def("add_scalar_type", addScalarType);
  module.def("evaluate_scalars", evaluateScalars, "op"_a, "operands"_a,
             "modes"_a.none());
  module.def("evaluate_arrays", evaluateArrays, "op"_a, "operands"_a,
             "modes"_a.none());
  module.def("check_op", [](std::string_view name) { opNamed(name); });
}

} // namespace pleat::python
