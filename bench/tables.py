"""Writes figures as Markdown, and records them in the manual."""

import re
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PAGE = ROOT / "docs/performance.md"
Row = list[str | float]


def table(head: list[str], rows: list[Row]) -> str:
    def cell(x: str | float) -> str:
        return x if isinstance(x, str) else f"{x:,.0f}" if x >= 99.5 else f"{x:#.3g}"

    lines = [head, ["---", *["--:"] * (len(head) - 1)], *([cell(x) for x in row] for row in rows)]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def record_table(name: str, text: str) -> None:
    """Replaces what stands between the page's marks of that name."""
    marked = rf"(<!-- {name} -->\n).*?(<!-- end -->)"
    PAGE.write_text(re.sub(marked, rf"\g<1>{text}\g<2>", PAGE.read_text(), flags=re.DOTALL))
