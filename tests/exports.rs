//! The exports for programs: attempts, beliefs and one game as JSON.

use crate::support::{BINARY, Sandbox, assert_near};

fn game_with_every_kind_of_attempt() -> Sandbox {
    let sandbox = Sandbox::new("").with("a.txt", "e2e4 g8f6 f1b5 d7d6 f6e4 any b5d7 c8d7");
    sandbox.ok("import a.txt --out r");
    sandbox
}

#[test]
fn an_attempt_has_its_facts_in_columns() {
    let sandbox = game_with_every_kind_of_attempt();
    let facts = |view: &str| -> Vec<String> {
        let keys =
            ["ply", "attempt", "legal", "piece", "capture_square", "captured", "checks", "any"];
        let rows = sandbox.rows(&format!("export r attempts --view {view}"));
        rows[3..].iter().map(|row| keys.map(|key| row[key].as_str()).join(",")).collect()
    };
    let expected = [
        "4,d7d6,false,pawn,,,,",
        "4,f6e4,true,knight,e4,pawn,,",
        "5,any,,,,,,no",
        "5,b5d7,true,bishop,d7,pawn,long,",
        "6,c8d7,true,bishop,d7,bishop,,",
    ];
    assert_eq!(facts("referee"), expected);
    assert_eq!(facts("black")[3..], ["5,,true,,d7,pawn,long,", "6,c8d7,true,bishop,d7,piece,,"]);
    let rows = sandbox.rows("export r attempts");
    assert_eq!(rows[1]["fen"], "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1");
    assert!(sandbox.rows("export r attempts --view black").iter().all(|row| row["fen"].is_empty()));
}

#[test]
fn the_json_of_a_game_hides_what_the_viewer_could_not_know() {
    let sandbox = game_with_every_kind_of_attempt();
    let whole = sandbox.json("show r");
    assert_eq!(whole.pick(["result", "rules"]), ["*", "standard"]);
    assert_eq!(whole["steps"][6]["answer"], "moved capture d7 pawn check long");
    assert_eq!(whole["steps"][6]["notation"], "Bxd7+");
    let seen = sandbox.json("show r --view black").to_string();
    for secret in ["e2e4", "f1b5", "b5d7", "Bb5", "4P3"] {
        assert!(whole.to_string().contains(secret) && !seen.contains(secret), "{secret}: {seen}");
    }
}

#[test]
fn exported_beliefs_give_the_brier_score_of_the_tables() {
    let sandbox = Sandbox::new(&format!(
        "seed = 1\npairs = 1\nbrier = true\nrules.max_plies = 40\nengine = [{{ name = 'inside', particles = 4 }}, \
         {{ name = 'outside', command = {BINARY:?}, args = ['engine', 'particles=4,salt=1'] }}]"
    ));
    let tables = sandbox.json("run t.toml --out r");
    let rows = sandbox.rows("export r beliefs");
    let games = sandbox.rows("export r games");
    for standing in tables["variants"][0]["standings"].items() {
        let mut brier = 0.0;
        for game in &games {
            let own = rows
                .iter()
                .filter(|row| standing["engine"] == row["engine"] && row["game"] == game["game"]);
            let errors: Vec<f64> = own
                .filter(|row| row["on_turn"] == "true")
                .map(|row| {
                    row["chance"].parse::<f64>().unwrap() - row["truth"].parse::<f64>().unwrap()
                })
                .collect();
            brier +=
                errors.iter().map(|error| error * error).sum::<f64>() / errors.len() as f64 / 2.0;
        }
        assert_near(brier, standing["brier"].number(), 1e-4);
    }
    let is_off_turn =
        |engine| rows.iter().any(|row| row["engine"] == engine && row["on_turn"] == "false");
    assert!(is_off_turn("inside") && !is_off_turn("outside"));
}
