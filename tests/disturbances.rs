//! Suspensions, signals and shortages, none of which is an engine's fault.
#![cfg(target_os = "linux")]

use std::process::Child;
use std::time::Duration;
use std::{fs, thread};

use crate::support::{BINARY, Output, Sandbox, assert_has, assert_unsaid, signal, wait_until};

/// Longer than any `timeout_ms` here.
const SUSPENSION: Duration = Duration::from_millis(1200);

/// Wraps the mock engine. The first time that it gets the command `$1`, it makes the file `held` and
/// keeps the command back until the file `released` is there. It exits by itself at a signal.
const HOLDING_ENGINE: &str = r#"
trap 'exit 0' TERM INT HUP
mkfifo "fifo$$"
sh mock.sh <"fifo$$" &
exec 3>"fifo$$"
while read -r command rest; do
    if [ "$command" = "$1" ] && [ ! -e held ]; then
        : >held
        until [ -e released ]; do sleep 0.02; done
    fi
    echo "$command $rest" >&3
    [ "$command" != quit ] || exit
done
"#;

#[derive(Clone, Copy, Debug)]
enum Order {
    HarnessAlone,
    HarnessFirst,
    EnginesFirst,
}

/// The process groups that the children of `harness` lead.
fn engine_groups(harness: &Child) -> Vec<String> {
    let parent = harness.id().to_string();
    let mut groups = Vec::new();
    for entry in fs::read_dir("/proc").unwrap().flatten() {
        let stat = fs::read_to_string(entry.path().join("stat")).unwrap_or_default();
        let after_name = stat.rsplit_once(") ").map_or("", |(_, rest)| rest);
        if after_name.split(' ').nth(1) == Some(&parent) {
            groups.push(format!("-{}", entry.file_name().display()));
        }
    }
    groups
}

/// The harness and its engines, in the order in which a signal reaches them.
fn targets(harness: &Child, order: Order) -> Vec<Vec<String>> {
    let own = vec![harness.id().to_string()];
    match order {
        Order::HarnessAlone => vec![own],
        Order::HarnessFirst => vec![own, engine_groups(harness)],
        Order::EnginesFirst => vec![engine_groups(harness), own],
    }
}

/// A process that has ended is passed over.
fn send_in_turn(name: &str, targets: &[Vec<String>], delay: Duration) {
    for (index, targets) in targets.iter().enumerate() {
        if index > 0 {
            thread::sleep(delay);
        }
        signal(name, targets.join(" "));
    }
}

/// Runs `check` on all of `cases` at once, since each mostly sleeps.
fn side_by_side<T: Send>(cases: impl IntoIterator<Item = T>, check: impl Fn(T) + Sync) {
    thread::scope(|scope| {
        for case in cases {
            scope.spawn(|| check(case));
        }
    });
}

/// Disturbs `repetitions` runs in each way, at different moments, and compares their exports.
fn check_disturbed_runs(repetitions: u64) {
    let engine = |kind: &str| {
        format!(
            "{{ name = '{kind}', command = {BINARY:?}, args = ['engine', '{kind}'], timeout_ms = 1000 }}"
        )
    };
    let sandbox = Sandbox::new(&format!(
        "seed = 5\npairs = 20\nvariants = ['kriegspiel', 'orthodox']\nrules.max_plies = 40\nengine = [{}, {}]",
        engine("random"),
        engine("recapture")
    ));
    sandbox.ok("run t.toml --out calm");
    let expected = sandbox.exports("calm");

    let cases = [
        ("STOP", Order::HarnessAlone),
        ("STOP", Order::HarnessFirst),
        ("STOP", Order::EnginesFirst),
        ("TERM", Order::HarnessFirst),
        ("TERM", Order::EnginesFirst),
    ];
    side_by_side(cases, |(signal, order)| {
        let mut disturbed = 0;
        for trial in 0..10 * repetitions {
            let folder = format!("{signal}-{order:?}-{trial}");
            let run = format!("run t.toml --out {folder} --threads 2");
            let mut child = sandbox.spawn(&run);
            wait_until("play starts", || sandbox.path(&folder).join("manifest.json").exists());
            thread::sleep(Duration::from_millis(20 + trial * 7 % 100));
            let targets = targets(&child, order);
            send_in_turn(signal, &targets, Duration::from_millis(20 + trial * 70 % 280));
            let mut was_running = false;
            if signal == "STOP" {
                thread::sleep(SUSPENSION);
                was_running = child.try_wait().unwrap().is_none();
                if was_running {
                    send_in_turn("CONT", &targets, Duration::from_millis(20));
                }
            }
            let output = child.wait_with_output().unwrap();
            if signal == "TERM" && output.status.code() == Some(130) {
                was_running = true;
                sandbox.ok(&run);
            } else {
                assert!(output.status.success(), "{folder}: {output:?}");
            }
            assert!(sandbox.exports(&folder) == expected, "{folder} differs");
            // A run that was over before the signal came shows nothing.
            disturbed += u64::from(was_running);
            if disturbed == repetitions {
                break;
            }
        }
        assert_eq!(disturbed, repetitions, "{signal} {order:?}");
    });
}

#[test]
fn a_disturbed_run_exports_the_bytes_of_a_calm_one() {
    check_disturbed_runs(1);
}

#[test]
#[ignore = "takes minutes"]
fn disturbed_runs_export_the_bytes_of_a_calm_one_30_times_in_each_way() {
    check_disturbed_runs(30);
}

/// A sandbox whose `t.toml` has two mocks with these further keys, of which `a` holds back `command`.
fn holding_sandbox(command: &str, keys: &str) -> Sandbox {
    Sandbox::with_mock(&format!(
        "seed = 1\npairs = 1\nvariants = ['orthodox']\nmax_fault_share = 1\nopenings.random_plies = 0
         [[engine]]\nname = 'a'\ncommand = 'sh'\nargs = ['holding.sh', '{command}']\nnodes = 1\n{keys}
         [[engine]]\nname = 'b'\ncommand = 'sh'\nargs = ['mock.sh']\nnodes = 1\n{keys}"
    )).with("holding.sh", HOLDING_ENGINE)
}

fn start_until_held(sandbox: &Sandbox, arguments: &str) -> Child {
    let child = sandbox.spawn(arguments);
    wait_until("the engine holds a command back", || sandbox.path("held").exists());
    child
}

fn endings(sandbox: &Sandbox) -> Vec<String> {
    sandbox.column("export r games", "ending")
}

#[test]
fn a_suspension_costs_no_handshake_and_no_game() {
    let cases = [
        ("uci", "timeout_ms = 1000", Order::HarnessAlone),
        ("isready", "timeout_ms = 1000", Order::EnginesFirst),
        ("go", "timeout_ms = 1000", Order::HarnessAlone),
        ("go", "tc = '1'", Order::HarnessAlone),
        ("go", "movetime_ms = 900", Order::EnginesFirst),
    ];
    side_by_side(cases, |(command, keys, order)| {
        let sandbox = holding_sandbox(command, keys);
        let mut child = start_until_held(&sandbox, "run t.toml --out r --threads 1");
        let targets = targets(&child, order);
        send_in_turn("STOP", &targets, Duration::from_millis(100));
        sandbox.write("released", "");
        thread::sleep(SUSPENSION);
        send_in_turn("CONT", &targets, Duration::from_millis(100));
        assert!(child.wait().unwrap().success(), "{command} {keys}");
        assert_eq!(endings(&sandbox), ["repetition"; 2], "{command} {keys}");
    });
}

#[test]
fn a_game_that_ran_out_of_time_just_before_a_suspension_is_played_again() {
    let sandbox = holding_sandbox("go", "timeout_ms = 1000");
    let mut child = start_until_held(&sandbox, "run t.toml --out r --threads 1");
    // Stopping the engine this late lets its time run out while the harness still runs.
    thread::sleep(Duration::from_millis(700));
    let targets = targets(&child, Order::EnginesFirst);
    send_in_turn("STOP", &targets, Duration::from_millis(400));
    send_in_turn("CONT", &targets, Duration::from_millis(100));
    assert!(child.wait().unwrap().success());
    assert_eq!(endings(&sandbox), ["repetition"; 2]);
}

#[test]
fn a_suspension_is_not_on_a_built_in_players_clock() {
    let sandbox = Sandbox::new(
        "seed = 1\npairs = 1\nvariants = ['orthodox']\nrules.max_plies = 16\nmax_fault_share = 1
         engine = [{ salt = [1, 2], movetime_ms = 40, margin_ms = 900 }]",
    );
    let mut child = sandbox.spawn("run t.toml --out r --threads 1");
    wait_until("play starts", || sandbox.path("r/manifest.json").exists());
    thread::sleep(Duration::from_millis(100));
    signal("STOP", child.id());
    thread::sleep(SUSPENSION);
    signal("CONT", child.id());
    assert!(child.wait().unwrap().success());
    assert_eq!(endings(&sandbox), ["maxplies"; 2]);
}

#[test]
fn check_engine_waits_out_a_suspension_at_quit() {
    let sandbox = holding_sandbox("quit", "");
    let child = start_until_held(&sandbox, "check-engine -- sh holding.sh quit");
    let targets = targets(&child, Order::HarnessFirst);
    send_in_turn("STOP", &targets, Duration::ZERO);
    sandbox.write("released", "");
    thread::sleep(SUSPENSION);
    send_in_turn("CONT", &targets, Duration::from_millis(100));
    let report = String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap();
    assert_has(&report, "ok    ends at `quit`");
}

#[test]
fn a_signal_that_reaches_the_engines_first_interrupts_every_command() {
    let fastchess = "match -engine name=a 'args=holding.sh go' -engine name=b args=mock.sh -each cmd=sh nodes=1 -out r";
    let cases = [
        ("TERM", "go", "run t.toml --out r"),
        ("HUP", "go", "run t.toml --out r"),
        ("TERM", "uci", "run t.toml --out r"),
        ("TERM", "ucinewgame", "run t.toml --out r"),
        ("TERM", "go", "gate t.toml --out r"),
        ("TERM", "go", fastchess),
        ("INT", "go", "play --seed 1 --config t.toml --white a --black b"),
        ("TERM", "go", "check-engine -- sh holding.sh go"),
        ("TERM", "isready", "check-engine -- sh holding.sh isready"),
    ];
    side_by_side(cases, |(signal, command, arguments)| {
        let sandbox = holding_sandbox(command, "");
        let child = start_until_held(&sandbox, arguments);
        send_in_turn(signal, &targets(&child, Order::EnginesFirst), Duration::from_millis(200));
        let output = child.wait_with_output().unwrap();
        let printed = String::from_utf8_lossy(&output.stdout);
        // The harness may be unable to catch a SIGHUP that the tests' own parent ignores.
        assert!(signal == "HUP" || output.status.code() == Some(130), "{arguments}: {output:?}");
        assert_unsaid(&printed, "FAIL");
        assert_unsaid(&printed, "disconnects");
        if sandbox.path("r").exists() {
            assert!(endings(&sandbox).iter().all(|ending| ending == "repetition"), "{arguments}");
        }
    });
}

#[test]
fn an_engine_that_alone_gets_a_signal_forfeits() {
    side_by_side([("TERM", "crash"), ("STOP", "stall")], |(name, ending)| {
        let sandbox = holding_sandbox("go", "timeout_ms = 2000");
        let mut child = start_until_held(&sandbox, "run t.toml --out r --threads 1");
        let mut groups = engine_groups(&child);
        groups.retain(|group| sandbox.path(&format!("fifo{}", &group[1..])).exists());
        signal(name, groups.join(" "));
        assert!(child.wait().unwrap().success());
        assert_eq!(endings(&sandbox), [ending, "repetition"]);
    });
}

#[test]
fn a_low_limit_on_open_files_is_raised_or_named_before_any_game() {
    let sandbox = holding_sandbox("none", "");
    let run_under = |limit: &str, threads: &str, code| {
        let run = format!("run t.toml --out r --pairs 12 --threads {threads}");
        Output::expect(&mut sandbox.shell(&format!("ulimit {limit} && exec \"$0\" {run}")), code)
    };
    let message = run_under("-n 100", "12", 4);
    assert!(endings(&sandbox).is_empty());
    assert_has(&message, "the system allows 100. Raise that limit with `ulimit -n ");

    // Both remedies work.
    let word_after = |words: &str| -> String {
        message.split_once(words).unwrap().1.chars().take_while(char::is_ascii_digit).collect()
    };
    for (limit, threads) in [
        ("-Sn 100".to_owned(), "12".to_owned()),
        ("-n 100".to_owned(), word_after("from 12 to ")),
        (format!("-n {}", word_after("ulimit -n ")), "12".to_owned()),
    ] {
        fs::remove_dir_all(sandbox.path("r")).unwrap();
        run_under(&limit, &threads, 0);
        assert_eq!(endings(&sandbox), ["repetition"; 24]);
    }
}
