"""The examples of release 0.1.1 stand unchanged where `cargo test` and test_module.py run them."""

import re


def blocks(text, language):
    return set(re.findall(rf"^```{language}\n(.*?)^```$", text, re.DOTALL | re.MULTILINE))


def test_each_released_example_is_still_shown_and_run(root):
    released = (root / "tests/fixtures/examples-0.1.1.md").read_text()
    python, rust = blocks(released, "python"), blocks(released, "rust")
    assert (len(python), len(rust)) == (4, 23)
    assert python <= blocks((root / "docs/reference/python.md").read_text(), "python")

    doc_tests = set()
    for manifest in root.glob("crates/*/Cargo.toml"):
        if "doctest = false" not in manifest.read_text():
            for path in manifest.parent.glob("src/**/*.rs"):
                comments = re.findall(r"^ *//[/!] ?(.*\n)", path.read_text(), re.MULTILINE)
                doc_tests |= blocks("".join(comments), "")
    assert rust <= doc_tests
