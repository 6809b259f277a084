//! A script as text: `e2e3 f1c4 d1f3 (lost c4: f3f7) f3d5 d5f7!`.

use std::fmt;
use std::iter::Peekable;

use kriegbench_referee::Attempt;

use super::line::{Branch, Condition, Mark, Script, ScriptStep};

const MAX_BYTES: usize = 10_000;
const MAX_NESTING: usize = 20;
const MARKS: [(&str, Mark); 3] = [("!", Mark::MustHit), ("?", Mark::Probe), ("*", Mark::Retry)];

impl Script {
    /// # Errors
    /// With the reason, which quotes the word that is wrong.
    pub fn read(text: &str) -> Result<Self, String> {
        if text.len() > MAX_BYTES {
            return Err(format!("it is past the limit of {MAX_BYTES} bytes"));
        }
        let mut spaced = text.to_lowercase().replace(',', " ");
        for sign in ["(", ")", ":"] {
            spaced = spaced.replace(sign, &format!(" {sign} "));
        }
        let mut words = spaced.split_whitespace().peekable();
        let steps = read_steps(&mut words, 0)?;
        match words.next() {
            Some(_) => Err("a `)` closes no branch".to_owned()),
            None => Ok(Self { steps }),
        }
    }
}

/// Reads up to a `)` or the end.
fn read_steps<'a>(
    words: &mut Peekable<impl Iterator<Item = &'a str>>,
    nesting: usize,
) -> Result<Vec<ScriptStep>, String> {
    let mut steps: Vec<ScriptStep> = Vec::new();
    while let Some(word) = words.next_if(|&word| word != ")") {
        if word != "(" {
            steps.push(read_step(word)?);
            continue;
        }
        if nesting == MAX_NESTING {
            return Err(format!("its branches are past the limit of {MAX_NESTING} levels"));
        }
        let step = steps.last_mut().ok_or("a branch must follow a step")?;
        let condition = read_condition(words)?;
        step.branches.push(Branch { condition, steps: read_steps(words, nesting + 1)? });
        words.next().ok_or("a `(` is never closed")?;
    }
    Ok(steps)
}

fn read_step(word: &str) -> Result<ScriptStep, String> {
    let marked = MARKS.into_iter().find_map(|(sign, mark)| Some((word.strip_suffix(sign)?, mark)));
    let (text, mark) = marked.unwrap_or((word, Mark::None));
    match Attempt::read(text) {
        Attempt::Move(mv) if mv.from != mv.to => {
            Ok(ScriptStep { attempt: Attempt::Move(mv), mark, branches: Vec::new() })
        }
        Attempt::Any if matches!(mark, Mark::None | Mark::Probe) => {
            Ok(ScriptStep::plain(Attempt::Any))
        }
        Attempt::Any => Err(format!("{word:?} has a mark that only a move can have")),
        _ => Err(format!("{word:?} is neither `any` nor a move in UCI form, such as g1f3")),
    }
}

fn read_condition<'a>(words: &mut impl Iterator<Item = &'a str>) -> Result<Condition, String> {
    let said: Vec<&str> = words.take_while(|&word| word != ":").take(3).collect();
    let condition = match said[..] {
        ["illegal"] => Some(Condition::Illegal),
        ["moved"] => Some(Condition::Moved),
        ["yes"] => Some(Condition::Yes),
        ["check"] => Some(Condition::Check),
        ["lost", square] => square.parse().ok().map(Condition::Lost),
        _ => None,
    };
    condition.ok_or_else(|| {
        let known = "`illegal:`, `moved:`, `yes:`, `check:` or `lost SQUARE:`";
        format!("a branch starts with {known}, not {:?}", said.join(" "))
    })
}

impl fmt::Display for Script {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_steps(&self.steps, f)
    }
}

fn write_steps(steps: &[ScriptStep], f: &mut fmt::Formatter<'_>) -> fmt::Result {
    for (index, step) in steps.iter().enumerate() {
        let space = if index == 0 { "" } else { " " };
        let mark = MARKS.iter().find(|(_, mark)| *mark == step.mark).map_or("", |(sign, _)| sign);
        write!(f, "{space}{}{mark}", step.attempt)?;
        for branch in &step.branches {
            write!(f, " ({}: ", branch.condition)?;
            write_steps(&branch.steps, f)?;
            f.write_str(")")?;
        }
    }
    Ok(())
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Illegal => f.write_str("illegal"),
            Self::Moved => f.write_str("moved"),
            Self::Yes => f.write_str("yes"),
            Self::Check => f.write_str("check"),
            Self::Lost(square) => write!(f, "lost {square}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_script_reads_back_as_it_is_written() {
        let clean =
            "e2e4 any (yes: e4d5? (moved: d5c6!)) d1h5 (lost h5: g1f3) (check: ) a7a8q h4d8*";
        let typed =
            " E2E4, any?(yes:e4d5?(moved :d5c6!))\n d1h5(lost  h5: g1f3) (check:) a7a8q H4D8*";
        for text in [clean, typed] {
            assert_eq!(Script::read(text).unwrap().to_string(), clean);
        }
    }

    #[test]
    fn errors_name_the_cause() {
        for (text, expected) in [
            ("1. e3 Bc4", "\"1.\" is neither"),
            ("e2e2", "\"e2e2\" is neither"),
            ("any*", "only a move can have"),
            ("h4d8*!", "\"h4d8*!\" is neither"),
            ("(yes: e2e4)", "must follow a step"),
            ("e2e4 (maybe: d2d4)", "not \"maybe\""),
            ("e2e4 (lost i9: d2d4)", "not \"lost i9\""),
            ("e2e4 (check: d2d4", "never closed"),
            ("e2e4) d2d4", "closes no branch"),
            (&"e2e4 (check: ".repeat(30), "limit of 20 levels"),
            (&"e2e4 ".repeat(3000), "limit of 10000 bytes"),
        ] {
            let error = Script::read(text).unwrap_err();
            assert!(error.contains(expected), "{error}");
        }
    }
}
