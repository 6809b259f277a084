//! Running the hot loops with the instructions that this CPU has.
//!
//! The same code is compiled once for each set, so all play the same games. One loop that the compiler
//! does not vectorise well is written out, beside a portable twin.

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

    /// For each unit, the sum over `terms` of its two weights times the two inputs. The sums wrap.
    #[inline(always)]
    #[allow(
        unsafe_code,
        reason = "the compiler does not find `pmaddwd`, which is four times as fast"
    )]
    pub(crate) fn dot_pairs<'a, const WIDTH: usize>(
        self,
        terms: impl Iterator<Item = (&'a [[i16; 2]; WIDTH], [i16; 2])>,
    ) -> [i32; WIDTH] {
        #[cfg(target_arch = "x86_64")]
        if self.instruction_set != InstructionSet::Portable {
            // SAFETY: both other sets have AVX2, and were detected.
            return unsafe { dot_pairs_with_avx2(terms) };
        }
        let mut sums = [0i32; WIDTH];
        for (weights, inputs) in terms {
            for (sum, weights) in sums.iter_mut().zip(weights) {
                let product = |half: usize| i32::from(weights[half]) * i32::from(inputs[half]);
                *sum = sum.wrapping_add(product(0)).wrapping_add(product(1));
            }
        }
        sums
    }
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
#[inline]
#[allow(unsafe_code, reason = "a vector and an array of its lanes are the same bytes")]
fn dot_pairs_with_avx2<'a, const WIDTH: usize>(
    terms: impl Iterator<Item = (&'a [[i16; 2]; WIDTH], [i16; 2])>,
) -> [i32; WIDTH] {
    use std::arch::x86_64::{__m256i, _mm256_add_epi32, _mm256_madd_epi16};
    use std::mem::transmute;
    const LANES: usize = 8;
    const { assert!(WIDTH.is_multiple_of(LANES)) };

    let mut sums = [0; WIDTH];
    for (weights, inputs) in terms {
        for (sums, &weights) in sums.as_chunks_mut().0.iter_mut().zip(weights.as_chunks().0) {
            // SAFETY: each of these types has 32 bytes, and any bytes are a value of each.
            unsafe {
                let vector = |pairs| transmute::<[[i16; 2]; LANES], __m256i>(pairs);
                let products = _mm256_madd_epi16(vector(weights), vector([inputs; LANES]));
                let total = _mm256_add_epi32(transmute::<[i32; LANES], __m256i>(*sums), products);
                *sums = transmute::<__m256i, [i32; LANES]>(total);
            }
        }
    }
    sums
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
