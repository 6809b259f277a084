//! Running the hot loops with the instructions that this CPU has.
//!
//! The same code is compiled once for each set, so all play the same games.

/// An instruction set that this machine is known to have. The field is private, so that no other
/// module can name a set that was not detected.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Cpu {
    instruction_set: InstructionSet,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum InstructionSet {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
}

impl InstructionSet {
    /// Slowest first.
    const ALL: &[Self] = &[
        Self::Portable,
        #[cfg(target_arch = "x86_64")]
        Self::Avx2,
        #[cfg(target_arch = "x86_64")]
        Self::Avx512,
    ];

    fn is_detected(self) -> bool {
        #[cfg(target_arch = "x86_64")]
        use std::arch::is_x86_feature_detected as has;
        match self {
            Self::Portable => true,
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 => {
                has!("avx2") && has!("bmi1") && has!("bmi2") && has!("lzcnt") && has!("popcnt")
            }
            #[cfg(target_arch = "x86_64")]
            Self::Avx512 => {
                Self::Avx2.is_detected()
                    && has!("avx512f")
                    && has!("avx512bw")
                    && has!("avx512dq")
                    && has!("avx512vl")
                    && has!("avx512vpopcntdq")
            }
        }
    }
}

impl Cpu {
    /// The sets that this machine has, the portable one first and the fastest last.
    pub(crate) fn available() -> impl Iterator<Item = Self> {
        let detected = InstructionSet::ALL.iter().filter(|set| set.is_detected());
        detected.map(|&instruction_set| Self { instruction_set })
    }

    pub(crate) fn fastest() -> Self {
        Self::available().last().unwrap_or(Self { instruction_set: InstructionSet::Portable })
    }

    /// Runs `job`. Only code that is inlined into it uses the wider instructions.
    #[inline(always)]
    #[allow(
        unsafe_code,
        reason = "the portable build has no population count and only narrow vectors"
    )]
    pub(crate) fn run<R>(self, job: impl FnOnce() -> R) -> R {
        match self.instruction_set {
            InstructionSet::Portable => job(),
            // SAFETY: `available` returns these sets only where it has detected their features.
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx2 => unsafe { with_avx2(job) },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx512 => unsafe { with_avx512(job) },
        }
    }
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
fn with_avx2<R>(job: impl FnOnce() -> R) -> R {
    job()
}

#[cfg(target_arch = "x86_64")]
#[target_feature(
    enable = "avx2,bmi1,bmi2,lzcnt,popcnt,avx512f,avx512bw,avx512dq,avx512vl,avx512vpopcntdq"
)]
fn with_avx512<R>(job: impl FnOnce() -> R) -> R {
    job()
}
