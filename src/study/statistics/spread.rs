//! Where a sample lies, and how wide it is.

use serde::Serialize;

/// The quartiles are interpolated, as NumPy's are by default.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Spread {
    pub mean: f64,
    pub min: f64,
    pub q1: f64,
    pub median: f64,
    pub q3: f64,
    pub max: f64,
}

impl Spread {
    pub fn of(values: impl IntoIterator<Item = f64>) -> Option<Self> {
        let mut values: Vec<f64> = values.into_iter().collect();
        values.sort_by(f64::total_cmp);
        let mean = mean(values.iter().copied())?;
        let [min, q1, median, q3, max] = [0.0, 0.25, 0.5, 0.75, 1.0].map(|share| {
            let place = share * (values.len() - 1) as f64;
            let (low, high) = (values[place.floor() as usize], values[place.ceil() as usize]);
            low + (high - low) * place.fract()
        });
        Some(Self { mean, min, q1, median, q3, max })
    }
}

/// Exact for whole numbers, and for values that are all equal.
pub fn mean(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let values: Vec<f64> = values.into_iter().collect();
    let (&first, count) = (values.first()?, values.len() as f64);
    let is_constant = values.iter().all(|&value| value == first);
    Some(if is_constant { first } else { values.iter().sum::<f64>() / count })
}
