//! Union-find over the numbers below a count.

/// Each member points to a lesser one of its set, and the least to itself.
pub struct DisjointSets(Vec<usize>);

impl DisjointSets {
    /// Each number is a set by itself.
    pub fn new(count: usize) -> Self {
        Self((0..count).collect())
    }

    /// The least member of the set that has `member`.
    pub fn least(&mut self, mut member: usize) -> usize {
        while self.0[member] != member {
            self.0[member] = self.0[self.0[member]];
            member = self.0[member];
        }
        member
    }

    pub fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.least(a), self.least(b));
        self.0[a.max(b)] = a.min(b);
    }
}
