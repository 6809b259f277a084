//! Reading a stored run.

use std::sync::atomic::AtomicBool;
use std::thread;

use kriegbench_game::Game;
use kriegbench_tournament::{Config, Harness, Run, Tournament};

#[test]
fn threads_can_read_one_run_at_once() {
    let text = "seed = 1\npairs = 300\nengine = [{ kind = 'random', salt = [1, 2] }]";
    let config = Config::parse("t.toml", text, &[]).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let stop = AtomicBool::new(false);
    let mut tournament =
        Tournament::open(folder.path(), config, &Harness::default(), &stop).unwrap();
    tournament.play(2, &stop, None, |_| {}).unwrap();

    let run = Run::open(folder.path()).unwrap();
    let read = || run.games().collect::<Result<Vec<Game>, _>>().unwrap();
    let expected = read();
    assert_eq!(expected.len(), 600);
    thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| {
                for _ in 0..10 {
                    assert!(read() == expected);
                }
            });
        }
    });
}
