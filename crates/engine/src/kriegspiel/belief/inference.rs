//! What a revision's filter assumes.

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Inference {
    /// Every opponent is active, and a contradiction counts alike against any army.
    Lenient,
    /// Each particle has a style. A contradiction counts the more, the fewer men the enemy has, since
    /// a few men leave less to be right about. It takes more to believe that it moves at random.
    Adaptive,
}
