//! Running the hot loops with the instructions that this CPU has.
//!
//! The same code is compiled once for each set, so all play the same games.

/// A set of instructions that is known to be there. Only this module can name a wide one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Cpu(Level);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Level {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
}

impl Cpu {
    /// The sets that this machine has, the portable one first and the fastest last.
    pub(crate) fn available() -> impl Iterator<Item = Self> {
        #[cfg(target_arch = "x86_64")]
        let wide = {
            use std::arch::is_x86_feature_detected as has;
            let avx2 =
                has!("avx2") && has!("bmi1") && has!("bmi2") && has!("lzcnt") && has!("popcnt");
            let avx512 = has!("avx512f")
                && has!("avx512bw")
                && has!("avx512dq")
                && has!("avx512vl")
                && has!("avx512vpopcntdq");
            [avx2.then_some(Level::Avx2), (avx2 && avx512).then_some(Level::Avx512)]
        };
        #[cfg(not(target_arch = "x86_64"))]
        let wide = [None];
        [Some(Level::Portable)].into_iter().chain(wide).flatten().map(Self)
    }

    pub(crate) fn fastest() -> Self {
        Self::available().last().unwrap_or(Self(Level::Portable))
    }

    /// Runs `job`, which gains as far as it and its callees are inlined.
    #[inline(always)]
    #[allow(
        unsafe_code,
        reason = "the portable build has no population count and only narrow vectors"
    )]
    pub(crate) fn run<R>(self, job: impl FnOnce() -> R) -> R {
        match self.0 {
            Level::Portable => job(),
            // SAFETY: `available` makes these levels only where it has detected their features.
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => unsafe { with_avx2(job) },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => unsafe { with_avx512(job) },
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
