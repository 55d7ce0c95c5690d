import ast
import importlib.util
import inspect
import pathlib
import pickle
import sys

from models import scaling
from support import Case, run_python

import pleat
from pleat import _native

USES = {
    "pleat": "assert pleat.compile('func.func @main(%x: f64) -> f64 { %y = math.exp %x : f64 "
    "return %y : f64 }')(0) == 1; pleat.onnx.fold(MODEL)",
    "jax": "assert jax.jit(lambda x: x + 1)(1) == 2",
    "onnx": "onnx.checker.check_model(MODEL)",
    "onnxruntime": "onnxruntime.InferenceSession(MODEL)",
    "torch": "assert torch.ones(300, 300).mm(torch.ones(300, 1))[0] == 300",
}


def names_in(nodes):
    for node in nodes:
        if isinstance(node, ast.ClassDef | ast.FunctionDef):
            yield node.name
        elif isinstance(node, ast.AnnAssign):
            yield node.target.id


class Package(Case):
    def test_it_imports_only_numpy(self):
        listing = "import sys, {}; print(*{{name.split('.')[0] for name in sys.modules}})"
        alone, ours = (
            set(run_python(listing.format(x)).stdout.split()) for x in ("numpy", "pleat")
        )
        self.assertEqual(ours - alone - sys.stdlib_module_names, {"pleat"})

    def test_it_shares_a_process_in_either_order(self):
        others = [name for name in USES if name != "pleat" and importlib.util.find_spec(name)]
        for order in (["pleat", *others], [*others, "pleat"]):
            steps = [f"MODEL = {scaling().SerializeToString()!r}"]
            steps += [f"import {name}; {USES[name]}" for name in order + order]
            done = run_python("\n".join(steps))
            self.assertEqual((done.returncode, done.stdout), (0, ""), done.stderr)

    def test_the_stub_has_the_native_modules_names(self):
        stub = ast.parse(pathlib.Path(pleat.__file__).with_name("_native.pyi").read_text())
        public = {name for name in vars(_native) if not name.startswith("_")}
        self.assertEqual(public - set(names_in(stub.body)), set())
        for node in stub.body:
            if isinstance(node, ast.ClassDef):
                for name in set(names_in(node.body)) - {"__getattr__"}:
                    self.assertTrue(hasattr(getattr(_native, node.name), name), (node.name, name))

    def test_everything_public_has_a_docstring(self):
        for module in (pleat, pleat.onnx):
            for name in module.__all__:
                self.assertTrue(getattr(module, name).__doc__, name)
        for owner in (pleat.Builder, pleat.Value):
            for name, member in vars(owner).items():
                if not name.startswith("_"):
                    self.assertTrue(inspect.getdoc(member), name)

    def test_an_error_can_cross_to_another_process(self):
        with self.assertRaises(pleat.Fault) as caught:
            pleat.Builder().constant([1, 2]) + [1, 2, 3]
        copy = pickle.loads(pickle.dumps(caught.exception))
        self.assertEqual((copy.kind, copy.location), ("shape_mismatch", caught.exception.location))
