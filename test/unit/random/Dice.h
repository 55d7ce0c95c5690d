// Random choices that depend on the seed alone, on every host.
#ifndef PLEAT_TEST_UNIT_RANDOM_DICE_H
#define PLEAT_TEST_UNIT_RANDOM_DICE_H

#include "test/unit/random/Interpreter.h"

namespace pleat::reference {

class Dice {
public:
  explicit Dice(uint64_t seed) : engine(seed) {}

  /// Both ends are included.
  int64_t between(int64_t low, int64_t high) {
    return low + static_cast<int64_t>(engine() % (high - low + 1));
  }
  bool percent(int chance) { return between(0, 99) < chance; }

  template <class Range>
  auto among(const Range &range) {
    return *(std::begin(range) + between(0, std::ssize(range) - 1));
  }
  template <class T>
  T among(std::initializer_list<T> list) {
    return among<std::initializer_list<T>>(list);
  }

  ElementType typeIn(TypeSet set) { return among(samples::typesIn(set)); }

  Shape permutation(int64_t rank) {
    Shape axes;
    for (int64_t axis = 0; axis < rank; ++axis)
      axes.insert(axes.begin() + between(0, axis), axis);
    return axes;
  }

  static Element number(ElementType type, double value) {
    return isFloat(type) ? samples::nearest(type, value)
                         : samples::fromBits(type, static_cast<int64_t>(value));
  }

  DataRef integers(ElementType type, const Shape &shape, int64_t low,
                   int64_t high) {
    Data data{type, shape, samples::Column(countOf(shape))};
    for (Element &element : data.elements)
      element = samples::fromBits(type, between(low, high));
    return std::make_shared<Data>(std::move(data));
  }

  DataRef edges(ElementType type, const Shape &shape) {
    samples::Column choices = samples::edgeValues(type);
    choices.insert(choices.end(), choices.size() / 8, number(type, -0.0));
    Data data{type, shape, samples::Column(countOf(shape))};
    for (Element &element : data.elements)
      element = among(choices);
    return std::make_shared<Data>(std::move(data));
  }

  /// Mostly numbers that seldom fault, so that later ops are reached.
  DataRef data(ElementType type, const Shape &shape) {
    samples::Column choices;
    int64_t style = between(0, 9);
    if (style == 0)
      choices = samples::edgeValues(type);
    else if (style == 1)
      choices = samples::randomValues(type, 64, engine());
    else if (style <= 3)
      choices = {number(type, among({0.0, -0.0, 1.0, 1.0, -1.0, 2.0}))};
    else
      for (int64_t i = isUnsigned(type) || style > 6 ? 1 : -11; i <= 11; ++i)
        choices.push_back(number(type, isFloat(type) ? i * 0.37 : i));

    Data data{type, shape, samples::Column(countOf(shape))};
    for (Element &element : data.elements)
      element = among(choices);
    // A lone fault or rare value must be found wherever it is.
    for (int i = 0; i < 2 && !data.elements.empty() && percent(15); ++i) {
      Element edge = among(samples::edgeValues(type));
      data.elements[between(0, countOf(shape) - 1)] = edge;
    }
    return std::make_shared<Data>(std::move(data));
  }

private:
  std::mt19937_64 engine;
};

} // namespace pleat::reference

#endif // PLEAT_TEST_UNIT_RANDOM_DICE_H
