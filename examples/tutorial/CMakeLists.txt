cmake_minimum_required(VERSION 3.25)
project(Rpn LANGUAGES C CXX)

find_package(Pleat 0.1 REQUIRED)

add_executable(rpn Rpn.cpp)
target_link_libraries(rpn PRIVATE Pleat::Api)

enable_testing()
pleat_add_lit_suite(rpn DIRECTORY tests TOOLS rpn)
