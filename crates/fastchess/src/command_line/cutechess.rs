//! Lines that were written for cutechess-cli, whose `-rounds`, `-games` and `-sprt` mean other things.

use super::flags::Flags;

/// A warning for each flag that is read otherwise here, if the line shows signs of cutechess-cli.
/// `games` is how many will be played.
pub(crate) fn warnings(flags: &Flags<'_>, games: u64) -> Vec<String> {
    let many_games = flags.last("-games").and_then(|flag| flag.value().ok()?.parse::<u64>().ok());
    let many_games = many_games.filter(|&count| count > 2);
    let has_bare_path =
        flags.all("-pgnout").any(|flag| flag.words.iter().any(|word| !word.contains('=')));
    if many_games.is_none() && !has_bare_path {
        return Vec::new();
    }
    let mut changes = Vec::new();
    if let Some(count) = many_games {
        let rounds = count.div_ceil(2);
        changes.push(format!(
            "this line plays {games} games. For {count} games of each pairing, give -rounds {rounds} \
             -games 2"
        ));
    } else if flags.has("-rounds") && !flags.has("-games") {
        changes.push(format!(
            "a round is two games here, so this line plays {games}. Halve -rounds, or give -games 2"
        ));
    }
    if flags.last("-sprt").is_some_and(|flag| flag.values("model").next().is_none()) {
        changes.push(
            "-sprt is in normalised Elo here. Add model=logistic for ordinary Elo".to_owned(),
        );
    }
    let warning = |change| format!("the flags look written for cutechess-cli: {change}");
    changes.into_iter().map(warning).collect()
}
