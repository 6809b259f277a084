//! Records the commit that is being built, which each run then stores.

use std::path::Path;
use std::process::Command;

fn git(arguments: &[&str]) -> Option<String> {
    let output = Command::new("git")
        .args(arguments)
        .output()
        .ok()
        .filter(|output| output.status.success())?;
    Some(String::from_utf8(output.stdout).ok()?.trim().to_owned())
}

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    // Unpacked sources may lie inside some other repository, whose commit would mislead.
    let is_tracked = git(&["ls-files", "--error-unmatch", "build.rs"]).is_some();
    let Some(commit) = git(&["rev-parse", "--short=12", "HEAD"]).filter(|_| is_tracked) else {
        return;
    };
    let is_edited = git(&["status", "--porcelain", "--untracked-files=no", ".."])
        .is_some_and(|edits| !edits.is_empty());
    println!(
        "cargo::rustc-env=KRIEGBENCH_COMMIT={commit}{}",
        if is_edited { "-dirty" } else { "" }
    );

    println!("cargo::rerun-if-changed=..");
    for name in ["HEAD", "logs/HEAD"] {
        if let Some(path) =
            git(&["rev-parse", "--git-path", name]).filter(|path| Path::new(path).exists())
        {
            println!("cargo::rerun-if-changed={path}");
        }
    }
}
