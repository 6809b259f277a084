//! The sentences, tables and replay lines that all formats share.

use kriegbench_board::Square;
use kriegbench_report::GameList;
use kriegbench_report::document::Table;
use kriegbench_report::game::replay_line_in;
use kriegbench_report::numbers::{self, count, count_of, percent};
use kriegbench_stats::Verdict;
use kriegbench_tournament::Run;

use crate::audit::spec::MAX_GAMES;
use crate::audit::{Audit, Endgame, Line, Predictability};
use crate::verdict::broken;

/// The verdict in one sentence.
pub(super) fn answer(audit: &Audit) -> String {
    let Audit { target, max_gain, .. } = audit;
    let target = &target.name;
    if let Some(error) = &audit.error {
        return broken(&format!("the audit of {target}"), error);
    }
    let verdict = audit.verdict();
    let deciding = audit.lines.iter().filter(|line| audit.verdict_of(line) == verdict);
    match (verdict, Line::best_of(deciding)) {
        (Verdict::Fail, Some(line)) => {
            format!("FAIL: a fixed line beats {target}. {}", describe(line))
        }
        (Verdict::Fail, None) => format!("FAIL: {target} throws away a won ending."),
        (Verdict::Pass, Some(line)) => {
            // A gain below one Elo would read as none.
            let highest = |most: f64, line: &Line| line.gain.high.map(|high| most.max(high.ceil()));
            let ruled_out = match audit.lines.iter().try_fold(1.0, highest) {
                Some(gain) => format!("The games rule out a gain of {gain} Elo by any of them"),
                None => "The games are too few to rule out a larger gain".to_owned(),
            };
            format!(
                "PASS: none of the lines that were found gained more than {max_gain} Elo \
                 against {target}. {ruled_out}, and a longer search might find another. The best: {}",
                describe(line)
            )
        }
        (Verdict::Pass, None) => format!(
            "PASS: no line was found that gains anything against {target}, though a longer search \
             might find one."
        ),
        (_, Some(line)) if audit.is_finished => format!(
            "UNDECIDED: a line seems to gain more than {max_gain} Elo against {target}, but that \
             takes more games to show; raise --pairs{}. {}",
            line.games_to_show(*max_gain)
                .map(|games| format!(" to about {}", numbers::roughly(games.min(MAX_GAMES))))
                .unwrap_or_default(),
            describe(line)
        ),
        _ => format!("UNDECIDED: the audit of {target} is unfinished."),
    }
}

/// What a line is and does, in a sentence.
pub(super) fn describe(line: &Line) -> String {
    format!(
        "As {:?}, {}{} scores {} ({}) in {}, against {} without it: a gain of {} Elo.",
        line.side,
        line.notation,
        if line.has_branches { ", with its branches," } else { "" },
        numbers::score(line.score),
        numbers::score_interval(line.score),
        count_of(line.results.games(), "game"),
        numbers::score(line.par),
        numbers::elo_with_interval(line.gain),
    )
}

/// How an ending against a king and a pawn went beside its par, in a sentence.
pub(super) fn describe_ending(audit: &Audit, endgame: &Endgame) -> String {
    let par = endgame.par(&audit.endgames).map(|par| numbers::score(par.won));
    format!(
        "In {} against {}, {} wins {} ({}) of {}, where it wins {} against a bare king.",
        endgame.material,
        endgame.defender,
        audit.target.name,
        numbers::score(endgame.won),
        numbers::score_interval(endgame.won),
        count_of(endgame.games, "game"),
        par.unwrap_or_else(|| numbers::MISSING.to_owned()),
    )
}

pub(super) fn replay_of(line: &Line, run: &Run) -> Option<String> {
    let game = line.example.as_ref()?;
    let mut scheduled = run.scheduled(game).ok()?;
    // The stored engine also has the other colour's line, which plays no part in this game.
    scheduled.engines[line.side as usize] = &line.engine;
    Some(replay_line_in(run, &scheduled, &game.record))
}

pub(super) fn replay_of_ending(endgame: &Endgame, run: &Run) -> String {
    replay_line_in(run, &endgame.scheduled(), &endgame.example.record)
}

pub(super) fn lines_table(audit: &Audit) -> Table<'_> {
    let games = |line: &Line| GameList::all().with("engine", &line.engine.name);
    Table::of(&audit.lines)
        .name("Line", |line| &line.engine.name)
        .html(move |line| games(line).link(&line.engine.name))
        .name("Verdict", |line| audit.verdict_of(line).word())
        .games("Games", |line| line.results.games(), games)
        .number("Score", |line| numbers::score(line.score))
        .number("95% interval", |line| numbers::score_interval(line.score))
        .number("Par", |line| numbers::score(line.par))
        .number("Gain, Elo", |line| numbers::elo_with_interval(line.gain))
        .number("Mates", |line| percent(line.mates))
        .build()
}

pub(super) fn verdict(is_thrown: bool) -> Verdict {
    if is_thrown { Verdict::Fail } else { Verdict::Pass }
}

pub(super) fn endgames_table(audit: &Audit) -> Table<'_> {
    Table::of(&audit.endgames)
        .name("Ending", |endgame| &endgame.material)
        .name("Defender", |endgame| &endgame.defender)
        .key()
        .name("Verdict", |endgame| audit.is_thrown(endgame).map_or("", |is| verdict(is).word()))
        .number("Games", |endgame| count(endgame.games))
        .number("Won", |endgame| numbers::score(endgame.won))
        .number("95% interval", |endgame| numbers::score_interval(endgame.won))
        .build()
}

pub(super) fn first_moves(predictability: &Predictability) -> String {
    let Predictability { side, games, first_moves, .. } = predictability;
    let Some((commonest, share)) = predictability.commonest_first_move() else {
        return format!("As {side:?} it made no move.");
    };
    format!(
        "As {side:?} it made {} in {}, and {commonest} in {} of them.",
        count_of(first_moves.len() as u64, "different first move"),
        count_of(*games, "game"),
        percent(share)
    )
}

pub(super) fn placements_table(audit: &Audit) -> Table<'_> {
    let sides = audit.predictability.iter();
    Table::of(sides.flat_map(|own| own.placements.iter().map(|at| (own.side, at))))
        .name("As", |(side, _)| format!("{side:?}"))
        .number("After move", |(_, at)| at.moves.to_string())
        .number("Games", |(_, at)| count(at.games))
        .number("King, most often", |(_, at)| commonest_square(&at.king, at.games))
        .number("Queen, most often", |(_, at)| commonest_square(&at.queen, at.games))
        .build()
}

fn commonest_square(counts: &[u64; Square::NUM], games: u64) -> String {
    let commonest = Square::ALL.into_iter().rev().max_by_key(|&square| counts[square as usize]);
    match commonest.map(|square| (square, counts[square as usize])) {
        Some((square, times @ 1..)) => format!("{square} {}", percent(times as f64 / games as f64)),
        _ => numbers::MISSING.to_owned(),
    }
}
