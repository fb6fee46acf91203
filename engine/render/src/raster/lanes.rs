//! Eight numbers at a time. The compiler turns each operation into one instruction of whichever
//! set the calling function was built for. All are exactly rounded, so every set gives the same bits.

use std::ops::{Add, BitAnd, BitOr, Div, Mul, Not, Sub};

pub const LANES: usize = 8;

/// An array of an expression's values in each lane, with no loop or closure for the optimiser to keep.
macro_rules! each {
    ($lane:ident => $value:expr) => { $crate::raster::each!($lane => $value; 0 1 2 3 4 5 6 7) };
    ($lane:ident => $value:expr; $($number:literal)*) => { [$({ let $lane: usize = $number; $value }),*] };
}
pub(crate) use each;

#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(32))]
pub struct Lanes(pub [f32; LANES]);

#[derive(Clone, Copy)]
pub struct Mask(pub [u32; LANES]);

/// Adding this leaves a number's nearest whole number in the low bits.
const ROUNDER: f32 = 12_582_912.0;

/// The whole part of a number from zero to two thousand million, without the checks that `as` makes.
#[inline(always)]
pub fn floor(number: f32) -> usize {
    // The sum's mantissa is the number in fixed point, with twenty bits of fraction.
    ((f64::from(number) + 4_294_967_296.0).to_bits() >> 20) as u32 as usize
}

/// Ends the body of a loop over lanes. It stops the optimiser from working on several rounds at
/// once, for which it would take the lanes apart, at several times the cost.
#[inline(always)]
pub fn one_at_a_time() {
    std::hint::black_box(());
}

impl From<f32> for Lanes {
    #[inline(always)]
    fn from(value: f32) -> Self {
        Self([value; LANES])
    }
}

macro_rules! arithmetic {
    ($($name:ident $method:ident $op:tt),*) => {$(
        impl<T: Into<Lanes>> $name<T> for Lanes {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: T) -> Self {
                let other = other.into();
                Self(each!(i => self.0[i] $op other.0[i]))
            }
        }

        impl $name<Lanes> for f32 {
            type Output = Lanes;

            #[inline(always)]
            fn $method(self, other: Lanes) -> Lanes {
                Lanes::from(self) $op other
            }
        }
    )*};
}
arithmetic!(Add add +, Sub sub -, Mul mul *, Div div /);

macro_rules! comparisons {
    ($($method:ident $op:tt),*) => {$(
        #[inline(always)]
        pub fn $method(self, other: impl Into<Self>) -> Mask {
            let other = other.into();
            Mask(each!(i => if self.0[i] $op other.0[i] { u32::MAX } else { 0 }))
        }
    )*};
}

impl Lanes {
    pub const ZERO: Self = Self([0.0; LANES]);
    pub const RAMP: Self = Self([0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]);

    comparisons!(below <, above >, at_least >=, equals ==);

    #[inline(always)]
    pub fn load(values: &[f32]) -> Self {
        Self(*values.first_chunk().expect("rows are padded to whole lanes"))
    }

    /// `other` where this is not a number.
    #[inline(always)]
    pub fn min(self, other: impl Into<Self>) -> Self {
        let other = other.into();
        Self(each!(i => if self.0[i] < other.0[i] { self.0[i] } else { other.0[i] }))
    }

    /// `other` where this is not a number.
    #[inline(always)]
    pub fn max(self, other: impl Into<Self>) -> Self {
        let other = other.into();
        Self(each!(i => if self.0[i] > other.0[i] { self.0[i] } else { other.0[i] }))
    }

    /// The greater, where this is not negative. Stored back in place, [`Self::max`] would become a
    /// masked store, which is very slow on some processors.
    #[inline(always)]
    pub fn raised_to(self, other: Self) -> Self {
        Self(each!(i => f32::from_bits((self.0[i].to_bits() as i32).max(other.0[i].to_bits() as i32) as u32)))
    }

    #[inline(always)]
    pub fn clamp(self, low: f32, high: f32) -> Self {
        self.max(low).min(high)
    }

    #[inline(always)]
    pub fn abs(self) -> Self {
        Self(each!(i => self.0[i].abs()))
    }

    #[inline(always)]
    pub fn sqrt(self) -> Self {
        Self(each!(i => self.0[i].sqrt()))
    }

    /// For numbers within four million of zero.
    #[inline(always)]
    pub fn round(self) -> Self {
        self + ROUNDER - ROUNDER
    }

    /// The nearest whole numbers, of numbers from zero to four million.
    #[inline(always)]
    pub fn whole(self) -> [u32; LANES] {
        each!(i => (self.0[i] + ROUNDER).to_bits() & 0x3f_ffff)
    }

    /// `share` of the way to `other`.
    #[inline(always)]
    pub fn mix(self, other: impl Into<Self>, share: impl Into<Self>) -> Self {
        self + (other.into() - self) * share
    }

    #[inline(always)]
    pub fn least(self) -> f32 {
        let [a, b] = [glam::Vec4::from_slice(&self.0), glam::Vec4::from_slice(&self.0[4..])];
        a.min(b).min_element()
    }

    #[inline(always)]
    pub fn greatest(self) -> f32 {
        let [a, b] = [glam::Vec4::from_slice(&self.0), glam::Vec4::from_slice(&self.0[4..])];
        a.max(b).max_element()
    }
}

impl Mask {
    #[inline(always)]
    pub fn pick(self, set: impl Into<Lanes>, clear: impl Into<Lanes>) -> Lanes {
        let (set, clear) = (set.into(), clear.into());
        Lanes(each!(i => if self.0[i] != 0 { set.0[i] } else { clear.0[i] }))
    }

    /// A bit for each lane, the first lowest.
    #[inline(always)]
    pub fn bits(self) -> u32 {
        let signs = |lanes: [u32; 4]| glam::Vec4::from_array(lanes.map(f32::from_bits)).is_negative_bitmask();
        let [a, b, c, d, e, f, g, h] = self.0;
        signs([a, b, c, d]) | signs([e, f, g, h]) << 4
    }

    #[inline(always)]
    pub fn all(self) -> bool {
        let [a, b, c, d, e, f, g, h] = self.0;
        a & b & c & d & e & f & g & h != 0
    }

    #[inline(always)]
    pub fn any(self) -> bool {
        let [a, b, c, d, e, f, g, h] = self.0;
        a | b | c | d | e | f | g | h != 0
    }
}

impl BitAnd for Mask {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(each!(i => self.0[i] & other.0[i]))
    }
}

impl Not for Mask {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(each!(i => !self.0[i]))
    }
}

impl BitOr for Mask {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(each!(i => self.0[i] | other.0[i]))
    }
}
