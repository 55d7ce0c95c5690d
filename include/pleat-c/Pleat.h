// The C interface to building, folding, compiling and calling. Core.h states
// the conventions, and the C++ headers say more of each call.
#ifndef PLEAT_C_PLEAT_H
#define PLEAT_C_PLEAT_H

#include "pleat-c/Kernel.h"

#ifdef __cplusplus
extern "C" {
#endif

/// A place in the frontend's own source. A string may be null.
typedef struct PleatLocation {
  const char *file;
  uint32_t line;
  uint32_t column;
  const char *name;
} PleatLocation;

typedef int32_t PleatSeverity;
enum { PLEAT_REMARK, PLEAT_WARNING, PLEAT_ERROR, PLEAT_NOTE };

/// Lives until the callback returns. Its strings are not null.
typedef struct PleatDiagnostic {
  PleatSeverity severity;
  /// `PLEAT_OK` unless this tells of a fault.
  PleatCode fault;
  PleatLocation location;
  const char *message;
  /// What it says of other places. Only these are `PLEAT_NOTE`s.
  const struct PleatDiagnostic *notes;
  size_t noteCount;
} PleatDiagnostic;

typedef void (*PleatDiagnosticFn)(void *userData,
                                  const PleatDiagnostic *diagnostic);

/// With its builders and programs, a context serves one thread at a time.
/// Handles may be destroyed in any order.
typedef struct PleatContext PleatContext;

/// `onDiagnostic` may be null. 0 threads means one for each core.
PleatStatus *pleatContextCreate(PleatDiagnosticFn onDiagnostic, void *userData,
                                int32_t threads, PleatContext **context);
void pleatContextDestroy(PleatContext *context);
PleatStatus *pleatContextRegistry(PleatContext *context,
                                  PleatRegistry **registry);

typedef int32_t PleatReport;
enum {
  PLEAT_REPORT_DEFAULT,
  PLEAT_REPORT_ERROR,
  PLEAT_REPORT_WARN,
  PLEAT_REPORT_IGNORE
};

/// The options of `--pleat-fold`. Null means the defaults.
typedef struct PleatFoldOptions {
  /// Lets a later release add fields.
  size_t structSize;
  int64_t maxGrowth;
  int64_t maxTotalGrowth;
  int64_t resourceThreshold;
  /// May be null.
  const char *entry;
  PleatReport onFault;
  PleatReport floatFaults;
  bool explain;
  bool foldDequantize;
  int64_t maxSteps;
} PleatFoldOptions;

/// Fills in the defaults. `structSize` is `sizeof(PleatFoldOptions)`.
PleatStatus *pleatFoldOptionsInit(PleatFoldOptions *options, size_t structSize);

typedef struct PleatBuilder PleatBuilder;
typedef struct PleatProgram PleatProgram;
typedef struct PleatFunction PleatFunction;

/// A value of one builder. It needs no destroying.
typedef struct PleatValue {
  const void *builder;
  size_t id;
} PleatValue;

PleatStatus *pleatBuilderCreate(PleatContext *context, PleatBuilder **builder);
void pleatBuilderDestroy(PleatBuilder *builder);
/// Gives its location to all that is built from now on.
PleatStatus *pleatBuilderAt(PleatBuilder *builder,
                            const PleatLocation *location);

PleatStatus *pleatBuildInput(PleatBuilder *builder, const PleatSpec *spec,
                             PleatValue *result);
PleatStatus *pleatBuildScalar(PleatBuilder *builder, const PleatScalar *value,
                              PleatValue *result);
/// Copies the elements.
PleatStatus *pleatBuildConstant(PleatBuilder *builder, const PleatView *value,
                                PleatValue *result);
/// Shares the elements, and calls `release` once when nothing needs them, after
/// an error too. `release` may be null.
PleatStatus *pleatBuildBorrowed(PleatBuilder *builder, const PleatView *value,
                                void (*release)(void *userData), void *userData,
                                PleatValue *result);
/// Any elementwise op, by its mnemonic.
PleatStatus *pleatBuildOp(PleatBuilder *builder, const char *op,
                          const PleatValue *operands, size_t count,
                          const PleatModes *modes, PleatValue *result);
PleatStatus *pleatBuildLookup(PleatBuilder *builder, PleatValue table,
                              PleatValue q, PleatValue *result);

// A shape or a bound is a 1-D integer tensor.
PleatStatus *pleatBuildShapeOf(PleatBuilder *builder, PleatValue x,
                               PleatValue *result);
/// One extent, as an `i64` scalar. A negative axis counts from the end.
PleatStatus *pleatBuildExtent(PleatBuilder *builder, PleatValue x, int64_t axis,
                              PleatValue *result);
/// A shape or a bound, from integers of rank 0.
PleatStatus *pleatBuildList(PleatBuilder *builder, const PleatValue *entries,
                            size_t count, PleatValue *result);
PleatStatus *pleatBuildIota(PleatBuilder *builder, PleatType type,
                            PleatValue shape, int64_t axis,
                            PleatOverflow overflow, PleatValue *result);
PleatStatus *pleatBuildBroadcastTo(PleatBuilder *builder, PleatValue x,
                                   PleatValue shape, PleatValue *result);
PleatStatus *pleatBuildReshape(PleatBuilder *builder, PleatValue x,
                               PleatValue shape, PleatValue *result);
PleatStatus *pleatBuildTranspose(PleatBuilder *builder, PleatValue x,
                                 const int64_t *permutation, size_t rank,
                                 PleatValue *result);
PleatStatus *pleatBuildConcat(PleatBuilder *builder, const PleatValue *pieces,
                              size_t count, int64_t axis, PleatValue *result);
/// `step` may be null, and `axes` empty.
PleatStatus *pleatBuildSlice(PleatBuilder *builder, PleatValue x,
                             PleatValue start, PleatValue stop,
                             const PleatValue *step, const int64_t *axes,
                             size_t axisCount, PleatValue *result);
PleatStatus *pleatBuildUpdateSlice(PleatBuilder *builder, PleatValue x,
                                   PleatValue update, PleatValue start,
                                   PleatValue *result);
PleatStatus *pleatBuildGather(PleatBuilder *builder, PleatValue x,
                              PleatValue indices, int64_t axis,
                              PleatValue *result);
PleatStatus *pleatBuildAssumeShape(PleatBuilder *builder, PleatValue x,
                                   const int64_t *shape, size_t rank,
                                   PleatValue *result);
/// These give `x`, and declare that its elements, or one of its extents, lie
/// from `low` to `high`. That is checked once.
PleatStatus *pleatBuildAssumeRange(PleatBuilder *builder, PleatValue x,
                                   int64_t low, int64_t high,
                                   PleatValue *result);
PleatStatus *pleatBuildAssumeExtent(PleatBuilder *builder, PleatValue x,
                                    int64_t axis, int64_t low, int64_t high,
                                    PleatValue *result);
PleatStatus *pleatBuildToScalar(PleatBuilder *builder, PleatValue x,
                                PleatValue *result);
/// `attributes` may be null. So may `specs`, if the kernel's shape function
/// gives `outputCount` outputs.
PleatStatus *pleatBuildCustom(PleatBuilder *builder, const char *name,
                              const PleatValue *inputs, size_t inputCount,
                              const PleatAttributes *attributes,
                              const PleatSpec *specs, PleatValue *outputs,
                              size_t outputCount);

// Since version 2 of the interface.

/// How a reduction, a scan or a scatter joins two elements.
typedef int32_t PleatCombiner;
enum {
  PLEAT_COMBINE_SUM,
  PLEAT_COMBINE_PROD,
  PLEAT_COMBINE_MIN,
  PLEAT_COMBINE_MAX,
  /// Only for a reduction, as is `PLEAT_COMBINE_OR`.
  PLEAT_COMBINE_AND,
  PLEAT_COMBINE_OR,
  /// Only for a scatter.
  PLEAT_COMBINE_REPLACE,
};

PleatStatus *pleatBuildGatherNd(PleatBuilder *builder, PleatValue x,
                                PleatValue indices, int64_t batchAxes,
                                PleatValue *result);
PleatStatus *pleatBuildScatter(PleatBuilder *builder, PleatValue x,
                               PleatValue indices, PleatValue updates,
                               PleatCombiner combiner, PleatOverflow overflow,
                               PleatValue *result);
/// `interior` may be null.
PleatStatus *pleatBuildPad(PleatBuilder *builder, PleatValue x,
                           PleatValue value, PleatValue low, PleatValue high,
                           const PleatValue *interior, PleatValue *result);
/// `axes`, `strides` and `dilations` have `axisCount` entries. The last two may
/// be null, which means 1 for each axis.
PleatStatus *pleatBuildWindows(PleatBuilder *builder, PleatValue x,
                               PleatValue sizes, const int64_t *axes,
                               const int64_t *strides, const int64_t *dilations,
                               size_t axisCount, PleatValue *result);
PleatStatus *pleatBuildReduce(PleatBuilder *builder, PleatValue x,
                              PleatCombiner combiner, const int64_t *axes,
                              size_t axisCount, bool keepAxes,
                              PleatOverflow overflow, PleatValue *result);
PleatStatus *pleatBuildScan(PleatBuilder *builder, PleatValue x,
                            PleatCombiner combiner, int64_t axis,
                            PleatOverflow overflow, PleatValue *result);
PleatStatus *pleatBuildArgMin(PleatBuilder *builder, PleatValue x, int64_t axis,
                              bool keepAxes, PleatValue *result);
PleatStatus *pleatBuildArgMax(PleatBuilder *builder, PleatValue x, int64_t axis,
                              bool keepAxes, PleatValue *result);
PleatStatus *pleatBuildArgSort(PleatBuilder *builder, PleatValue x,
                               int64_t axis, bool descending,
                               PleatValue *result);
PleatStatus *pleatBuildSort(PleatBuilder *builder, PleatValue x, int64_t axis,
                            bool descending, PleatValue *result);
/// `type` is the result's. Null means the operands' common type.
PleatStatus *pleatBuildMatmul(PleatBuilder *builder, PleatValue left,
                              PleatValue right, const PleatType *type,
                              PleatOverflow overflow, PleatValue *result);

// Since version 4 of the interface.

/// Repeats each scale over one block of a tensor with the shape of `like`.
/// `blocks` has the size of a block along each axis.
PleatStatus *pleatBuildExpandBlocks(PleatBuilder *builder, PleatValue scales,
                                    PleatValue like, const int64_t *blocks,
                                    size_t rank, PleatValue *result);

// Branches, loops and calls.

/// Builds a body, with the builder of the call that it was given to. It fills
/// all of `results`, or returns an error, which that call takes over and
/// returns.
typedef PleatStatus *(*PleatBodyFn)(void *userData, PleatBuilder *builder,
                                    const PleatValue *arguments,
                                    size_t argumentCount, PleatValue *results,
                                    size_t resultCount);

/// The bodies are given no arguments.
PleatStatus *pleatBuildIf(PleatBuilder *builder, PleatValue condition,
                          PleatBodyFn thenBody, PleatBodyFn elseBody,
                          void *userData, PleatValue *results,
                          size_t resultCount);
/// `body` is given the counter, and then the carried values. `initial` and
/// `results` have `count` entries. So has `carried`, the carried values' types,
/// which may be null if they keep those of `initial`.
PleatStatus *pleatBuildFor(PleatBuilder *builder, PleatValue first,
                           PleatValue end, PleatValue step,
                           const PleatValue *initial, const PleatSpec *carried,
                           size_t count, PleatBodyFn body, void *userData,
                           PleatValue *results);
/// Both are given the carried values, and `goesOn` gives one bool.
PleatStatus *pleatBuildWhile(PleatBuilder *builder, const PleatValue *initial,
                             const PleatSpec *carried, size_t count,
                             PleatBodyFn goesOn, PleatBodyFn body,
                             void *userData, PleatValue *results);
/// Adds a private function. With a null `body` it is only declared, so that
/// another can call it before it is defined.
PleatStatus *pleatBuildFunction(PleatBuilder *builder, const char *name,
                                const PleatSpec *arguments,
                                size_t argumentCount, const PleatSpec *results,
                                size_t resultCount, PleatBodyFn body,
                                void *userData);
PleatStatus *pleatBuildCall(PleatBuilder *builder, const char *function,
                            const PleatValue *arguments, size_t argumentCount,
                            PleatValue *results, size_t resultCount);

PleatStatus *pleatBuilderSpecOf(const PleatBuilder *builder, PleatValue value,
                                PleatSpec *spec);
/// One element of a value that has at most `PLEAT_MAX_RANK`. Writes `element`
/// only if it is known by now.
PleatStatus *pleatBuilderKnownElement(const PleatBuilder *builder,
                                      PleatValue value, size_t position,
                                      bool *isKnown, PleatScalar *element);
/// Folds what one value needs. Gives null if it stays unfolded.
PleatStatus *pleatBuilderEvaluate(const PleatBuilder *builder, PleatValue value,
                                  const PleatFoldOptions *options,
                                  PleatTensor **constant);
/// Makes a program whose public function is `main`. `used` are the values that
/// feed run-time ops of the frontend's own. The builder can go on.
PleatStatus *pleatBuilderFinish(const PleatBuilder *builder,
                                const PleatValue *results, size_t resultCount,
                                const PleatValue *used, size_t usedCount,
                                PleatProgram **program);

/// Takes MLIR text or bytecode. `name` is the file in its locations, or null.
PleatStatus *pleatProgramParse(PleatContext *context, const char *source,
                               size_t size, const char *name,
                               PleatProgram **program);
void pleatProgramDestroy(PleatProgram *program);
/// Evaluates what is constant, and leaves every other op as it was built.
PleatStatus *pleatProgramFold(PleatProgram *program,
                              const PleatFoldOptions *options);
/// The whole default pipeline.
PleatStatus *pleatProgramOptimize(PleatProgram *program,
                                  const PleatFoldOptions *options);

/// Tells the context's callback of each signed op that may overflow. The flags
/// are the options of `--pleat-check-overflow`.
PleatStatus *pleatProgramCheckOverflow(const PleatProgram *program,
                                       bool listUnbounded, bool asErrors);

typedef int32_t PleatOutcome;
enum { PLEAT_CONSTANT, PLEAT_RUN_TIME, PLEAT_LEFT, PLEAT_REMOVED };

/// What folding made of a value. `constant` gets null unless it is one, and
/// `reason` lives until the next call on the program. Either may be null.
PleatStatus *pleatProgramOutcome(PleatProgram *program, PleatValue value,
                                 PleatOutcome *outcome, PleatTensor **constant,
                                 const char **reason);

// A null `function` means `main`.
PleatStatus *pleatProgramResultCount(const PleatProgram *program,
                                     const char *function, size_t *count);
/// Gives null if the result is not a constant. Copies no element.
PleatStatus *pleatProgramConstantResult(const PleatProgram *program,
                                        const char *function, size_t index,
                                        PleatTensor **constant);
/// The text lives until the next call on the program.
PleatStatus *pleatProgramPrint(PleatProgram *program, bool withLocations,
                               const char **text);
PleatStatus *pleatProgramCompile(const PleatProgram *program,
                                 const char *function,
                                 PleatFunction **compiled);
/// `device` is "cpu", "opencl" or "opencl:NUMBER". Arguments and results are in
/// host memory either way. A device that cannot promise the CPU's bits is an
/// error, unless `acceptInexact` is set.
PleatStatus *pleatProgramCompileFor(const PleatProgram *program,
                                    const char *function, const char *device,
                                    bool acceptInexact,
                                    PleatFunction **compiled);

void pleatFunctionDestroy(PleatFunction *function);
PleatStatus *pleatFunctionCounts(const PleatFunction *function,
                                 size_t *arguments, size_t *results);
PleatStatus *pleatFunctionArgument(const PleatFunction *function, size_t index,
                                   PleatSpec *spec);
PleatStatus *pleatFunctionResult(const PleatFunction *function, size_t index,
                                 PleatSpec *spec);
/// Lists what all calls so far ran where. The text lives until this is next
/// called on the function, which two threads must not do at once.
PleatStatus *pleatFunctionReport(PleatFunction *function, const char **text);

/// The caller's room for one result. With null `data`, the result gets new
/// memory.
typedef struct PleatBuffer {
  void *data;
  size_t bytes;
} PleatBuffer;

/// Many threads may call one function at once. `buffers` and `results` have
/// `resultCount` entries. `buffers` may be null; so may `results`, if each has
/// a buffer. `userData` goes to the custom kernels, and to `onFault`, which may
/// be null.
PleatStatus *pleatFunctionCall(const PleatFunction *function,
                               const PleatView *arguments, size_t argumentCount,
                               const PleatBuffer *buffers,
                               PleatTensor **results, size_t resultCount,
                               PleatDiagnosticFn onFault, void *userData);

#ifdef __cplusplus
}
#endif

#endif // PLEAT_C_PLEAT_H
