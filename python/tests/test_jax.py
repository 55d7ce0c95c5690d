import io

import jax
import jax.numpy as jnp
import numpy as np
from jax.extend.mlir import ir
from jax.interpreters import mlir
from support import Case, next_line

import pleat

X = np.arange(6, dtype=np.float32).reshape(2, 3)
WANTED = X * np.float32([1, 4, 9])


@jax.jit
def scale(x):
    return x * jnp.arange(1.0, 4.0) ** 2


class Jax(Case):
    def test_jax_reads_what_is_folded(self):
        text = pleat.fold(scale.lower(X))
        self.assertNotIn("iota", text)
        self.assertTrue(ir.Module.parse(text, mlir.make_ir_context()).operation.verify())
        self.assertSame(pleat.compile(text)(X), WANTED)

    def test_each_form(self):
        lowered, exported = scale.lower(X), jax.export.export(scale)(X)
        module, bytecode = lowered.compiler_ir(), io.BytesIO()
        module.operation.write_bytecode(bytecode)
        saved = self.folder() / "scale.mlirbc"
        saved.write_bytes(exported.mlir_module_serialized)
        forms = [lowered, exported, module, bytecode.getvalue(), saved, exported.serialize()]
        for index, source in enumerate(forms):
            with self.subTest(index):
                self.assertSame(pleat.compile(source)(X), WANTED)

    def test_trees_keywords_and_unused_arguments(self):
        def f(layer, unused, *, x):
            return {"y": x @ layer["w"] + layer["b"], "rest": [x.sum(), None]}

        layer = {"w": X.T, "b": 1.0}
        function = pleat.compile(jax.jit(f).lower(layer, X, x=X))
        results = function(layer, X, x=jnp.asarray(X))
        self.assertSame(results["y"], X @ X.T + 1)
        self.assertEqual(results["rest"], [15, None])
        with self.assertRaisesRegex(TypeError, "lowered for"):
            function(layer, X, X)

    def test_a_double_is_narrowed_as_jax_does(self):
        self.assertSame(pleat.compile(scale.lower(X.astype(float)))(X.astype(float)), WANTED)

    def test_a_symbolic_batch(self):
        shape = jax.ShapeDtypeStruct(jax.export.symbolic_shape("batch, 3"), np.float32)
        function = pleat.compile(jax.export.export(scale)(shape))
        self.assertSame(function(X), WANTED)
        self.assertSame(function(X[:1]), WANTED[:1])

    def test_an_export_for_several_platforms(self):
        def f(x):
            return jax.lax.platform_dependent(x, cpu=scale, default=jnp.negative)

        exported = jax.export.export(jax.jit(f), platforms=["tpu", "cpu"])(X)
        self.assertSame(pleat.compile(exported)(X), WANTED)

    def test_a_random_key(self):
        draw, key = jax.jit(lambda key: jax.random.bits(key, [4])), jax.random.key(7)
        self.assertSame(pleat.compile(draw.lower(key))(key), draw(key))

    def test_an_error_names_the_traced_line(self):
        line = next_line()
        lowered = jax.jit(lambda x: jnp.fft.rfft(x).real).lower(X)
        with self.assertRaises(pleat.InputError) as caught:
            pleat.compile(lowered)
        place = caught.exception.location
        self.assertEqual((place.file, place.line), (__file__, line))
