//! Shards, and their merging.

use crate::support::{MIXED, Sandbox};

#[test]
fn seven_shards_in_any_order_are_the_single_run() {
    let sandbox = Sandbox::new(&MIXED.replace("pairs = 3", "pairs = 10"));
    sandbox.ok("run t.toml --out whole");
    (1..=7)
        .for_each(|shard| _ = sandbox.ok(&format!("run t.toml --shard {shard}/7 --out {shard}")));
    let complete = "Added 120 games to once and dropped 24 duplicates. The run is complete.";
    sandbox.prints(0, "merge 3 7 1 3 5 2 6 4 --out once", complete);
    let missing = "Still missing: 60 games, in the pairs 2..6, 9..10.";
    sandbox.prints(0, "merge 7 1 2 --out steps", missing);
    sandbox.ok("merge 6 5 4 3 2 --out steps");
    sandbox.prints(0, "merge 1 steps --out steps", "Added 0 games");
    for merged in ["once", "steps"] {
        assert_eq!(sandbox.exports(merged), sandbox.exports("whole"));
    }
    sandbox.says(0, "run t.toml --out once", "Played 0 games");
}

#[test]
fn strangers_are_refused_and_nothing_is_written() {
    let sandbox = Sandbox::new(MIXED);
    sandbox.ok("run t.toml --pair-range 0..2 --out a");
    for (change, cause) in [
        ("--seed 12", "`seed` was 11 and is now 12"),
        ("--set engine.small.particles=5", "`engine.small.particles`"),
        ("--set engine.small.name=tiny", "the list of engines"),
    ] {
        sandbox.ok(&format!("run t.toml --pair-range 2..3 --out b {change}"));
        sandbox.refuses("merge a b --out m", cause);
        std::fs::remove_dir_all(sandbox.path("b")).unwrap();
    }
    // The same config over other games, as an engine that ignores its seed would leave it.
    sandbox.ok("run t.toml --set engine.small.particles=5 --out liar");
    sandbox.write("liar/manifest.json", sandbox.read("a/manifest.json"));
    sandbox.refuses("merge a liar --out m", "had no clock, yet is not the one in a");
    sandbox.edit_json("liar/manifest.json", |json| json["harness"]["engine_revision"] = 9.into());
    sandbox.refuses("merge a liar --out m", "engine revision 9");
    assert!(!sandbox.path("m").exists());
}

#[test]
fn a_bad_part_is_refused() {
    let sandbox = Sandbox::new(MIXED);
    for (part, cause) in [
        ("--shard 0/2", "from 1 to N"),
        ("--shard 3/2", "from 1 to N"),
        ("--pair-range 2..1", "A below B"),
        ("--pair-range 3..9", "only the pairs 0..3"),
        ("--shard 1/2 --seed random", "share its seed"),
    ] {
        sandbox.refuses(&format!("run t.toml {part}"), cause);
    }
}
