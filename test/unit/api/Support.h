#ifndef PLEAT_TEST_UNIT_API_SUPPORT_H
#define PLEAT_TEST_UNIT_API_SUPPORT_H

#include "pleat/Eval.h"

#include <gtest/gtest.h>

namespace pleat {

/// Fails the test, by an exception, if there is no value.
template <class T>
T must(absl::StatusOr<T> result) {
  if (!result.ok())
    throw std::runtime_error(result.status().ToString());
  return *std::move(result);
}

template <class T>
std::vector<T> elementsOf(const Tensor &tensor) {
  std::vector<T> elements;
  elements.reserve(tensor.count());
  for (int64_t i = 0; i < tensor.count(); ++i)
    elements.push_back(tensor.at(i).as<T>().value());
  return elements;
}

inline std::string textOf(const absl::Status &status) {
  return std::string(status.message());
}

using Ints = std::vector<int32_t>;
using Longs = std::vector<int64_t>;
using Floats = std::vector<float>;

} // namespace pleat

#endif // PLEAT_TEST_UNIT_API_SUPPORT_H
