//! How much of a second matrix a suite keeps, and how much chance would.

use std::collections::BTreeMap;

use crate::bits::{Mask, Per, RequirementId, Sets, TestId, ids};
use crate::error::{Error, Result};
use crate::matrix::Matrix;
use crate::message::{Warning, counted, examples};

pub struct Evaluation {
    pub name: String,
    /// The second matrix's rows, by the subject's tests.
    rows: Sets<TestId, RequirementId>,
    /// For each number of tests above zero, how many requirements have that many.
    by_tests: BTreeMap<usize, usize>,
    pub warnings: Vec<Warning>,
}

/// Shares of the requirements that the subject's whole suite covers.
#[derive(Clone, Copy, Debug)]
pub struct Kept {
    pub share: f64,
    /// The mean over all suites of the same size.
    pub by_chance: f64,
}

impl Evaluation {
    pub fn new(subject: &Matrix, name: String, other: &Matrix) -> Result<Self> {
        let mut rows = Sets::new(other.requirements.len());
        let mut tests = Per::<RequirementId, usize>::filled(0, other.requirements.len());
        for own in ids(subject.tests.len()) {
            match other.tests.find(subject.tests.get(own)) {
                Some(test) => rows.push(other.rows.get(test)),
                None => rows.push_unsorted(&mut Vec::new()),
            }
            rows.get(own).iter().for_each(|at| tests[at] += 1);
        }
        let mut by_tests = BTreeMap::new();
        tests.iter().filter(|&&n| n > 0).for_each(|&n| *by_tests.entry(n).or_default() += 1);
        if by_tests.is_empty() {
            let (theirs, ours) = (examples(other.tests()), examples(subject.tests()));
            return Err(Error::new("no test of the input hits anything here")
                .in_file(name)
                .fix(format!("tests are matched by name: this has {theirs}, the input {ours}")));
        }
        let strangers: Vec<&str> =
            other.tests().filter(|&name| subject.tests.find(name).is_none()).collect();
        let mut warnings: Vec<Warning> = other.warnings().iter().map(|own| own.of(&name)).collect();
        if !strangers.is_empty() {
            let (count, names) = (counted(strangers.len(), "test"), examples(&strangers));
            let message = format!(
                "{name} has {count} that the input lacks, set aside: {names}; check that both name their tests alike"
            );
            warnings.push(Warning::new("unknown-tests", message));
        }
        Ok(Self { name, rows, by_tests, warnings })
    }

    pub fn requirements(&self) -> usize {
        self.by_tests.values().sum()
    }

    pub fn of(&self, suite: &Mask<TestId>) -> Kept {
        let all = self.requirements() as f64;
        Kept {
            share: self.rows.union(suite.iter()).count() as f64 / all,
            by_chance: self.expected(suite.count()) / all,
        }
    }

    /// A requirement is missed if each of its tests in turn is among the dropped ones.
    fn expected(&self, size: usize) -> f64 {
        let tests = self.rows.len();
        let (mut missed, mut drawn, mut expected) = (1.0, 0, 0.0);
        for (&hitting, &requirements) in &self.by_tests {
            for earlier in drawn..hitting {
                missed *= (tests - size).saturating_sub(earlier) as f64 / (tests - earlier) as f64;
            }
            drawn = hitting;
            expected += requirements as f64 * (1.0 - missed);
        }
        expected
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bits::Id;
    use crate::study::statistics::mean;
    use crate::testing::Case;

    #[test]
    fn chance_is_the_mean_over_all_suites_of_the_size() {
        for seed in 0..20 {
            let matrix = Case::hard(8, 12, 0.13 * (1 + seed % 7) as f64, 1, seed).matrix;
            let evaluation = Evaluation::new(&matrix, String::new(), &matrix).unwrap();
            for size in 0..=8 {
                let suites = (0..256u32).filter(|bits| bits.count_ones() == size);
                let members =
                    |bits: u32| ids::<TestId>(8).filter(move |t| bits >> t.index() & 1 == 1);
                let kept: Vec<Kept> =
                    suites.map(|bits| evaluation.of(&Mask::of(8, members(bits)))).collect();
                let found = mean(kept.iter().map(|kept| kept.share)).unwrap();
                assert!((found - kept[0].by_chance).abs() < 1e-12, "seed {seed}, size {size}");
            }
        }
    }
}
