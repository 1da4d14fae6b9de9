//! Ways to draw a number. Even draws alone find few faults.

use super::Shape;
use crate::spec::input::outlook::{self, Range};
use crate::support::random::Random;

const COMMON_MODULI: [i128; 2] = [1_000_000_007, 998_244_353];

#[derive(Clone, Copy)]
pub enum Style {
    Even,
    /// No further than this from the value that is nearest to zero.
    NearZero(i128),
    /// Each number of digits is as likely as any other.
    AnyMagnitude,
    /// Powers of two and ten, common moduli, and their neighbours.
    Special,
    /// Made from the values before it.
    Related,
    NearBounds,
    Lowest,
    Highest,
    /// One of `count` values, which `seed` decides.
    Few {
        count: usize,
        seed: u64,
    },
    /// Another style for each value.
    Changing,
}

impl Style {
    /// For the values of one list.
    pub fn of(shape: Shape, size: u32, random: &mut Random) -> Self {
        let mut few = |counts: [usize; 2]| Self::Few {
            count: random.between(counts[0], counts[1]),
            seed: random.below(1 << 30) as u64,
        };
        match shape {
            Shape::Min => Self::Lowest,
            Shape::Max => Self::Highest,
            Shape::Extremes => Self::NearBounds,
            Shape::Equal => few([1, 1]),
            Shape::Few => few([2, 3]),
            Shape::Random | Shape::Sorted | Shape::Reversed => Self::Even,
            Shape::Small => Self::NearZero(random.pick(&[1, 2, 3, 5, 10, size.into()])),
            _ => {
                let few = few([1, 3]);
                let near_zero = Self::NearZero(random.pick(&[2, 4, 10, 100, size.into()]));
                let styles = [
                    Self::Even,
                    Self::AnyMagnitude,
                    Self::Special,
                    Self::Related,
                    Self::Changing,
                ];
                random.pick(&[&styles[..], &[few, near_zero, near_zero, Self::Even]].concat())
            }
        }
    }

    /// One of so many positions, counted from 0.
    pub fn choose(self, count: usize, random: &mut Random) -> usize {
        self.draw([0, count as i128 - 1], &[], random) as usize
    }

    /// `recent` holds some of the values before it.
    pub fn draw(self, range: Range, recent: &[i128], random: &mut Random) -> i128 {
        let [low, high] = range;
        let near = |centre: i128, distance: i128| {
            outlook::overlap(
                range,
                [
                    centre.saturating_sub(distance),
                    centre.saturating_add(distance),
                ],
            )
        };
        let least = 0.clamp(low, high);
        let part = match self {
            Self::Even => None,
            Self::Lowest => return low,
            Self::Highest => return high,
            Self::Few { count, seed } => {
                return Random::new(seed, random.below(count) as u32).within(range);
            }
            Self::NearZero(distance) => near(least, distance),
            Self::AnyMagnitude => {
                let bits = random.between(0, outlook::width(range).ilog2().min(125) as usize + 1);
                near(least, 1 << bits)
            }
            Self::NearBounds => near(random.pick(&range), random.pick(&[0, 0, 1, 2])),
            Self::Special => near(special(range, random), random.pick(&[0, 1])),
            Self::Related if recent.is_empty() => None,
            Self::Related => {
                let (first, second) = (random.pick(recent), random.pick(recent));
                let made = [
                    first.saturating_add(second),
                    first.saturating_sub(second),
                    first.saturating_mul(second),
                ];
                let centre =
                    random.pick(&[first, first, first, first / 2, made[0], made[1], made[2]]);
                near(centre, random.pick(&[0, 0, 1]))
            }
            Self::Changing => {
                let styles = [
                    Self::Even,
                    Self::NearZero(3),
                    Self::AnyMagnitude,
                    Self::Special,
                    Self::Related,
                    Self::NearBounds,
                ];
                return random.pick(&styles).draw(range, recent, random);
            }
        };
        random.within(part.unwrap_or(range))
    }
}

fn special([low, high]: Range, random: &mut Random) -> i128 {
    let largest = high.max(low.saturating_neg()).max(1);
    let size = match random.below(8) {
        0 => random.pick(&COMMON_MODULI),
        1..=3 => 10_i128.pow(random.between(0, largest.ilog10() as usize) as u32),
        _ => 1 << random.between(0, largest.ilog2() as usize),
    };
    if low < 0 && random.percent(50) {
        -size
    } else {
        size
    }
}
