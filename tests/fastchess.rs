//! `match` in fastchess's place. The expected lines are those that fastchess prints.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::support::{MOCKS, Sandbox, assert_has, repository};

/// An engine that shuffles a knight, after it has run the file that its argument names.
const TALKER: &str = r#"while read -r word rest; do case $word in
    uci) echo id name Talker; echo id author Nobody
        echo option name UCI_Chess960 type check default false; echo uciok ;;
    isready) echo readyok ;;
    quit) exit ;;
    position) script=${script:-$1}; set -- $rest; plies=$(($# > 1 ? $# - 2 : 0)) ;;
    go) set -- g1f3 g8f6 f3g1 f6g8; shift $((plies % 4)); move=$1
        . "./$script"
        echo bestmove $move ;;
    esac; done"#;

fn sandbox() -> Sandbox {
    Sandbox::with_mock("")
        .with("talker.sh", TALKER)
        .with("sound.sh", "echo info depth 1 score cp 0 pv $move")
}

/// The flags of one game in which White runs `script` before each move.
fn talking(sandbox: &Sandbox, script: &str) -> String {
    sandbox.write("white.sh", script);
    "match -engine name=a 'args=talker.sh white.sh' -engine name=b 'args=talker.sh sound.sh' \
     -each cmd=sh depth=1 -rounds 1 -games 1"
        .to_owned()
}

fn pairings(output: &str) -> String {
    let started = output.lines().filter(|line| line.starts_with("Started"));
    let names =
        started.map(|line| line.split_once('(').unwrap().1.replace(" vs ", "").replace(')', ""));
    names.collect::<Vec<_>>().join(" ")
}

#[test]
fn the_schedules_are_fastchess_s() {
    let sandbox = sandbox();
    for (number, (flags, expected)) in [
        ("-rounds 1 -repeat 2", "ab ba"),
        ("-rounds 1 -games 3", "ab ba ab"),
        ("-rounds 1 -noswap", "ab ab"),
        ("-rounds 1 -reverse", "ba ab"),
        ("-engine name=c -rounds 1", "ab ba ac ca bc cb"),
        ("-engine name=c -rounds 2 -games 1", "ab ca bc ba ac cb"),
        (
            "-engine name=c -engine name=d -rounds 1 -games 1 -tournament gauntlet -seeds 2",
            "ab ca ad cb bd",
        ),
        ("-engine name=a -rounds 1 -tournament gauntlet", "ab ba aa_2 a_2a"),
    ]
    .into_iter()
    .enumerate()
    {
        let flags = format!("{MOCKS} {flags} -out r{number}");
        assert_eq!(pairings(&sandbox.ok(&flags)), expected, "{flags}");
        // Each is a run like any other.
        let games = expected.split(' ').count();
        assert_eq!(sandbox.rows(&format!("export r{number} games")).len(), games);
        sandbox.prints(0, &format!("reproduce r{number}"), &format!("Reproduced {games} games"));
        assert_eq!(pairings(&sandbox.ok(&flags)), "");
    }
    sandbox.refuses("gate r2", "a gate needs pairs");
}

#[test]
fn a_random_order_is_that_of_fastchess() {
    let sandbox = sandbox();
    let moves = ["a3", "b3", "c3", "d3", "e3", "h3"];
    sandbox.write("b.pgn", moves.map(|mv| format!("1. {mv} a6 *\n\n")).concat());
    let openings = |flags: &str| {
        sandbox.ok(&format!(
            "{MOCKS} -openings file=b.pgn order=random start=2 -srand 7 -recover {flags} -out r"
        ));
        let rows = sandbox.rows("export r games");
        fs::remove_dir_all(sandbox.path("r")).unwrap();
        rows.iter().step_by(2).map(|row| row["moves"][..1].to_owned()).collect::<String>()
    };
    assert_eq!(openings("-rounds 7"), "beahcdb");
    assert_eq!(openings("-rounds 2 -engine name=c"), "bebebe");
}

#[test]
fn the_pgn_has_fastchess_s_tags_and_comments() {
    let sandbox = sandbox().with("b.pgn", "1. Nf3 Nf6 *\n");
    let flags = talking(
        &sandbox,
        "echo info string note {$plies}\necho info depth 9 seldepth 11 nodes 70 score mate 3 pv $move",
    );
    let output = sandbox.ok(&format!(
        "{flags} -each tc=inf/10+0.1 -openings file=b.pgn -event Batch 1 -crc32 pgn=true -epdout file=e.epd \
         -pgnout file=new/o.pgn nodes=true seldepth=true pv=true 'match_line=^info string'"
    ));
    let pgn = sandbox.read("new/o.pgn");
    for expected in [
        "[Event \"Batch 1\"]",
        "[Date \"2",
        "[EngineBlackAuthor \"Nobody\"]",
        "[TimeControl \"10+0.1\"]",
        "[Termination \"normal\"]",
        "[GameEndTime ",
        "\n1. Nf3 {book} Nf6 {book} 2. Ng1",
        "{+M5/9 0.",
        "{0.00/1 0.",
        "s, n=70, sd=11, pv=\"f3g1\", line=\"info string note (2)\"}",
        "pv=\"f6g8\", Draw by 3-fold repetition}",
    ] {
        assert_has(&pgn, expected);
    }
    let checksum = format!("File new/o.pgn has CRC32: {:#x}\n", crc32fast::hash(pgn.as_bytes()));
    assert_has(&output, &checksum);
    let last_position = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - hmvc 8; fmvn 5;\n";
    assert_eq!(sandbox.read("e.epd"), last_position);
}

#[test]
fn an_engine_s_mistakes_get_fastchess_s_warnings() {
    let sandbox = sandbox();
    let mate = "f2f3 e7e5 g2g4 d8h4";
    let shuffle = "g1f3 g8f6 f3g1 f6g8";
    for (said, expected) in [
        (
            "cp 1 pv g1f3 g1f3",
            "Illegal PV move - move g1f3 from a :: Info; info score cp 1 pv g1f3 g1f3 :: Position; startpos :: Moves; \n",
        ),
        ("cp 1 pv e2e4", "Bestmove does not match beginning of last PV - move g1f3 from a"),
        (&format!("cp 1 pv {mate} a2a3"), "PV continues after checkmate - move a2a3 from a"),
        (
            &format!("cp 1 pv {shuffle} {shuffle} a2a3"),
            "PV continues after threefold repetition - move a2a3 from a",
        ),
        (&format!("mate -3 pv {mate}"), "Incomplete mating PV - from a"),
        (&format!("mate -1 pv {mate}"), "Too long mating PV - from a"),
        ("mate 1 pv g1f3", "Mating PV does not end with checkmate - from a"),
        ("cp much", "Could not extract score from engine a"),
    ] {
        let flags = talking(&sandbox, &format!("echo info score {said}"));
        sandbox.prints(
            0,
            &format!("{flags} -check-mate-pvs -testEnv"),
            &format!("\nWarning; {expected}"),
        );
    }
    let flags = talking(
        &sandbox,
        &format!("[ $plies != 0 ] || echo info score mate -2 pv {mate}\n. ./sound.sh"),
    );
    assert!(!sandbox.ok(&format!("{flags} -check-mate-pvs -strict")).contains("Warning"));

    let flags = talking(&sandbox, "move=e2e5");
    sandbox.prints(1, &format!("{flags} -strict -pgnout file=o.pgn"), "Warning; Illegal move e2e5 played by a\nFinished game 1 (a vs b): 0-1 {White makes an illegal move}\n");
    assert_has(&sandbox.read("o.pgn"), "[Termination \"illegal move\"]");
    assert_has(&sandbox.read("o.pgn"), "{White makes an illegal move: e2e5} 0-1");

    let flags = talking(&sandbox, "exit");
    sandbox.prints(
        0,
        &format!("{flags} -recover -variant fischerandom -pgnout file=o.pgn"),
        "Finished game 1 (a vs b): 0-1 {White disconnects}\n",
    );
    assert!(sandbox.read("o.pgn").contains("[FEN ") && !sandbox.read("o.pgn").contains("KQkq"));

    let output = sandbox.ok(&format!("{MOCKS} -each option.Nope=1 option.Hash=999"));
    let warnings =
        "Warning; a doesn't have option Nope\nWarning; Invalid value for option Hash; 999\n";
    assert_has(&output, warnings);
    assert_has(&output, "Finished match");
}

#[test]
fn a_finished_game_is_printed_while_an_earlier_one_goes_on() {
    let sandbox = sandbox();
    let flags = talking(&sandbox, "while [ $plies = 0 ] && [ ! -e seen ]; do sleep 0.05; done");
    let flags = flags.replace("-games 1", "-concurrency 2");
    let mut child = sandbox.command(&flags).stdout(Stdio::piped()).spawn().unwrap();
    let lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    let finished: Vec<_> = lines
        .filter(|line| line.starts_with("Finished game"))
        .inspect(|_| sandbox.write("seen", ""))
        .collect();
    assert!(child.wait().unwrap().success());
    assert!(finished[0].starts_with("Finished game 2") && finished.len() == 2, "{finished:?}");
}

#[test]
fn the_score_is_printed_in_either_format_for_any_number_of_engines() {
    let sandbox = sandbox();
    let loser = MOCKS
        .replace("name=a", "name=a 'args=mock.sh illegal'")
        .replace("name=b", "name=b args=mock.sh")
        .replace("sh args=mock.sh", "sh");
    let output = sandbox.ok(&format!("{loser} -rounds 1 -output format=cutechess"));
    assert_has(&output, "Score of a vs b: 0 - 1 - 0  [0.000] 1\n");
    let score = "Score of a vs b: 0 - 2 - 0  [0.000] 2\nElo difference: -inf +/- nan, LOS: 0.00 %";
    assert_has(&output, score);
    let output =
        sandbox.ok(&format!("{loser} -engine name=c args=mock.sh -rounds 1 -ratinginterval 1"));
    assert_eq!(output.matches("\nRank Name ").count(), 3, "{output}");
    assert_has(&output, "   1 b                             190.85");
    assert_has(&output, "4      75.0%      50.0%      [0, 0, 1, 0, 1]\n");
}

#[test]
fn the_log_has_the_engines_lines_and_their_standard_error() {
    let sandbox = sandbox();
    let flags = talking(&sandbox, "echo grumble >&2; sleep 0.02; . ./sound.sh");
    sandbox.ok(&format!("{flags} -log file=l.log engine=true level=info -show-latency"));
    for expected in [
        "a > go depth 1\n",
        "a ! grumble\n",
        "b < bestmove g8f6\n",
        "Engine a latency: ",
        "has ended 1/2-1/2",
    ] {
        assert_has(&sandbox.read("l.log"), expected);
    }
    sandbox.ok(&format!("{flags} -log file=l.log append=false"));
    assert_eq!(sandbox.read("l.log"), "");
}

#[test]
fn a_saved_match_goes_on() {
    let sandbox = sandbox();
    sandbox
        .ok(&format!("{MOCKS} -rounds 1 -config outname=c.json -pgnout file=o.pgn append=false")
            .replace("match ", ""));
    let output = sandbox.ok("match -config file=c.json -rounds 2");
    assert!(output.starts_with("Started game 3 of 4") && output.contains("Games: 4,"), "{output}");
    assert_eq!(sandbox.read("o.pgn").matches("[Event ").count(), 4);
    sandbox.prints(0, "match -config file=c.json stats=false", "Started game 1 of 2");
    sandbox.refuses("match -config file=mock.sh", "mock.sh is no saved match");
}

#[test]
fn a_line_for_cutechess_gets_advice() {
    let sandbox = sandbox();
    let output = sandbox.expect(
        0,
        &format!("{MOCKS} -games 50000 -repeat -sprt elo0=0 elo1=5 alpha=0.05 beta=0.05"),
    );
    let advice = "plays 4 games. For 50000 games of each pairing, give -rounds 25000 -games 2";
    assert_has(&output.stderr, advice);
    assert_has(&output.stderr, "Add model=logistic");
    sandbox.refuses(&format!("{MOCKS} -games 4 -rounds 5"), "give -rounds 10 -games 2");
    assert!(!sandbox.expect(0, &format!("{MOCKS} -rounds 2 -repeat")).stderr.contains("cutechess"));
}

#[test]
#[cfg(target_os = "linux")]
fn engines_run_on_the_cpus_that_they_are_given() {
    let sandbox = sandbox();
    let cpu = kriegbench_external::platform::available_cpus().unwrap().pop().unwrap();
    let flags = talking(&sandbox, "grep Cpus_allowed_list /proc/$$/status >cpus");
    sandbox.ok(&format!("{flags} -use-affinity {cpu}"));
    assert_eq!(sandbox.read("cpus"), format!("Cpus_allowed_list:\t{cpu}\n"));
    sandbox.refuses(
        &format!("{flags} -use-affinity {cpu} -concurrency 2"),
        "2 games at once need 2 CPUs",
    );
    sandbox.refuses(&format!("{flags} -use-affinity 4000"), "may not use CPU 4000");
    let crowded = sandbox.expect(0, &format!("{flags} -use-affinity {cpu} -each option.Threads=2"));
    assert_has(&crowded.stderr, "-use-affinity has no effect: the engines' Threads need 2 CPUs");
}

#[test]
#[cfg(target_os = "linux")]
fn a_dry_run_and_a_run_agree_on_affinity() {
    let sandbox = Sandbox::new("pairs = 2\nengine = [{ kind = ['random', 'recapture'] }]");
    let cpu = kriegbench_external::platform::available_cpus().unwrap()[0];
    for dry_run in ["--dry-run", ""] {
        sandbox.ok(&format!("run t.toml --threads 2 --set affinity={cpu} {dry_run}"));
        let refused = sandbox.expect(2, &format!("run t.toml --set affinity=4000 {dry_run}"));
        assert_has(&refused.stderr, "may not use CPU 4000");
    }
}

#[test]
fn a_time_control_has_periods_and_excludes_a_fixed_time() {
    let sandbox = sandbox();
    let flags = format!("{MOCKS} -rounds 1 -games 1 -each tc=2/7200:3600+300");
    sandbox.ok(&format!("{flags} -pgnout file=o.pgn -log file=l.log engine=true"));
    assert_has(&sandbox.read("o.pgn"), "[TimeControl \"2/7200:3600+300\"]");
    let log = sandbox.read("l.log");
    // The time is rounded up to ten minutes.
    let clock = |line: &str| {
        let words: Vec<&str> = line.split_once("a > go ")?.1.split(' ').collect();
        let value = |key| words.windows(2).find(|pair| pair[0] == key)?[1].parse::<u64>().ok();
        Some((value("wtime")?.div_ceil(600_000), value("winc"), value("movestogo")))
    };
    let clocks: Vec<_> = log.lines().filter_map(clock).take(3).collect();
    assert_eq!(clocks, [(12, None, Some(2)), (12, None, Some(1)), (19, Some(300_000), None)]);
    sandbox.refuses(&format!("{flags} st=1"), "`tc` or `st`, not both");
}

#[test]
fn a_book_with_an_opening_for_each_single_game_is_long_enough() {
    let sandbox = sandbox();
    fs::copy(repository().join("tests/fixtures/books/three.epd"), sandbox.path("b.epd")).unwrap();
    let flags = format!("{MOCKS} -openings file=b.epd -games 1 -concurrency 2");
    let stderr = sandbox.expect(0, &format!("{flags} -rounds 3")).stderr;
    assert!(!stderr.contains("openings"), "{stderr}");
    sandbox.says(0, &format!("{flags} -rounds 5"), "needs 5 openings");
}

#[test]
fn repeats_get_only_advice_that_a_match_can_take() {
    for flags in ["-rounds 40", "-rounds 40 -engine name=c"] {
        let output = sandbox().expect(0, &format!("{MOCKS} {flags}"));
        let said = output.stdout + &output.stderr;
        assert_has(&said, "did not count. Give the run a book");
        assert!(!said.contains("random_plies"), "{said}");
    }
    let test = format!("{MOCKS} -rounds 40 -sprt elo0=0 elo1=5 alpha=0.05 beta=0.05");
    sandbox().prints(0, &test, "repeat earlier ones move for move. It has no verdict.");
}

#[test]
fn a_bestmove_with_no_move_gets_both_of_its_warnings() {
    let sandbox = sandbox();
    sandbox.prints(
        0,
        &talking(&sandbox, "echo info depth 1; move="),
        "(a vs b)\nWarning; No bestmove found from a because: Element 'bestmove' not found. \
         Last line was: bestmove\nWarning; Illegal move <none> played by a\n",
    );
}

/// Up to release 0.1.1, an engine with no name was stored under its file's whole name.
#[test]
#[cfg(unix)]
fn an_engine_is_named_without_its_extension_and_an_older_match_resumes_by_name() {
    let sandbox = sandbox().with("bot.sh", "#!/bin/sh\nexec sh mock.sh");
    let mode = std::os::unix::fs::PermissionsExt::from_mode(0o755);
    fs::set_permissions(sandbox.path("bot.sh"), mode).unwrap();
    let unnamed = "match -engine cmd=./bot.sh -engine cmd=./bot.sh -each nodes=1";
    sandbox.prints(0, &format!("{unnamed} -rounds 1"), "(bot vs bot_2)");

    let named = unnamed.replace("bot.sh", "bot.sh name=bot.sh");
    sandbox.ok(&format!("{named} -rounds 1 -out older"));
    let refused = sandbox.expect(2, &format!("{unnamed} -rounds 2 -out older"));
    assert_has(&refused.stderr, "the engine \"bot.sh\" is missing");
    let resumed = sandbox.expect(0, &format!("{named} -rounds 2 -out older"));
    assert!(resumed.stdout.starts_with("Started game 3 of 4 (bot.sh vs bot.sh_2)"));
    assert_has(&resumed.stderr, "Played 2 of the stored games again");
}
