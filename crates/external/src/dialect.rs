//! The variants, as the protocol names them.

/// What an engine is told that it plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// Plain UCI.
    Chess,
    /// UCI with `UCI_Chess960`.
    Chess960,
    /// UCI with this value of `UCI_Variant`, and the variant's own FEN and moves.
    Named(&'static str),
    /// The Kriegspiel extension.
    Kriegspiel,
}

impl Dialect {
    /// What an engine that cannot play it lacks, to follow "it does not offer".
    pub fn requirement(self) -> String {
        match self {
            Self::Chess => "chess: its option UCI_Variant lacks `var chess`".to_owned(),
            Self::Chess960 => "Chess960: it has no option UCI_Chess960".to_owned(),
            Self::Named(name) => format!("{name}: it has no option UCI_Variant with `var {name}`"),
            Self::Kriegspiel => {
                "Kriegspiel: it has no option UCI_Variant with `var kriegspiel`".to_owned()
            }
        }
    }

    /// The value of `UCI_Variant`.
    pub(crate) fn variant(self) -> &'static str {
        match self {
            Self::Chess | Self::Chess960 => "chess",
            Self::Named(name) => name,
            Self::Kriegspiel => "kriegspiel",
        }
    }
}
