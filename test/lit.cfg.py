# ruff: noqa: F821 (lit defines `config`)
import os
import subprocess

import lit.formats

config.name = "Pleat"
config.test_format = lit.formats.ShTest(execute_external=False)
config.suffixes = [".mlir", ".test"]
config.excludes = ["Inputs", "embedder", "fuzz", "unit"]
config.test_source_root = os.path.join(config.source_dir, "test")
config.test_exec_root = os.path.join(config.binary_dir, "test")

config.environment["PATH"] = os.pathsep.join(
    [os.path.join(config.binary_dir, "bin"), config.llvm_tools_dir, os.environ["PATH"]]
)
config.substitutions += [
    ("%cases", f"{config.python} {config.test_source_root}/Inputs/check_cases.py"),
    ("%python", config.python),
    ("%cmake", config.cmake),
    ("%generator_and_compilers", config.toolchain),
    ("%root", config.source_dir),
    ("%kernels", os.path.join(config.binary_dir, "lib", "libPleatTestKernels.so")),
    ("%build", config.binary_dir),
]

# A sanitizer reserves terabytes of address space, so it cannot run under a cap.
if not config.sanitize:
    config.available_features.add("memory-cap")
else:
    config.available_features.add("sanitizer")
config.substitutions.append(("%capped", "" if config.sanitize else f"prlimit --as={8 << 30}"))
config.environment["PLEAT_SANITIZE"] = config.sanitize
for name in ("ASAN_OPTIONS", "LSAN_OPTIONS", "TSAN_OPTIONS"):
    config.environment[name] = os.environ.get(name, "")
if os.path.exists(os.path.join(config.binary_dir, "bin", "pleat-onnx")):
    config.available_features.add("onnx")


def has_opencl():
    example = os.path.join(config.source_dir, "examples", "scale.mlir")
    command = ["pleat-run", example, "--input", "[[1, 2]]", "--device", "opencl"]
    tried = subprocess.run(command, env=config.environment, capture_output=True, check=False)
    return b"there is no OpenCL device" not in tried.stderr


# CI installs a device, so there its tests fail rather than be skipped.
config.environment["POCL_CACHE_DIR"] = os.path.join(config.test_exec_root, "pocl")
if "CI" in os.environ or has_opencl():
    config.available_features.add("opencl")
