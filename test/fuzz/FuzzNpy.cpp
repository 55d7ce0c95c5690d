// A file that can be read is written and read again without change.
#include "test/fuzz/Fuzz.h"
#include "tools/support/Npy.h"

namespace pleat {

static std::string save(const Array &array) {
  return npyHeader(array.type, array.shape)
      .append(static_cast<const char *>(array.data),
              *elementCount(array.shape) * byteWidth(array.type));
}

void fuzz(std::string_view bytes) {
  absl::StatusOr<Array> array = parseNpy(bytes);
  if (!array.ok())
    return;
  std::string file = save(*array);
  absl::StatusOr<Array> again = parseNpy(file);
  require(again.ok() && save(*again) == file);
}

} // namespace pleat
