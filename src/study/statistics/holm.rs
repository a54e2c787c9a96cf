//! Holm's correction of a family of p-values.

pub fn holm<'a>(family: impl IntoIterator<Item = &'a mut f64>) {
    let mut family: Vec<&mut f64> = family.into_iter().collect();
    family.sort_by(|a, b| a.total_cmp(b));
    let mut highest = 0.0f64;
    for (not_smaller, p) in (1..=family.len()).rev().zip(family) {
        highest = highest.max(*p * not_smaller as f64);
        *p = highest.min(1.0);
    }
}
