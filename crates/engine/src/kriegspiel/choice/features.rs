//! The numbers by which options are judged. Each is of the order of 1.

/// Declares a list of features, with their names as the file of weights has them.
macro_rules! features {
    ($(#[$about:meta])* $list:ident { $($(#[$doc:meta])* $name:ident,)* }) => {
        $(#[$about])*
        #[derive(Clone, Copy)]
        pub(crate) enum $list { $($(#[$doc])* $name,)* }

        impl $list {
            pub(crate) const NAMES: &[&str] = &[$(stringify!($name),)*];
            pub(crate) const COUNT: usize = Self::NAMES.len();
        }

        impl std::ops::IndexMut<$list> for Values<{ $list::COUNT }> {
            #[inline(always)]
            fn index_mut(&mut self, feature: $list) -> &mut f32 {
                &mut self.0[feature as usize]
            }
        }

        impl std::ops::Index<$list> for Values<{ $list::COUNT }> {
            type Output = f32;

            #[inline(always)]
            fn index(&self, feature: $list) -> &f32 {
                &self.0[feature as usize]
            }
        }
    };
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Values<const COUNT: usize>(pub(crate) [f32; COUNT]);

impl<const COUNT: usize> Default for Values<COUNT> {
    fn default() -> Self {
        Self([0.0; COUNT])
    }
}

pub(crate) type Situation = Values<{ OfSituation::COUNT }>;
pub(crate) type Prospect = Values<{ OfOption::COUNT }>;

features! {
    /// What all options of one decision have in common.
    OfSituation {
        Always,
        OwnPawns,
        OwnPieces,
        OwnHeavyPieces,
        TheirPawns,
        TheirPieces,
        /// The enemy is down to its last few men.
        Hunting,
        Lead,
        EarlyGame,
        InCheck,
        /// An enemy man has just captured, so its square is known.
        CanTakeBack,
        OwesPawnCapture,
        Refusals,
        /// How near a draw by the fifty-move rule may be.
        Clock,
        KingSquares,
        /// How often the opponent has taken back, and has captured with no such cue.
        TheyTakeBack,
        TheyAttack,
        /// The rule set tells a player of pawn captures, or lets it ask.
        PawnCapturesShow,
        /// Few particles make noisy chances.
        Noise,
        /// How often the opponent asks `any`, and how many refusals it drew on its last turn.
        TheyAsk,
        TheirRefusals,
        /// How far the foremost pawn of each side has come.
        OwnRunner,
        TheirRunner,
    }
}

features! {
    /// What sets one option apart. Chances are among the particles in which the move is legal,
    /// and a stake is a chance times the worth of the man at risk.
    OfOption {
        /// The question `any`. Keeping silent is an option with no features.
        Asks,
        AskYes,
/// The chance that a pawn could take more than a pawn.
AskPrey,
        Pawn,
        Minor,
Knight,
        Rook,
        Queen,
        King,
        Castles,
        Promotes,
        Underpromotes,
        /// The chance of a refusal, which the probe fee is charged on.
        Refused,
        /// The variance of that chance: what the answer reveals.
        Doubt,
        NeverLegal,
        RefusedLately,
        Takes,
        Booty,
        /// The same among all particles.
LikelyBooty,
TakesBack,
        Checks,
        Mates,
        Stalemates,
/// The enemy king would have no move, whatever its other men can do.
Stifles,
        /// The share of the enemy king's possible squares on which it would have no move.
        MayStalemate,
        MetByPawn,
        MetByPiece,
        MetTwice,
        StakeToPawn,
        StakeIfLoose,
        StakeIfGuarded,
        StakeAfterCapture,
        LooseStakeAfterCapture,
        StakeAfterCheck,
        Guarded,
        GuardedTwice,
        GuardedByPawn,
        /// The stakes on the square that the man leaves.
        FleesPawn,
        FleesPiece,
        /// The enemy knows of the man, from its capture or its check.
        FleesKnownSquare,
        GuardsKnownSquare,
        /// The changes to our whole army.
        LooseMen,
        LooseStakes,
        TwiceGuardedMen,
        ThreatenedGuards,
        Space,
        Pressure,
        DoublePressure,
PawnPressure,
/// Our control of the squares on and before their advanced pawns.
PawnWatch,
        KingPressure,
        KingFreedom,
        Shelter,
OwnKingDanger,
OwnKingFlights,
        /// What the man itself would attack.
        Prey,
        Rank,
        Advance,
        Centre,
        Centralises,
        Length,
        LeavesHome,
        /// How long since our men last crossed the squares of the move.
        Scouts,
        Approaches,
        KingDistance,
        PawnRank,
        PawnPathClear,
        /// Our king's steps towards our foremost pawn.
        Escorts,
        SameMan,
        Returns,
        ResetsClock,
    }
}
