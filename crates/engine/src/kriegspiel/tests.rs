//! The fast reasoning of the engine, held against the rules themselves along seeded games.

use kriegbench_board::{DrawRules, Limits, Move, Piece, Position, Rank, Rules};
use kriegbench_referee::{
    Answer, Any, Attempt, Checks, Player, Referee, RuleSet, Setup, Tries, Whose, answer,
};
use proptest::prelude::*;

use super::belief::Conflict;
use super::particle::Particle;
use super::policy::simulation::{Candidate, simulate};
use super::tracker::Tracker;
use super::*;
use crate::cpu::Cpu;
use crate::{Kind, Rng, Settings};

const STARTS: [&str; 4] = [
    "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -",
    "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R b KQkq -",
    "4k3/p1p1p1p1/8/1P1P1P2/1p1p1p2/8/P1P1P1P1/4K3 w - -",
    "r3k3/1P6/8/3pP3/8/8/6p1/4K2R w Kq d6",
];

/// What the engine has heard on the present turn, and the truth, all as the engine sees them.
struct Snapshot<'a> {
    engine: &'a Tracker,
    truth: Position,
    /// The answer to the last move, and the engine's own attempts since with their answers.
    last_move: Option<Answer>,
    attempts: &'a [(Attempt, Answer)],
}

fn neural_engine(
    revision: u64,
    settings: &Settings,
    setup: &Setup,
    rng: Rng,
) -> neural::Engine<'static> {
    match revision {
        2 => neural::Engine::new(revision_2::DESIGN, &revision_2::WEIGHTS, settings, setup, rng),
        _ => neural::Engine::new(revision_3::DESIGN, &revision_3::WEIGHTS, settings, setup, rng),
    }
}

/// Plays one game, and calls `check` after each answer that the engine hears.
fn play_and_check(
    rules: RuleSet,
    start: &str,
    opponent: Kind,
    seed: u64,
    particles: u32,
    mut check: impl FnMut(&Snapshot<'_>),
) {
    let mut truth: Position = start.parse().unwrap();
    let draws = DrawRules::KRIEGSPIEL;
    let side = Color::ALL[(seed % 2) as usize];
    let setup = |side| Setup::new(side, rules, draws, truth, seed);
    let settings = Settings { particles, blunder_rate: 0.15, ..Settings::default() };
    let mut engine = neural_engine(2 + seed / 2 % 2, &settings, &setup(side), Rng::new(seed, 1));
    let mut opponent =
        Settings { kind: opponent, particles: 8, ..settings }.kriegspiel_player(&setup(!side));
    let mut referee = Referee::new(rules, draws, truth);
    let mut last_move = None;
    let mut attempts = Vec::new();
    loop {
        let is_own = referee.side_to_move() == side;
        let (mover, other): (&mut dyn Player, &mut dyn Player) =
            if is_own { (&mut engine, &mut *opponent) } else { (&mut *opponent, &mut engine) };
        let attempt = mover.attempt(&Limits::default()).unwrap();
        let heard = referee.judge(attempt);
        assert_ne!(heard, Answer::Nonsense, "{attempt} in {truth}");
        if referee.outcome().is_some() {
            return;
        }
        mover.hear(Whose::Own(attempt), &heard);
        if rules.is_public(&heard) {
            other.hear(Whose::Opponent, &heard);
        }
        let mirror = engine.tracker.mirror;
        if let (Attempt::Move(mv), Answer::Moved(_)) = (attempt, heard) {
            truth.play(mv);
            last_move = Some(mirror.answer(&heard));
            attempts.clear();
        } else if is_own || attempt == Attempt::Any {
            attempts.push((mirror.attempt(attempt), heard));
        }
        let truth = if side == US { truth } else { truth.mirrored() };
        check(&Snapshot { engine: &engine.tracker, truth, last_move, attempts: &attempts });
    }
}

/// The whole position that a particle stands for.
fn position_of(snapshot: &Snapshot<'_>, particle: &Particle) -> Position {
    let side = snapshot.truth.side_to_move();
    let facts = &snapshot.engine.facts;
    let en_passant = if side == US { particle.en_passant() } else { facts.own_en_passant_square };
    Position::new([*snapshot.truth.army(US), particle.army], side, en_passant)
        .unwrap_or_else(|error| panic!("{error}: {particle:?} for {}", snapshot.truth))
}

/// The rules, the start, the opponent and the seed.
type GameCase = (RuleSet, &'static str, Kind, u64);

fn games() -> impl Strategy<Value = GameCase> {
    use prop::sample::select;
    (select(RuleSet::ALL), select(&STARTS[..]), select(Kind::ALL), any::<u64>())
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        max_shrink_iters: 0,
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_particle_agrees_with_our_men_and_this_turn(game in games()) {
        check_particles(game);
    }

    #[test]
    fn the_facts_never_rule_out_the_truth(game in games()) {
        check_facts(game);
    }

    #[test]
    fn the_bit_sliced_simulation_counts_what_the_rules_say(game in games()) {
        check_simulation(game);
    }
}

fn check_particles((rules, start, opponent, seed): GameCase) {
    // One game in sixteen has enough particles for the guided filter.
    let particles = match seed % 32 {
        0 => 70,
        2 => 300,
        _ => 12,
    };
    play_and_check(rules, start, opponent, seed, particles, |snapshot| {
        let Snapshot { engine, truth, .. } = snapshot;
        assert_eq!(engine.facts.own, *truth.army(US));
        let particles =
            if engine.facts.is_enemy_king_bare() { &[] } else { engine.filter.particles() };
        for particle in particles {
            let position = position_of(snapshot, particle);
            assert_eq!(particle.army.men().len(), truth.army(THEM).men().len());
            assert!(particle.army.of(Piece::Pawn).len() <= engine.facts.max_pawns);
            for &(attempt, heard) in
                snapshot.attempts.iter().filter(|&&(_, heard)| heard != Answer::Any(Any::NoPawns))
            {
                let in_particle = answer(&rules, &position, attempt);
                let is_no = |answer| matches!(answer, Answer::Any(any) if any != Any::Yes);
                let agrees = in_particle == heard || (is_no(in_particle) && is_no(heard));
                assert!(agrees, "{attempt} in {position} for {truth}");
            }
            let Some(Answer::Moved(said)) = snapshot.last_move else { continue };
            let king = position.army(position.side_to_move()).king();
            let checks = Checks::of(king, position.checkers());
            assert_eq!(checks, said.checks, "{position} for {truth}");
            let captures: Vec<_> = position.pawn_captures().map(|(from, _)| from).collect();
            let has_the_tries = match said.tries {
                None => !rules.has_tries() || captures.is_empty(),
                Some(Tries::Yes) => !captures.is_empty(),
                Some(Tries::Count(count)) => captures.len() == usize::from(count),
                Some(Tries::Pawns(pawns)) => pawns == captures.iter().copied().collect(),
            };
            assert!(has_the_tries, "{position} for {truth}");
            if let Some(capture) =
                said.capture.filter(|capture| truth.army(THEM).men().has(capture.square))
            {
                let may_be_en_passant = capture.square.rank() == Rank::Fourth
                    && particle.army.of(Piece::Pawn).has(capture.square.offset(0, -1));
                let has_the_capturer = particle.army.men().has(capture.square) || may_be_en_passant;
                assert!(has_the_capturer, "{position} for {truth}");
            }
        }
    });
}

fn check_facts((rules, start, opponent, seed): GameCase) {
    play_and_check(rules, start, opponent, seed, 4, |Snapshot { engine, truth, .. }| {
        let army = *truth.army(THEM);
        let mut particle = Particle::new(army);
        if truth.side_to_move() == US {
            particle.en_passant_square = truth.en_passant();
        }
        let conflict = Conflict::find(&engine.facts, &particle);
        assert!(conflict.is_none(), "{conflict:?} in {truth}");
        assert!(army.of(Piece::Pawn).len() <= engine.facts.max_pawns, "{truth}");
        assert!(truth.reversible_plies() <= engine.facts.max_reversible_plies, "{truth}");
    });
}

fn check_simulation((rules, start, opponent, seed): GameCase) {
    let mut planes = Default::default();
    play_and_check(rules, start, opponent, seed, 70, |snapshot| {
        let Tracker { facts, view, filter, .. } = snapshot.engine;
        // The check is slow, so it samples two plies in every 23, one of each side.
        if facts.is_enemy_king_bare() || facts.plies % 23 > 1 {
            return;
        }
        let candidate =
            |mv: Move| Candidate::new(&facts.own, facts.own.piece_on(mv.from).unwrap(), mv);
        let mut candidates: Vec<Candidate> = view.moves().iter().map(candidate).collect();
        simulate(facts, filter.particles(), &mut planes, &mut candidates);
        let positions: Vec<Position> =
            filter.particles().iter().map(|particle| position_of(snapshot, particle)).collect();
        for Candidate { mv, counts, .. } in candidates {
            let legal: Vec<&Position> =
                positions.iter().filter(|position| position.is_legal(mv)).collect();
            let captures = legal.iter().filter(|position| position.victim(mv).is_some()).count();
            assert_eq!(counts.legal as usize, legal.len(), "{mv} for {}", snapshot.truth);
            assert_eq!(counts.captures as usize, captures, "{mv} for {}", snapshot.truth);
        }
    });
}

#[test]
fn every_instruction_set_plays_the_same_games() {
    let game = |cpu: Cpu, rules: RuleSet, seed: u64| {
        let start = Position::start();
        let draws = DrawRules::KRIEGSPIEL;
        let settings = Settings { particles: 300, ..Settings::default() };
        let mut players = Color::ALL.map(|side| {
            let setup = Setup::new(side, rules, draws, start, seed);
            let rng = Rng::new(seed, side as u64);
            // Each revision plays each colour in turn.
            let revision = 1 + (seed + side as u64) % 3;
            if revision == 1 {
                let mut engine = revision_1::Engine::new(&settings, &setup, rng);
                engine.tracker.cpu = cpu;
                Box::new(engine) as Box<dyn Player>
            } else {
                let mut engine = neural_engine(revision, &settings, &setup, rng);
                engine.tracker.cpu = cpu;
                Box::new(engine)
            }
        });
        let mut referee = Referee::new(rules, draws, start);
        let mut attempts = Vec::new();
        while referee.outcome().is_none() {
            let side = referee.side_to_move();
            let attempt = players[side as usize].attempt(&Limits::default()).unwrap();
            let answer = referee.judge(attempt);
            players[side as usize].hear(Whose::Own(attempt), &answer);
            if rules.is_public(&answer) {
                players[!side as usize].hear(Whose::Opponent, &answer);
            }
            attempts.push(attempt);
        }
        attempts
    };
    for (seed, &rules) in (0..9).zip(RuleSet::ALL.iter().cycle()) {
        let games: Vec<_> = Cpu::available().map(|cpu| game(cpu, rules, seed)).collect();
        assert!(games.iter().all(|game| *game == games[0]), "seed {seed}");
    }
}

#[test]
fn the_filter_is_nearly_always_full() {
    let mut snapshots = 0;
    let mut short = 0;
    for (seed, &rules) in (0..42).zip(RuleSet::ALL.iter().cycle()) {
        play_and_check(
            rules,
            STARTS[0],
            Kind::ALL[seed % 3],
            seed as u64,
            16,
            |Snapshot { engine, .. }| {
                snapshots += 1;
                short += u32::from(
                    !engine.facts.is_enemy_king_bare() && engine.filter.particles().len() != 16,
                );
            },
        );
    }
    assert!(short * 500 < snapshots, "short of particles at {short} of {snapshots} snapshots");
}
