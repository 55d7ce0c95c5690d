#include "pleat/Onnx.h"

#include <iostream>

int main(int /*argc*/, char **argv) {
  using namespace pleat::onnx;
  Host host{.open = [](const std::string &, int64_t) {
    return Sink([](std::string_view) { return absl::OkStatus(); });
  }};
  absl::StatusOr<Summary> summary =
      foldModel({argv[1]}, "-", {.optimizes = true}, host);
  if (!summary.ok())
    return 1;
  std::cout << "had Shape: " << summary->opsBefore.contains("Shape")
            << ", has Shape: " << summary->opsAfter.contains("Shape") << '\n';
}
