"""Each C++ block of the README and the guides is part of an example that is compiled and run."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def bare(code):
    return "".join(re.sub(r"// \[/?[\w-]+\]", "", code).split())


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda path: path.name
)
def test_code_is_from_an_example_and_links_lead_somewhere(page):
    examples = [bare(path.read_text()) for path in ROOT.glob("examples/**/*.?pp")]
    text = page.read_text()
    for block in re.findall(r"```cpp\n(.*?)```", text, re.DOTALL):
        assert any(bare(block) in example for example in examples), block
    prose = re.sub(r"```.*?```|`.*?`", "", text, flags=re.DOTALL)
    for target in re.findall(r"\]\((?!https?:)([^)#]+)", prose):
        assert (page.parent / target).exists(), target
