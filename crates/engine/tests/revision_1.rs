//! Digests of revision 1's play, taken from release 0.1.0. They must never change: a change of
//! play needs a new revision.

use kriegbench_board::{
    Chess960, Chessplus, Color, DrawRules, Game, Limits, Midnight, Piece, Position, Rules, Square,
};
use kriegbench_engine::{Kind, Level, Searchable, Settings};
use kriegbench_referee::{Answer, Referee, RuleSet, Setup, Whose};

/// FNV-1a, which is the same on every platform.
struct Digest {
    hash: u64,
}

impl Digest {
    fn new() -> Self {
        Self { hash: 0xcbf2_9ce4_8422_2325 }
    }

    fn add(&mut self, bytes: impl AsRef<[u8]>) {
        for &byte in bytes.as_ref() {
            self.hash = (self.hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
        }
    }

    fn hex(&self) -> String {
        format!("{:016x}", self.hash)
    }
}

fn defaults() -> Settings {
    Settings::of_revision(1).unwrap()
}

fn levels() -> &'static [Level] {
    Level::of_revision(1).unwrap()
}

fn with(change: impl FnOnce(&mut Settings)) -> Settings {
    let mut settings = defaults();
    change(&mut settings);
    settings
}

/// Adds every attempt of one game, and the mover's belief after each move.
fn play_kriegspiel(
    digest: &mut Digest,
    engines: [Settings; 2],
    rules: RuleSet,
    start: Position,
    seed: u64,
) {
    let draws = DrawRules::KRIEGSPIEL;
    let mut players = Color::ALL.map(|side| {
        let setup = Setup::new(side, rules, draws, start, 2 * seed + side as u64);
        engines[side as usize].kriegspiel_player(&setup)
    });
    let mut referee = Referee::new(rules, draws, start);
    while referee.outcome().is_none() {
        let side = referee.side_to_move();
        let mover = &mut players[side as usize];
        let attempt = mover.attempt(&Limits::default()).unwrap();
        let answer = referee.judge(attempt);
        digest.add(attempt.to_string());
        mover.hear(Whose::Own(attempt), &answer);
        if matches!(answer, Answer::Moved(_))
            && let Some(belief) = mover.belief()
        {
            for piece in Piece::ALL {
                for square in Square::ALL {
                    digest.add(belief.of(piece, square).to_le_bytes());
                }
            }
        }
        if rules.is_public(&answer) {
            players[!side as usize].hear(Whose::Opponent, &answer);
        }
    }
}

/// The digest of every move, depth and score of a few games.
fn open_digest<P: Searchable + 'static>(start: P) -> String {
    let pairings = [
        [defaults(), levels()[0].settings],
        [levels()[2].settings, levels()[4].settings],
        [with(|it| it.depth = Some(2)), with(|it| it.kind = Kind::Recapture)],
        [with(|it| it.kind = Kind::Random), with(|it| it.salt = 7)],
    ];
    let mut digest = Digest::new();
    for (seed, engines) in (0..).zip(pairings) {
        let mut players = engines.map(|engine| engine.open_player::<P>(seed));
        let mut game = Game::new(start.clone(), DrawRules::OPEN);
        while game.outcome().is_none() {
            let mover = &mut players[game.position().side_to_move() as usize];
            let choice = mover.choose(&game, &Limits::default()).unwrap();
            digest.add(format!("{} {:?} {:?}", choice.mv, choice.depth, choice.score));
            game.play(choice.mv);
        }
    }
    digest.hex()
}

#[test]
fn kriegspiel_is_unchanged_under_every_rule_set() {
    let pairings = [
        [defaults(), defaults()],
        [levels()[0].settings, levels()[3].settings],
        [with(|it| it.kind = Kind::Random), with(|it| it.particles = 1)],
        [with(|it| it.probe_fee = 200), with(|it| it.kind = Kind::Recapture)],
        [with(|it| it.deaf = true), with(|it| it.particles = 150)],
    ];
    let mut digest = Digest::new();
    let mut seed = 0;
    for &rules in RuleSet::ALL {
        for engines in pairings {
            seed += 1;
            play_kriegspiel(&mut digest, engines, rules, Position::start(), seed);
        }
    }
    assert_eq!(digest.hex(), "aef82cf61e18ae7e");
}

#[test]
fn endgames_are_unchanged_at_every_depth() {
    let starts = [
        "8/8/8/4k3/8/8/8/3QK3 w - -",
        "8/8/8/4k3/8/8/8/R3K3 w Q -",
        "2b1kb2/8/8/8/4K3/8/8/8 b - -",
        "8/8/4k3/8/8/8/3PP3/4K3 w - -",
        "r3k2r/8/8/8/4K3/8/8/8 w kq -",
        "4k3/p1p1p1p1/8/1P1P1P2/1p1p1p2/8/P1P1P1P1/4K3 w - -",
    ];
    let mut digest = Digest::new();
    for (seed, fen) in (0..).zip(starts) {
        for particles in [4, 16, 64, 1024] {
            let engines = [with(|it| it.particles = particles); 2];
            play_kriegspiel(&mut digest, engines, RuleSet::STANDARD, fen.parse().unwrap(), seed);
        }
    }
    assert_eq!(digest.hex(), "a9fa1d5f1cfc8b47");
}

#[test]
fn open_games_are_unchanged_in_every_variant() {
    let shuffled = "bqnbrkrn/pppppppp/8/8/8/8/PPPPPPPP/BQNBRKRN w GEge - 0 1";
    let digests = [
        open_digest(Position::start()),
        open_digest(shuffled.parse::<Chess960>().ok().unwrap()),
        open_digest(Chessplus::start()),
        open_digest(Midnight::start()),
    ];
    assert_eq!(
        digests,
        ["5902b443532b93c1", "405be11d7e140d46", "d224186876c94f58", "a71c5d048ec23ae0"]
    );
}
