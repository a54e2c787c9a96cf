//! Ranks from 1, where equal values share the mean of theirs.

pub struct Ranks {
    /// In the order of the values.
    pub ranks: Vec<f64>,
    /// Σ (t³ − t) over the groups of t equal values, by which ties lower a variance.
    pub ties: f64,
}

impl Ranks {
    pub fn of(values: &[f64]) -> Self {
        let mut order: Vec<usize> = (0..values.len()).collect();
        order.sort_by(|&a, &b| values[a].total_cmp(&values[b]));
        let (mut ranks, mut ties, mut below) = (vec![0.0; values.len()], 0.0, 0.0);
        for equals in order.chunk_by(|&a, &b| values[a] == values[b]) {
            let count = equals.len() as f64;
            equals.iter().for_each(|&at| ranks[at] = below + (count + 1.0) / 2.0);
            ties += count.powi(3) - count;
            below += count;
        }
        Self { ranks, ties }
    }
}
