//! The two stages of training in the league.

/// In the order of [`Summary::results`](super::Summary::results).
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Opponent {
    Itself,
    PastWeights,
    Revision1,
    /// Plays a raid: a fixed line that aims at a quick mate or at winning material.
    Raider,
    Recapture,
    Random,
}

#[derive(Clone, Copy)]
pub(super) struct Stage {
    /// The learning rates at the height of the schedule.
    pub(super) policy_rate: f32,
    pub(super) value_rate: f32,
    pub(super) belief_rate: f32,
    /// The first steps, in which the policy does not learn.
    pub(super) warm_up_steps: u64,
    /// Each opponent's share of the games, in percent. A raid is cut short, and so costs little.
    pub(super) opponents: [(Opponent, u32); 6],
    pub(super) steps_per_raid_search: u64,
    /// The result that a new raid is taken to have.
    pub(super) raid_prior: f32,
    /// What being mated by a raid costs the policy beyond the loss, and what the league credits the
    /// raid with beyond the win.
    pub(super) mate_penalty: f32,
    pub(super) mate_bonus: f32,
}

/// Learns to score.
pub(super) const STRENGTH: Stage = Stage {
    policy_rate: 0.0008,
    value_rate: 0.0012,
    belief_rate: 0.002,
    warm_up_steps: 300,
    opponents: [
        (Opponent::Itself, 42),
        (Opponent::PastWeights, 7),
        (Opponent::Revision1, 9),
        (Opponent::Raider, 34),
        (Opponent::Recapture, 4),
        (Opponent::Random, 4),
    ],
    steps_per_raid_search: 80,
    raid_prior: 0.2,
    mate_penalty: 0.0,
    mate_bonus: 0.0,
};

/// By the score alone, it is fine to be mated by a raid one time in four and to win its queen the
/// other three. A person would still see a trick that works, so this stage guards against mates.
pub(super) const SAFETY: Stage = Stage {
    policy_rate: 0.0004,
    value_rate: 0.0002,
    belief_rate: 0.0003,
    warm_up_steps: 30,
    opponents: [
        (Opponent::Itself, 30),
        (Opponent::PastWeights, 3),
        (Opponent::Revision1, 7),
        (Opponent::Raider, 52),
        (Opponent::Recapture, 4),
        (Opponent::Random, 4),
    ],
    steps_per_raid_search: 30,
    raid_prior: 0.5,
    mate_penalty: 3.0,
    mate_bonus: 1.5,
};
