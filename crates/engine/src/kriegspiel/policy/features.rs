//! The inputs of the policy network.
//!
//! The bare factors and offsets in their formulas only scale each to the order of 1. The weights
//! were trained on those scales.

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

        impl std::ops::IndexMut<$list> for FeatureVector<{ $list::COUNT }> {
            #[inline(always)]
            fn index_mut(&mut self, feature: $list) -> &mut f32 {
                &mut self.values[feature as usize]
            }
        }

        impl std::ops::Index<$list> for FeatureVector<{ $list::COUNT }> {
            type Output = f32;

            #[inline(always)]
            fn index(&self, feature: $list) -> &f32 {
                &self.values[feature as usize]
            }
        }
    };
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct FeatureVector<const COUNT: usize> {
    pub(crate) values: [f32; COUNT],
}

impl<const COUNT: usize> Default for FeatureVector<COUNT> {
    fn default() -> Self {
        Self { values: [0.0; COUNT] }
    }
}

pub(crate) type StateFeatures = FeatureVector<{ StateFeature::COUNT }>;
pub(crate) type ActionFeatures = FeatureVector<{ ActionFeature::COUNT }>;

features! {
    /// What all actions of one decision have in common.
    StateFeature {
        Bias,
        OwnPawns,
        OwnPieces,
        OwnMajorPieces,
        TheirPawns,
        TheirPieces,
        /// The enemy is down to its last few men.
        FewEnemyMen,
        MaterialLead,
        EarlyGame,
        InCheck,
        /// An enemy man has just captured, so its square is known.
        CanRecapture,
        /// The rules bind us to a pawn capture, having asked `any`.
        OwesPawnCapture,
        Refusals,
        /// How near a draw by the fifty-move rule may be.
        DrawNearness,
        /// The number of squares that the enemy king can be on.
        KingSquares,
        /// How often the opponent has recaptured, and has captured otherwise.
        TheirRecaptureRate,
        TheirCaptureRate,
        /// 0 if the rule set tells a player of pawn captures or lets it ask, and otherwise −1.
        PawnTriesAnnounced,
        /// Few particles make noisy probabilities.
        SamplingNoise,
        /// How often the opponent asks `any`, and how many refusals it got on its last turn.
        TheirAskRate,
        TheirRefusals,
        /// How far the foremost pawn of each side has come.
        OwnPawnAdvance,
        TheirPawnAdvance,
    }
}

features! {
    /// What sets one action apart. Probabilities are over the particles in which the move is legal,
    /// and a risk is the probability of an attack times the value of the man attacked.
    ActionFeature {
        /// The question `any`. Not asking is an action whose features are all 0.
        Asks,
        /// The probability that our pawns attack an enemy man.
        AskYes,
        /// The probability that a pawn could take more than a pawn.
        AskAttacksPiece,
        Pawn,
        Minor,
        Knight,
        Rook,
        Queen,
        King,
        Castles,
        Promotes,
        Underpromotes,
        /// The probability of a refusal, which the probe fee is charged on.
        Refused,
        /// The variance of whether it is refused: how much the answer reveals.
        RefusalVariance,
        /// It is legal in no particle.
        NeverLegal,
        /// It is among our last few refused moves.
        RefusedLately,
        Captures,
        CaptureValue,
        /// The same among all particles.
        ExpectedCaptureValue,
        Recaptures,
        Checks,
        Mates,
        Stalemates,
        /// The enemy king would have no move, whatever its other men can do.
        ImmobilisesKing,
        /// The share of the enemy king's possible squares on which it would have no move.
        MayStalemate,
        /// Who attacks the man on its new square.
        AttackedByPawn,
        AttackedByPiece,
        AttackedTwice,
        RiskFromPawn,
        RiskIfLoose,
        RiskIfGuarded,
        RiskAfterCapture,
        LooseAfterCapture,
        RiskAfterCheck,
        Guarded,
        GuardedTwice,
        GuardedByPawn,
        /// The risks on the square that the man leaves.
        FleesPawn,
        FleesPiece,
        /// The enemy knows of the man, from its capture.
        MovesRevealedMan,
        GuardsRevealedMan,
        /// From here to `OwnKingFlights`, each is the change that the move makes to our army.
        LooseMen,
        LooseRisk,
        TwiceGuardedMen,
        /// The guards of those of our men that are likely to be attacked.
        ThreatenedGuards,
        /// The squares that we control in the enemy's half.
        Space,
        /// Our control of the likely squares of enemy men: at all, twice, and by pawns.
        Pressure,
        DoublePressure,
        PawnPressure,
        /// Our control of the squares on and before their advanced pawns.
        AdvancedPawnControl,
        /// Our control of the squares around the enemy king.
        KingPressure,
        /// The squares that the enemy king may be able to step to.
        KingMobility,
        /// Our men next to our king.
        Shelter,
        OwnKingDanger,
        OwnKingFlights,
        /// The likely squares of enemy pieces that the man itself would attack.
        Threats,
        Rank,
        Advance,
        /// How central the file is, and the change in that.
        Centre,
        Centralises,
        Length,
        /// The man has not moved before.
        LeavesHome,
        /// The squares of the move that our men have not visited lately.
        Explores,
        /// The change in the distance to the enemy king's mean square, and that distance.
        Approaches,
        KingDistance,
        PawnRank,
        PawnPathClear,
        /// Our king's steps towards our foremost pawn.
        KingSupportsPawn,
        /// The man made our last move too.
        SameMan,
        /// It goes to one of the last two squares that its kind of man has left.
        Returns,
        /// `DrawNearness`, if a pawn moves.
        ResetsClock,
    }
}
