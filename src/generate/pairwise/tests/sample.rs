//! A random model, with its own idea of what its text means.

use std::collections::BTreeSet;

use rand::RngExt;

use crate::random::{Stream, stream};

pub type Assignments = Vec<(usize, usize)>;

enum Formula {
    Is(usize, usize),
    Below(usize, usize),
    Not(Box<Formula>),
    Either(Box<[Formula; 2]>),
    Both(Box<[Formula; 2]>),
}

impl Formula {
    fn new(sizes: &[usize], depth: usize, random: &mut Stream) -> Self {
        let [a, b] = [(); 2].map(|()| random.random_range(0..sizes.len()));
        let kind = random.random_range(0..if depth == 0 { 3 } else { 8 });
        let mut inner = || Self::new(sizes, depth - 1, random);
        match kind {
            0 if a != b => Self::Below(a, b),
            0..3 => Self::Is(a, random.random_range(0..sizes[a])),
            3..5 => Self::Not(Box::new(inner())),
            5..7 => Self::Either(Box::new([inner(), inner()])),
            _ => Self::Both(Box::new([inner(), inner()])),
        }
    }

    fn holds(&self, row: &[usize]) -> bool {
        match self {
            Self::Is(a, value) => row[*a] == *value,
            Self::Below(a, b) => row[*a] < row[*b],
            Self::Not(inner) => !inner.holds(row),
            Self::Either(two) => two.iter().any(|rule| rule.holds(row)),
            Self::Both(two) => two.iter().all(|rule| rule.holds(row)),
        }
    }

    fn text(&self) -> String {
        match self {
            Self::Is(a, value) => format!("[p{a}] = {value}"),
            Self::Below(a, b) => format!("[p{a}] < [p{b}]"),
            Self::Not(inner) => format!("(NOT ({}))", inner.text()),
            Self::Either(two) => format!("({} OR {})", two[0].text(), two[1].text()),
            Self::Both(two) => format!("({} AND {})", two[0].text(), two[1].text()),
        }
    }
}

pub struct RandomModel {
    sizes: Vec<usize>,
    /// The values from this one on are invalid.
    valid: Vec<usize>,
    /// IF, THEN and perhaps ELSE.
    constraints: Vec<Vec<Formula>>,
    /// Each as a bit for each parameter, with its order.
    submodels: Vec<(u32, u32)>,
    pub strength: usize,
    pub seeds: Vec<Vec<Option<usize>>>,
}

impl RandomModel {
    pub fn new(seed: u64, most_parameters: usize) -> Self {
        let random = &mut stream(seed, 0);
        let count = random.random_range(2..=most_parameters);
        let valid: Vec<usize> = (0..count).map(|_| random.random_range(1..=3)).collect();
        let sizes: Vec<usize> =
            valid.iter().map(|count| count + usize::from(random.random_ratio(1, 6))).collect();
        let constraints = (0..random.random_range(0..4))
            .map(|_| {
                (0..random.random_range(2..=3)).map(|_| Formula::new(&sizes, 2, random)).collect()
            })
            .collect();
        let seeds = (0..random.random_range(0..4))
            .map(|_| {
                sizes
                    .iter()
                    .map(|&size| Some(random.random_range(0..=size)).filter(|&at| at < size))
                    .collect()
            })
            .collect();
        let strength = random.random_range(1..=count.min(3));
        Self { sizes, valid, constraints, submodels: Vec::new(), strength, seeds }
    }

    pub fn with_submodels(mut self, seed: u64) -> Self {
        let random = &mut stream(seed, 1);
        for _ in 0..2 {
            let members: u32 = random.random_range(1..1 << self.sizes.len());
            self.submodels.push((members, random.random_range(1..=members.count_ones().min(2))));
        }
        self.strength = self.strength.min(2);
        self
    }

    fn members(&self, bits: u32) -> impl Iterator<Item = usize> {
        (0..self.sizes.len()).filter(move |at| bits >> at & 1 == 1)
    }

    pub fn text(&self) -> String {
        let mut text = String::new();
        for (at, &size) in self.sizes.iter().enumerate() {
            let mark = |value| if value < self.valid[at] { "" } else { "~" };
            let value = |value| format!("{}{value} ({})", mark(value), 1 + value * at % 3);
            text += &format!("p{at}: {}\n", (0..size).map(value).collect::<Vec<_>>().join(", "));
        }
        for &(bits, order) in &self.submodels {
            let names: Vec<String> = self.members(bits).map(|at| format!("p{at}")).collect();
            text += &format!("{{ {} }} @ {order}\n", names.join(", "));
        }
        for parts in &self.constraints {
            let parts = ["IF", "THEN", "ELSE"].iter().zip(parts);
            text.extend(parts.map(|(word, part)| format!("{word} {} ", part.text())));
            text += ";\n";
        }
        text
    }

    pub fn invalid_values(&self, row: &[usize]) -> usize {
        row.iter().zip(&self.valid).filter(|(value, valid)| value >= valid).count()
    }

    /// With at most one invalid value.
    pub fn all_rows(&self) -> Vec<Vec<usize>> {
        let mut rows = vec![Vec::new()];
        for &size in &self.sizes {
            let longer =
                |row: Vec<usize>| (0..size).map(move |value| [&row[..], &[value]].concat());
            rows = rows.into_iter().flat_map(longer).collect();
        }
        rows.retain(|row| self.invalid_values(row) <= 1);
        rows
    }

    pub fn valid_rows(&self) -> Vec<Vec<usize>> {
        let obeys = |row: &[usize], parts: &[Formula]| {
            parts.get(if parts[0].holds(row) { 1 } else { 2 }).is_none_or(|part| part.holds(row))
        };
        let mut rows = self.all_rows();
        rows.retain(|row| self.constraints.iter().all(|parts| obeys(row, parts)));
        rows
    }

    fn is_combined(&self, bits: u32) -> bool {
        let (count, mut submodels) = (bits.count_ones(), self.submodels.iter());
        let is_spread = submodels.clone().all(|&(members, _)| (bits & members).count_ones() < 2);
        is_spread && count as usize == self.strength
            || submodels.any(|&(members, order)| bits & !members == 0 && count == order)
    }

    /// Those that the row counts for.
    pub fn tuples(&self, row: &[usize]) -> BTreeSet<Assignments> {
        let sets = (1..1 << row.len()).filter(|&bits| self.is_combined(bits));
        let tuples =
            sets.map(|bits| self.members(bits).map(|at| (at, row[at])).collect::<Assignments>());
        let invalid = |cells: &Assignments| {
            cells.iter().filter(|&&(at, value)| value >= self.valid[at]).count()
        };
        tuples.filter(|cells| invalid(cells) == self.invalid_values(row)).collect()
    }
}
