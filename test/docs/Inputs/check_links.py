import pathlib
import re
import sys


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    without_code = re.sub(r"`[^`\n]*`", "", prose(page))
    return [link for link in re.findall(r"\]\(([^)\s]+)\)", without_code) if "://" not in link]


root = pathlib.Path(sys.argv[1])
found = [
    (page, link) for page in [root / "README.md", *root.glob("docs/*.md")] for link in links(page)
]
assert found, "there are no links"
broken = []
for page, link in found:
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    if not target.exists() or (anchor and anchor not in anchors(target)):
        broken.append(f"{page.name}: {link} leads nowhere")
sys.exit("\n".join(broken) or 0)
