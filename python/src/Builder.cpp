// The graph builder.
#include "pleat/GraphBuilder.h"
#include "python/src/Binding.h"

namespace pleat::python {
namespace {

using Values = GraphBuilder::Values;
using BuilderClass = nb::class_<GraphBuilder>;

/// The package catches what a body raises, and has it give a failed value.
using PythonBody = std::function<Values(const Values &)>;

using Reshaping = Value (TensorBuilder::*)(const Value &, const Value &);

void bindSources(BuilderClass &builder) {
  builder.def("at",
              [](GraphBuilder &self, const nb::bytes &file, unsigned line) {
                self.at({std::string(viewOf(file)), line});
              });
  builder.def("input", &GraphBuilder::input);
  builder.def("constant",
              nb::overload_cast<const Tensor &>(&TensorBuilder::constant));
  builder.def("scalar", [](GraphBuilder &self, nb::handle number) {
    return self.constant(scalarOf(number).value());
  });
  builder.def(
      "list_of", [](GraphBuilder &self,
                    const std::vector<std::variant<int64_t, Value>> &given) {
        std::vector<ListEntry> entries;
        entries.reserve(given.size());
        for (const auto &entry : given)
          entries.push_back(
              std::visit([](const auto &x) { return ListEntry(x); }, entry));
        return self.listOf(entries);
      });
  builder.def("iota",
              [](GraphBuilder &self, ElementType type, const Value &shape,
                 int64_t axis) { return self.iota(type, shape, axis); });
}

void bindOps(BuilderClass &builder) {
  builder.def("apply", [](GraphBuilder &self, std::string_view op,
                          const Values &operands, const OpModes &modes) {
    return self.apply(findOp(op).value(), operands, modes);
  });
  builder.def("lookup", &TensorBuilder::lookup)
      .def("shape_of", &TensorBuilder::shapeOf)
      .def("extent", &TensorBuilder::extent)
      .def("broadcast_to", static_cast<Reshaping>(&TensorBuilder::broadcastTo))
      .def("reshape", static_cast<Reshaping>(&TensorBuilder::reshape))
      .def("transpose", &TensorBuilder::transpose)
      .def("expand_blocks", &TensorBuilder::expandBlocks)
      .def("concat", &TensorBuilder::concat)
      .def("slice", &TensorBuilder::slice)
      .def("update_slice", &TensorBuilder::updateSlice)
      .def("gather", &TensorBuilder::gather)
      .def("gather_nd", &TensorBuilder::gatherNd)
      .def("scatter", &TensorBuilder::scatter)
      .def("pad", &TensorBuilder::pad)
      .def("windows", &TensorBuilder::windows)
      .def("reduce", &TensorBuilder::reduce)
      .def("scan", &TensorBuilder::scan)
      .def("arg_min", &TensorBuilder::argMin)
      .def("arg_max", &TensorBuilder::argMax)
      .def("arg_sort", &TensorBuilder::argSort)
      .def("sort", &TensorBuilder::sort)
      .def("matmul", &TensorBuilder::matmul)
      .def("assume_shape", &GraphBuilder::assumeShape)
      .def("assume_range", &TensorBuilder::assumeRange)
      .def("assume_extent", &TensorBuilder::assumeExtent)
      .def("custom", &TensorBuilder::custom);
}

void bindControlFlow(BuilderClass &builder) {
  using Specs = std::vector<TensorSpec>;
  builder.def("if_else", [](GraphBuilder &self, const Value &condition,
                            const PythonBody &ifTrue,
                            const PythonBody &ifFalse) {
    return self.ifElse(
        condition, [&] { return ifTrue({}); }, [&] { return ifFalse({}); });
  });
  builder.def("for_loop",
              [](GraphBuilder &self, const Value &first, const Value &end,
                 const Value &step, const Values &initial,
                 const PythonBody &body, const Specs &carried) {
                return self.forLoop(first, end, step, initial, body, carried);
              });
  builder.def("while_loop", [](GraphBuilder &self, const Values &initial,
                               const PythonBody &goesOn, const PythonBody &body,
                               const Specs &carried) {
    auto condition = [&](const Values &now) { return goesOn(now).front(); };
    return self.whileLoop(initial, condition, body, carried);
  });
  builder.def("define_function",
              [](GraphBuilder &self, std::string_view name,
                 const Specs &arguments, const Specs &results,
                 const PythonBody &body) {
                return self.defineFunction(name, arguments, results, body);
              });
  builder.def("call", &GraphBuilder::call);
}

} // namespace

void bindBuilder(nb::module_ &module) {
  nb::enum_<Combiner>(module, "Combiner")
      .value("sum", Combiner::Sum)
      .value("prod", Combiner::Prod)
      .value("min", Combiner::Min)
      .value("max", Combiner::Max)
      .value("and", Combiner::And)
      .value("or", Combiner::Or)
      .value("replace", Combiner::Replace);
  nb::class_<Value>(module, "Value")
      .def_static("failed",
                  [] {
                    return TensorBuilder::failed(absl::InvalidArgumentError(
                        "a body raised an exception"));
                  })
      .def("check", &Value::status);

  BuilderClass builder(module, "Builder");
  builder.def("__init__", [](GraphBuilder *self, const LoggedContext &owner) {
    new (self) GraphBuilder(owner.context);
  });
  bindSources(builder);
  bindOps(builder);
  bindControlFlow(builder);
  builder.def("spec_of", &GraphBuilder::specOf);
  builder.def("evaluate", [](const GraphBuilder &self, const Value &value,
                             const FoldOptions &options) {
    return unlocked([&] { return self.evaluate(value, options); });
  });
  builder.def("build", [](const GraphBuilder &self, const Values &results,
                          std::string_view name) {
    return unlocked([&] { return self.build(results, {}, name); });
  });
}

} // namespace pleat::python
