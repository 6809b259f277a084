"""What is shipped carries its licences."""

import subprocess
from pathlib import Path


def test_every_packaged_crate_holds_both_licences(root: Path) -> None:
    manifests = sorted(root.glob("crates/*/Cargo.toml"))
    assert manifests
    for manifest in manifests:
        command = ["cargo", "package", "--list", "--allow-dirty", "--quiet", "--offline"]
        files = subprocess.check_output(command, cwd=manifest.parent, text=True).splitlines()
        for name in ["LICENSE-APACHE", "LICENSE-MIT"]:
            assert name in files, manifest
            assert (manifest.parent / name).read_bytes() == (root / name).read_bytes()


def test_the_release_archive_gets_the_licences_of_linked_crates(root: Path, tmp_path: Path) -> None:
    subprocess.run([root / "scripts/collect-licences.sh", tmp_path], check=True)
    assert list(tmp_path.glob("encoding_rs-*/LICENSE-WHATWG"))
    assert list(tmp_path.glob("clap-*/LICENSE-MIT"))
    assert not list(tmp_path.glob("proptest-*"))
