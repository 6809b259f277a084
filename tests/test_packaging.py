"""What is shipped carries its licences, and runs where it says."""

import platform
import subprocess
from pathlib import Path

import pytest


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


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="needs glibc")
def test_a_binary_that_needs_too_new_a_glibc_is_not_released(root: Path, binary: str) -> None:
    def check(version):
        return subprocess.run([root / "scripts/check-glibc.sh", binary, version]).returncode

    assert [check(platform.libc_ver()[1]), check("2.9")] == [0, 1]
