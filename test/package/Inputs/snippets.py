import re
import sys
from pathlib import Path


def squeezed(text):
    return "".join(text.split())


manual, *folders = map(Path, sys.argv[1:])
sources = [squeezed(path.read_text()) for folder in folders for path in folder.glob("*.c*")]
snippets = re.findall(r"```c(?:pp)?\n(.*?)```", manual.read_text(), re.DOTALL)
assert snippets
for snippet in snippets:
    assert any(squeezed(snippet) in source for source in sources), snippet
