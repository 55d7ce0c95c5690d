// The kernels that add and multiply.
#include "onnx/kernels/Kernels.h"
#include "pleat/Eval.h"

#include <algorithm>
#include <cmath>

namespace pleat::onnx {
namespace {

template <class T>
class Arithmetic {
  static constexpr bool kIsFloat = std::is_floating_point_v<T>;
  using Wide = std::conditional_t<kIsFloat, double, T>;

public:
  explicit Arithmetic(const KernelArguments &call)
      : call(call), input(call.inputs[0].values<T>()),
        output(static_cast<T *>(call.output)),
        combiner(static_cast<Combiner>(call.attribute("combiner"))) {}

  absl::Status scatterND() {
    const Tensor &indices = call.inputs[1];
    std::ranges::copy(input, output);
    Ints strides = stridesOf(call.shape);
    int64_t length = indices.shape.back();
    int64_t size = *countOf(std::span(call.shape).subspan(length));
    absl::Span<const T> updates = call.inputs[2].values<T>();
    for (int64_t i = 0; i < std::ssize(updates) / size; ++i) {
      ONNX_LET(offset,
               offsetOf(call.shape, strides, 0,
                        indices.values<int64_t>().data() + i * length, length));
      for (int64_t j = 0; j < size; ++j)
        output[offset + j] = combine(output[offset + j], updates[i * size + j]);
    }
    return finish();
  }

  absl::Status cumSum() {
    int64_t axis = call.attribute("axis");
    bool isExclusive = call.attribute<bool>("exclusive");
    bool isReversed = call.attribute<bool>("reverse");
    int64_t length = call.shape[axis];
    int64_t stride = stridesOf(call.shape)[axis];
    for (int64_t line = 0; line < call.count / length; ++line) {
      int64_t base = line / stride * stride * length + line % stride;
      Wide sum = 0;
      for (int64_t i = 0; i < length; ++i) {
        int64_t at = base + (isReversed ? length - 1 - i : i) * stride;
        if (!isExclusive)
          sum = add(sum, input[at]);
        output[at] = sum;
        if (isExclusive && i + 1 < length)
          sum = add(sum, input[at]);
      }
    }
    return finish();
  }

  absl::Status matMul() {
    // A vector is one row on the left, and one column on the right.
    Ints left = call.inputs[0].shape;
    Ints right = call.inputs[1].shape;
    if (left.size() == 1)
      left.insert(left.begin(), 1);
    if (right.size() == 1)
      right.push_back(1);
    int64_t rows = left.end()[-2], depth = left.back(), columns = right.back();
    Ints batch(call.shape.begin(),
               call.shape.begin() +
                   (std::max(std::ssize(left), std::ssize(right)) - 2));
    Odometer lefts = overBatch(batch, left), rights = overBatch(batch, right);

    std::vector<Wide> sums;
    for (T *to = output; to < output + call.count;
         lefts.advance(), rights.advance()) {
      const T *a = input.data() + lefts.offset;
      for (int64_t row = 0; row < rows; ++row) {
        const T *b = call.inputs[1].values<T>().data() + rights.offset;
        sums.assign(columns, 0);
        for (int64_t k = 0; k < depth; ++k, ++a, b += columns)
          for (int64_t column = 0; column < columns; ++column)
            sums[column] = add(sums[column], multiply(*a, b[column]));
        to = std::ranges::copy(sums, to).out;
      }
    }
    return finish();
  }

  absl::Status reduce() {
    const Ints &shape = call.inputs[0].shape;
    auto axes = call.attribute<Ints>("axes");
    Ints kept = shape;
    for (int64_t axis : axes)
      kept[axis] = 1;
    Ints strides = stridesOf(kept);
    for (int64_t axis : axes)
      strides[axis] = 0;

    std::vector<Wide> totals(call.count, neutral());
    Odometer target(shape, strides);
    for (T element : input) {
      totals[target.offset] = combine(totals[target.offset], element);
      target.advance();
    }
    Wide divisor = call.attribute<bool>("mean") ? input.size() / call.count : 1;
    if (!kIsFloat && divisor == 0)
      return {codeOf(FaultKind::DivisionByZero),
              "division by zero: the mean of no integers"};
    std::ranges::transform(totals, output,
                           [&](Wide total) { return total / divisor; });
    return finish();
  }

private:
  static Odometer overBatch(const Ints &batch, Ints shape) {
    shape.insert(shape.begin(), batch.size() + 2 - shape.size(), 1);
    Ints strides = stridesOf(shape);
    for (size_t axis = 0; axis < batch.size(); ++axis)
      strides[axis] = shape[axis] == 1 ? 0 : strides[axis];
    return {batch, strides};
  }

  Wide add(Wide a, Wide b) {
    if constexpr (kIsFloat)
      a += b;
    else
      overflowed |= __builtin_add_overflow(a, b, &a);
    return a;
  }

  Wide multiply(Wide a, Wide b) {
    if constexpr (kIsFloat)
      a *= b;
    else
      overflowed |= __builtin_mul_overflow(a, b, &a);
    return a;
  }

  Wide combine(Wide a, Wide b) {
    switch (combiner) {
    case Combiner::Add:
      return add(a, b);
    case Combiner::Multiply:
      return multiply(a, b);
    case Combiner::Min:
      return std::isnan(b) ? b : std::min(a, b);
    case Combiner::Max:
      return std::isnan(b) ? b : std::max(a, b);
    default:
      return b;
    }
  }

  [[nodiscard]] Wide neutral() const {
    using Limits = std::numeric_limits<Wide>;
    if (combiner == Combiner::Min)
      return kIsFloat ? Limits::infinity() : Limits::max();
    if (combiner == Combiner::Max)
      return kIsFloat ? -Limits::infinity() : Limits::min();
    return combiner == Combiner::Multiply ? 1 : 0;
  }

  [[nodiscard]] absl::Status finish() const {
    if (overflowed)
      call.warnOfWrap(call.attribute<std::string>("node"),
                      "overflow: a sum or a product does not fit in 64 bits");
    return absl::OkStatus();
  }

  const KernelArguments &call;
  absl::Span<const T> input;
  T *output;
  Combiner combiner;
  bool overflowed = false;
};

template <class Kernel>
absl::Status dispatch(const KernelArguments &call, Kernel kernel) {
  switch (call.inputs[0].type) {
  case ElementType::F32:
    return kernel(Arithmetic<float>(call));
  case ElementType::F64:
    return kernel(Arithmetic<double>(call));
  case ElementType::I64:
    return kernel(Arithmetic<int64_t>(call));
  default:
    return kernel(Arithmetic<uint64_t>(call));
  }
}

} // namespace

absl::Status scatterND(const KernelArguments &call) {
  return dispatch(call, [](auto typed) { return typed.scatterND(); });
}

absl::Status cumSum(const KernelArguments &call) {
  return dispatch(call, [](auto typed) { return typed.cumSum(); });
}

absl::Status matMul(const KernelArguments &call) {
  return dispatch(call, [](auto typed) { return typed.matMul(); });
}

absl::Status reduce(const KernelArguments &call) {
  return dispatch(call, [](auto typed) { return typed.reduce(); });
}

} // namespace pleat::onnx
