//! What a tournament has found, in one sentence.

use kriegbench_stats::{Estimate, has_clear_leader};
use kriegbench_tournament::analysis::{VariantTables, Warning};

use crate::numbers;

/// Who is stronger, by how much, and how sure that is.
pub(crate) fn strongest_engine(tables: &VariantTables) -> Option<String> {
    let [first, second, ..] = &tables.standings[..] else {
        return None;
    };
    let variant = tables.variant;
    let leader = &first.engine;
    let next = &second.engine;
    let lead = numbers::elo(first.gap);
    let lead = lead.trim_start_matches(['>', ' ', '+']);
    let interval = numbers::elo_interval(first.gap);
    let elos: Vec<Estimate> = tables.standings.iter().map(|standing| standing.elo).collect();
    if let Some(doubt) = tables.warnings.iter().find_map(doubt) {
        return Some(format!("In {variant}, {leader} comes first, but {doubt}."));
    }
    Some(match first.gap {
        gap if gap.low > Some(0.0) && !has_clear_leader(&elos, gap) => format!(
            "In {variant}, {leader} comes first and is above {next}, \
             but these games do not tell it from every engine further down."
        ),
        Estimate { value: Some(_), low: Some(low), .. } if low > 0.0 => format!(
            "In {variant}, {leader} is the strongest: \
             {lead} Elo above {next} (95% interval {interval})."
        ),
        Estimate { value: Some(_), low: Some(_), .. } => format!(
            "In {variant}, these games do not tell {leader} from {next}: \
             it leads by {lead} Elo, but the 95% interval is {interval}."
        ),
        Estimate { low: Some(low), .. } if low > 0.0 => format!(
            "In {variant}, {leader} is the strongest: \
             more than {lead} Elo above {next}, with 95% confidence."
        ),
        _ => format!(
            "In {variant}, {leader} comes first, \
             but these games do not measure its lead over {next}."
        ),
    })
}

/// Why `warning` leaves no engine to be called the strongest, if it does.
fn doubt(warning: &Warning) -> Option<&'static str> {
    match *warning {
        Warning::Unconnected(..) => Some("only in its own group, which has not met the others"),
        Warning::Misfit(_) => Some("no one scale of ratings fits all the pairings"),
        _ => None,
    }
}
