# Embeds Pleat as docs/embedding.md says, with whatever compiler it is given, and
# runs the formulas' tests on the result.
cmake_minimum_required(VERSION 3.25)
project(Embedder LANGUAGES C CXX)

cmake_path(SET root NORMALIZE ${PROJECT_SOURCE_DIR}/../..)
include(FetchContent)
FetchContent_Declare(Pleat SOURCE_DIR ${root})
FetchContent_MakeAvailable(Pleat)

enable_testing()
find_package(GTest CONFIG REQUIRED)
find_library(GMP gmp REQUIRED)
find_library(MPFR mpfr REQUIRED)

file(GLOB sources ${root}/test/unit/formulas/*.cpp)
list(FILTER sources EXCLUDE REGEX MeasureAccuracy)
add_executable(FormulaTests ${sources})
target_link_libraries(FormulaTests PRIVATE Pleat::Eval GTest::gtest_main ${MPFR} ${GMP})

# The tests instantiate formulas too, so they need Pleat's headers and options.
target_include_directories(FormulaTests PRIVATE ${root} ${root}/lib)
get_target_property(options PleatEval COMPILE_OPTIONS)
target_compile_options(FormulaTests PRIVATE ${options})
add_test(NAME FormulaTests COMMAND FormulaTests --gtest_brief=1)
