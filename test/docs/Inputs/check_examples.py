import pathlib
import re
import subprocess
import sys

root = pathlib.Path(sys.argv[1])
for page in sys.argv[2:]:
    blocks = re.findall(r"```(mlir|console)\n(.*?)```", (root / page).read_text(), re.DOTALL)
    assert blocks, f"{page} has no example"
    for language, block in blocks:
        if language == "mlir":
            subprocess.run(["pleat-opt", "-o", "/dev/null"], input=block, text=True, check=True)
            continue
        for example in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
            command, _, shown = example.partition("\n")
            command = command.replace("build/bin/", "")
            printed = subprocess.getoutput(f"cd '{root}' && {command}")
            assert printed.strip() == shown.strip(), f"{page}: {command} prints:\n{printed}"
