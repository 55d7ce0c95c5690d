#include "api/c/Bridge.h"

using namespace pleat;
using namespace pleat::c;

namespace {

/// `make` gives a value, or a `StatusOr` of one.
template <class T, class Make>
PleatStatus *set(PleatAttributes *attributes, const char *name, Make make) {
  return guard([&] {
    PLEAT_NEED(attributes, name);
    PLEAT_TRY_ASSIGN(T value, absl::StatusOr<T>(make()));
    (*unwrap(attributes))[name].emplace<T>(std::move(value));
    return absl::OkStatus();
  });
}

template <class T>
PleatStatus *setList(PleatAttributes *attributes, const char *name,
                     const T *values, size_t count) {
  return set<std::vector<T>>(attributes, name, [&] {
    return convertAll<T>(values, count,
                         [](T value) { return absl::StatusOr<T>(value); });
  });
}

/// `convert` sees the stored attribute, and may point into it.
template <class T, class Out, class Convert = std::identity>
PleatStatus *get(const PleatAttributes *attributes, const char *name,
                 Out *value, Convert convert = {}) {
  return guard([&] {
    PLEAT_NEED(attributes, name, value);
    PLEAT_TRY(getAttribute<T>(*unwrap(attributes), name).status());
    *value = convert(std::get<T>(unwrap(attributes)->at(name)));
    return absl::OkStatus();
  });
}

template <class T>
PleatStatus *getList(const PleatAttributes *attributes, const char *name,
                     const T **values, size_t *count) {
  if (!count)
    return toC(need("count", count));
  return get<std::vector<T>>(attributes, name, values,
                             [&](const std::vector<T> &list) {
                               *count = list.size();
                               return list.data();
                             });
}

} // namespace

PleatStatus *pleatAttributesCreate(PleatAttributes **attributes) {
  return guard([&] {
    PLEAT_NEED(attributes);
    *attributes = reinterpret_cast<PleatAttributes *>(new Attributes);
    return absl::OkStatus();
  });
}

void pleatAttributesDestroy(PleatAttributes *attributes) {
  delete unwrap(attributes);
}

PleatStatus *pleatAttributesSetBool(PleatAttributes *attributes,
                                    const char *name, bool value) {
  return set<bool>(attributes, name, [&] { return value; });
}

PleatStatus *pleatAttributesSetInt(PleatAttributes *attributes,
                                   const char *name, int64_t value) {
  return set<int64_t>(attributes, name, [&] { return value; });
}

PleatStatus *pleatAttributesSetFloat(PleatAttributes *attributes,
                                     const char *name, double value) {
  return set<double>(attributes, name, [&] { return value; });
}

PleatStatus *pleatAttributesSetType(PleatAttributes *attributes,
                                    const char *name, PleatType value) {
  return set<ElementType>(attributes, name, [&] { return fromType(value); });
}

PleatStatus *pleatAttributesSetString(PleatAttributes *attributes,
                                      const char *name, const char *value) {
  return set<std::string>(attributes, name,
                          [&]() -> absl::StatusOr<std::string> {
                            PLEAT_NEED(value);
                            return value;
                          });
}

PleatStatus *pleatAttributesSetInts(PleatAttributes *attributes,
                                    const char *name, const int64_t *values,
                                    size_t count) {
  return setList(attributes, name, values, count);
}

PleatStatus *pleatAttributesSetFloats(PleatAttributes *attributes,
                                      const char *name, const double *values,
                                      size_t count) {
  return setList(attributes, name, values, count);
}

PleatStatus *pleatAttributesSetTensor(PleatAttributes *attributes,
                                      const char *name,
                                      const PleatView *value) {
  return set<Tensor>(attributes, name, [&]() -> absl::StatusOr<Tensor> {
    PLEAT_NEED(value);
    return copyView(*value);
  });
}

bool pleatAttributesHas(const PleatAttributes *attributes, const char *name) {
  return attributes && name && unwrap(attributes)->contains(name);
}

PleatStatus *pleatAttributesGetBool(const PleatAttributes *attributes,
                                    const char *name, bool *value) {
  return get<bool>(attributes, name, value);
}

PleatStatus *pleatAttributesGetInt(const PleatAttributes *attributes,
                                   const char *name, int64_t *value) {
  return get<int64_t>(attributes, name, value);
}

PleatStatus *pleatAttributesGetFloat(const PleatAttributes *attributes,
                                     const char *name, double *value) {
  return get<double>(attributes, name, value);
}

PleatStatus *pleatAttributesGetType(const PleatAttributes *attributes,
                                    const char *name, PleatType *value) {
  return get<ElementType>(attributes, name, value, [](ElementType type) {
    return static_cast<PleatType>(type);
  });
}

PleatStatus *pleatAttributesGetString(const PleatAttributes *attributes,
                                      const char *name, const char **value) {
  return get<std::string>(attributes, name, value,
                          [](const std::string &text) { return text.c_str(); });
}

PleatStatus *pleatAttributesGetInts(const PleatAttributes *attributes,
                                    const char *name, const int64_t **values,
                                    size_t *count) {
  return getList(attributes, name, values, count);
}

PleatStatus *pleatAttributesGetFloats(const PleatAttributes *attributes,
                                      const char *name, const double **values,
                                      size_t *count) {
  return getList(attributes, name, values, count);
}

PleatStatus *pleatAttributesGetTensor(const PleatAttributes *attributes,
                                      const char *name, PleatView *value) {
  return get<Tensor>(attributes, name, value, toView);
}
