use std::ops::{Add, Mul, Sub};

/// A weight that holds a value where it is.
pub const PINNED: f64 = 1e9;

/// The sequence that bends least while staying near `values`: it has the least sum of squared
/// second differences and weighted squared departures. A weight of `n⁻⁴` smooths over about `n`
/// neighbours.
pub fn smoothed<T>(values: &[T], weights: &[f64]) -> Vec<T>
where
    T: Copy + Add<Output = T> + Sub<Output = T> + Mul<f64, Output = T>,
{
    let count = values.len();
    if count < 3 {
        return values.to_vec();
    }
    // The normal equations have five diagonals. Each row keeps its own and the two to its right.
    let mut rows: Vec<[f64; 3]> = weights.iter().map(|&weight| [weight, 0.0, 0.0]).collect();
    let mut sums: Vec<T> = values.iter().zip(weights).map(|(&value, &weight)| value * weight).collect();
    for i in 0..count - 2 {
        rows[i] = [rows[i][0] + 1.0, rows[i][1] - 2.0, 1.0];
        rows[i + 1] = [rows[i + 1][0] + 4.0, rows[i + 1][1] - 2.0, rows[i + 1][2]];
        rows[i + 2][0] += 1.0;
    }
    for i in 0..count {
        let row = rows[i];
        for below in (1..3).filter(|below| i + below < count) {
            let share = row[below] / row[0];
            (below..3).for_each(|column| rows[i + below][column - below] -= share * row[column]);
            sums[i + below] = sums[i + below] - sums[i] * share;
        }
    }
    for i in (0..count).rev() {
        let later = (1..3).filter(|later| i + later < count);
        sums[i] = later.fold(sums[i], |sum, later| sum - sums[i + later] * rows[i][later]) * (1.0 / rows[i][0]);
    }
    (0..count).map(|i| if weights[i] >= PINNED { values[i] } else { sums[i] }).collect()
}

/// From 0 to 1 as `share` does, starting and ending at rest.
pub fn eased(share: f64) -> f64 {
    let share = share.clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_loose_stretch_between_pins_becomes_the_cubic_through_them() {
        let cubic = |i: usize| (i as f64 - 3.0).powi(3) / 10.0;
        let is_pinned = |i: usize| !(2..10).contains(&i);
        let values: Vec<f64> = (0..12).map(|i| if is_pinned(i) { cubic(i) } else { 50.0 }).collect();
        let weights: Vec<f64> = (0..12).map(|i| if is_pinned(i) { PINNED } else { 1e-12 }).collect();
        assert!(smoothed(&values, &weights).iter().enumerate().all(|(i, value)| (value - cubic(i)).abs() < 1e-6));
    }
}
