"""Usage: record.py TREE FOLDER. Records in FOLDER what the manual in TREE shows."""

import json
import re
import sys
from pathlib import Path


def read_section(section: str) -> dict[str, object]:
    """An op, a part such as a gradient, or a table of shared fields."""
    rows = re.findall(r"^\| `(\w+)` \| (.*?) \| (.*?) \|", section, re.M)
    example = re.search(r"^    scanout (.*)", section, re.M)
    entry = {"example": example and example[1],
             "shares": re.findall(r"\[(\w+)\]\(#\w+-fields\)", section),
             "required": [name for name, _, default in rows if default == "required"],
             "fields": {name: kind.replace("\\|", "|") for name, kind, _ in rows}}
    return {name: value for name, value in entry.items() if value}


def record_reference(page: Path, target: Path) -> None:
    sections = page.read_text().split("\n## The command line")[0].split("\n### ")[1:]
    lines = [f"{json.dumps(section.splitlines()[0])}: "
             f"{json.dumps(read_section(section), ensure_ascii=False)}" for section in sections]
    target.write_text("{\n" + ",\n".join(lines) + "\n}\n")


def record_examples(pages: list[Path], folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    for page in pages:
        blocks = re.findall(r"^```(?:sh|conf|python)\n.*?^```$", page.read_text(), re.M | re.S)
        if blocks:
            (folder / f"{page.stem}.txt").write_text("\n\n".join(blocks) + "\n")


def main(tree: Path, folder: Path) -> None:
    record_reference(tree / "docs/reference.md", folder / "reference.json")
    record_examples([tree / "README.md", *(tree / "docs").glob("*.md")], folder / "manual")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
