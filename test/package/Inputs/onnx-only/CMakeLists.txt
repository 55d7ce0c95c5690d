# A project that optimizes ONNX models through the library.
cmake_minimum_required(VERSION 3.25)
project(OnnxOnly LANGUAGES C CXX)

find_package(Pleat REQUIRED COMPONENTS Onnx)

add_executable(count-nodes CountNodes.cpp)
target_link_libraries(count-nodes PRIVATE Pleat::Onnx)
