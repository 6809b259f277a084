//! The phases of an audit, in order. Each is skipped if the folder has its result.

use std::path::Path;
use std::sync::atomic::Ordering;

use kriegbench_board::Color;
use kriegbench_game::script::Script;
use kriegbench_game::{EngineConfig, Error, PlayerFactory};
use kriegbench_tournament::rounds::stages;
use kriegbench_tournament::runner::{NewStage, PlayOptions};
use kriegbench_tournament::{Config, Tournament};

use super::arena::{Arena, built_in, without_lines};
use super::findings::Findings;
use super::spec::AuditSpec;
use super::workers::Workers;
use super::{endgames, lines, sampling};
use crate::experiment::{Control, Update};

/// The rank of the opponent that has no line. Its score is par, with which the lines are compared.
pub(super) const PAR: usize = 0;

/// Checks that the audit in `folder`, if there is one, searched as `config` would.
pub(super) fn check_same_search(folder: &Path, config: &Config) -> Result<(), Error> {
    let Some(stored) = Findings::read(folder)? else { return Ok(()) };
    let wanted = new_findings(config, &AuditSpec::of(config)?);
    let change = if stored.effort != wanted.effort {
        format!("`effort` was {} and is now {}", stored.effort, wanted.effort)
    } else if stored.named_finisher != wanted.named_finisher {
        "`finisher` is not the same".to_owned()
    } else {
        return Ok(());
    };
    let advice = "Nothing was changed. Undo the difference, or start a new audit with --out.";
    Err(Error::refused(folder, format!("another audit is stored here: {change}\n{advice}")))
}

/// Plays the audit of `tournament` to its end.
pub(super) fn play(tournament: &mut Tournament, control: Control<'_>) -> Result<(), Error> {
    let PlayOptions { threads, stop, .. } = control.options;
    let config = tournament.run().config().clone();
    let folder = tournament.run().folder.clone();
    let spec = AuditSpec::of(&config)?;
    let arena = Arena::new(&config, spec.target);
    let mut findings = Findings::read(&folder)?.unwrap_or_else(|| new_findings(&config, &spec));

    // Step 1: learn how the target uses its seed, and who is to play the lines out.
    PlayerFactory::reserve(&config.engines, threads)?;
    let workers = Workers::new(control);
    let seeding = match findings.seeding {
        Some(seeding) => seeding,
        None => {
            let factory = PlayerFactory::new(stop, None);
            if spec.finisher.is_none() && !factory.can_take_over(arena.target)? {
                findings.level = Some(lines::nearest_level(&arena, &workers)?);
            }
            *findings.seeding.insert(sampling::seeding(&arena, &workers)?)
        }
    };
    findings.write(&folder)?;
    let finisher = finisher_of(&config, &spec, &findings)?;

    // Step 2: search each colour's lines.
    for side in Color::ALL {
        if findings.lines[side as usize].is_none() {
            let found = lines::find(&arena, side, &finisher, seeding, spec.effort, &workers)?;
            findings.lines[side as usize] = Some(found.iter().map(Script::to_string).collect());
            findings.write(&folder)?;
        }
    }

    // Step 3: measure those, and par, in the journal. The search never saw its seeds.
    for opponent in opponents(&finisher, &findings, &folder)? {
        let scheduled = scheduled_pairs(tournament.run().config(), &opponent.name);
        if scheduled < spec.games {
            let engines = [arena.target.clone(), opponent];
            let stage = NewStage { engines, pairs: spec.games - scheduled, confirms: true };
            tournament.add_stages(vec![stage], stop)?;
        }
    }
    tournament.play(threads, stop, None, |progress| {
        let share = progress.stored as f64 / progress.total.max(1) as f64;
        (control.watch)(Update::Phase { name: "Measuring the lines", share });
    })?;
    if stop.load(Ordering::Relaxed) {
        return Err(Error::Interrupted);
    }

    // Step 4: play the endings.
    if !has_endgames(&findings, &spec) {
        findings.endgames = endgames::play(&arena, spec.endgame_games, &workers)?;
        findings.write(&folder)?;
    }
    Ok(())
}

fn new_findings(config: &Config, spec: &AuditSpec) -> Findings {
    let named_finisher = spec.finisher.map(|finisher| config.engines[finisher].name.clone());
    Findings { effort: spec.effort, named_finisher, ..Findings::default() }
}

pub(super) fn has_endgames(findings: &Findings, spec: &AuditSpec) -> bool {
    findings.endgames.first().map_or(0, |endgame| endgame.games) == spec.endgame_games
}

/// The engine that plays the lines out: the one that is named, or a level, or the target itself.
pub(super) fn finisher_of(
    config: &Config,
    spec: &AuditSpec,
    findings: &Findings,
) -> Result<EngineConfig, Error> {
    match &findings.level {
        Some(level) => Ok(EngineConfig { name: level.name.clone(), ..built_in(&level.spec)? }),
        None => Ok(without_lines(&config.engines[spec.finisher.unwrap_or(spec.target)])),
    }
}

/// The finisher with no line, and then with the best line of each colour, the second best and so on.
fn opponents(
    finisher: &EngineConfig,
    findings: &Findings,
    folder: &Path,
) -> Result<Vec<EngineConfig>, Error> {
    let mut opponents = vec![finisher.clone()];
    for (side, lines) in findings.lines.iter().enumerate() {
        for (rank, text) in (1..).zip(lines.iter().flatten()) {
            let script = Script::read(text).map_err(|reason| {
                Error::refused(folder, format!("a stored line is damaged: {reason}"))
            })?;
            if rank == opponents.len() {
                opponents.push(finisher.clone());
            }
            opponents[rank].scripts[side] = Some(script);
        }
    }
    for (rank, opponent) in opponents.iter_mut().enumerate() {
        opponent.name = opponent_name(&finisher.name, rank);
    }
    Ok(opponents)
}

/// The name of the finisher with the lines of this rank, from 1, or with none for [`PAR`].
pub(super) fn opponent_name(finisher: &str, rank: usize) -> String {
    // Short enough to stay within the limit on names.
    let finisher: String = finisher.chars().take(150).collect();
    if rank == PAR {
        format!("{finisher} with no line")
    } else {
        format!("{finisher} with line {rank}")
    }
}

fn scheduled_pairs(config: &Config, name: &str) -> u64 {
    let Some(engine) = config.engine_index(name) else { return 0 };
    stages::pairs_by_opponent(config, engine).iter().sum()
}
