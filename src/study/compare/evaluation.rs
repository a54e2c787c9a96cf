//! How much of a second matrix a suite keeps, how soon, and how much chance would.

use std::collections::BTreeMap;

use crate::bits::{Mask, Per, RequirementId, Sets, TestId, ids};
use crate::error::{Error, Result};
use crate::import::titled::CollectedTitles;
use crate::matrix::Matrix;
use crate::message::{Warning, counted, examples};

/// A reader's advice names flags, which as they stand would apply to the inputs.
pub const WHERE_FLAGS_GO: &str = r#"flags for this file go inside --evaluate-flags "…""#;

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
pub struct Detection {
    pub kept: f64,
    pub lost: f64,
    /// The mean over all suites of the same size.
    pub kept_by_chance: f64,
    pub apfd: f64,
    pub apfdc: f64,
}

impl Evaluation {
    pub fn new(subject: &Matrix, name: String, other: &Matrix) -> Result<Self> {
        let mut rows = Sets::new(other.requirements.len());
        let mut tests = Per::<RequirementId, usize>::filled(0, other.requirements.len());
        let (mut hits, mut strangers) = (Per::filled(Vec::new(), subject.tests.len()), Vec::new());
        for (test, collected) in CollectedTitles::among([subject]).behind(other).entries() {
            // The kills of several namesakes are not known to be those of any one.
            let name = if let [only] = collected[..] { only } else { other.tests.get(test) };
            match subject.tests.find(name) {
                Some(row) => hits[row].extend(other.rows.get(test).iter()),
                None => strangers.push(name),
            }
        }
        for row in ids(subject.tests.len()) {
            rows.push_unsorted(&mut hits[row]);
            rows.get(row).iter().for_each(|at| tests[at] += 1);
        }
        let mut by_tests = BTreeMap::new();
        tests.iter().filter(|&&n| n > 0).for_each(|&n| *by_tests.entry(n).or_default() += 1);
        if by_tests.is_empty() {
            let (theirs, ours) = (examples(other.tests()), examples(subject.tests()));
            return Err(Error::new("no test of the input hits anything here")
                .in_file(name)
                .fix(format!("tests are matched by name: this has {theirs}, the input {ours}")));
        }
        let of_other = |warning: &Warning| {
            let advice = if warning.message.contains(" --") {
                format!("; {WHERE_FLAGS_GO}")
            } else {
                String::new()
            };
            Warning::new(warning.code, format!("{}{advice}", warning.message)).of(&name)
        };
        let mut warnings: Vec<Warning> = other.warnings().iter().map(of_other).collect();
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

    pub fn of(&self, order: &[TestId], cost_of: impl Fn(TestId) -> u64) -> Detection {
        let mut missed = Mask::full(self.rows.universe());
        let mut first_found = |test: TestId| {
            let fresh: Vec<_> = self.rows.get(test).within(&missed).collect();
            fresh.iter().for_each(|&at| missed.remove(at));
            fresh.len()
        };
        let found: Vec<usize> = order.iter().map(|&test| first_found(test)).collect();
        let (all, kept) = (self.requirements(), found.iter().sum::<usize>());
        let area = |cost_of: &dyn Fn(TestId) -> u64| {
            area_under_curve(order.iter().map(|&test| cost_of(test)).zip(found.clone()), all)
        };
        let apfd = area(&|_| 1).unwrap_or(0.0);
        Detection {
            kept: kept as f64 / all as f64,
            lost: (all - kept) as f64 / all as f64,
            kept_by_chance: self.expected(order.len()) / all as f64,
            apfd,
            // Tests that all cost nothing cost the same.
            apfdc: area(&cost_of).unwrap_or(apfd),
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

/// Of the share of faults found, against the share of the suite's cost spent. Each step is a test's
/// cost and the faults that it finds first. `None` if nothing is spent.
fn area_under_curve(steps: impl Iterator<Item = (u64, usize)>, faults: usize) -> Option<f64> {
    let (mut doubled, mut spent, mut found) = (0u128, 0u128, 0u128);
    for (cost, fresh) in steps {
        doubled += u128::from(cost) * (2 * found + fresh as u128);
        spent += u128::from(cost);
        found += fresh as u128;
    }
    (spent > 0).then(|| doubled as f64 / (2 * spent * faults as u128) as f64)
}

#[cfg(test)]
mod tests {
    use rand::seq::SliceRandom;

    use super::*;
    use crate::bits::Id;
    use crate::matrix::{MatrixBuilder, Selector};
    use crate::random::stream;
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
                let of = |bits| evaluation.of(&Vec::from_iter(members(bits)), |_| 1);
                let all: Vec<Detection> = suites.map(of).collect();
                let found = mean(all.iter().map(|detection| detection.kept)).unwrap();
                assert!((found - all[0].kept_by_chance).abs() < 1e-12, "seed {seed}, size {size}");
            }
        }
    }

    #[test]
    fn a_stryker_kill_counts_for_a_collected_test_unless_it_may_be_a_namesakes() {
        let titled = |is_file_sure, tests: &[(&str, &str)]| {
            let mut builder = MatrixBuilder::new();
            for &(file, title) in tests {
                let name = if is_file_sure { format!("{file}::{title}") } else { title.into() };
                let test = builder.hit(&name, title).test_id(&name);
                let (file, title) = (file.into(), title.into());
                builder.details.test_mut(test).selector =
                    Some(Selector::Titled { file, title, is_file_sure });
            }
            builder.build().unwrap()
        };
        let subject = titled(true, &[("a", "x"), ("b", "x"), ("b", "y")]);
        let evaluation =
            Evaluation::new(&subject, "r".into(), &titled(false, &[("b", "x"), ("b", "y")]))
                .unwrap();
        let kept = Vec::from_iter(ids(3).map(|test| evaluation.of(&[test], |_| 1).kept));
        assert_eq!((kept, evaluation.warnings[0].code), (vec![0.0, 0.0, 1.0], "unknown-tests"));
    }

    #[test]
    fn apfd_and_apfdc_follow_their_formulas_and_a_missed_fault_counts_nothing() {
        for seed in 0..200 {
            let matrix = Case::hard(8, 12, 0.3, 1, seed).matrix;
            let evaluation = Evaluation::new(&matrix, String::new(), &matrix).unwrap();
            let mut order: Vec<TestId> = ids(8).collect();
            order.shuffle(&mut stream(seed, 0));
            order.truncate(1 + seed as usize % 8);
            let cost_of = |test: TestId| 1 + (test.index() as u64 * 7 + seed) % 5;
            let costs: Vec<f64> = order.iter().map(|&test| cost_of(test) as f64).collect();
            let first = |fault| order.iter().position(|&t| matrix.rows.get(t).contains(fault));
            let firsts: Vec<usize> = ids(matrix.requirements.len()).filter_map(first).collect();

            let (n, m) = (order.len() as f64, evaluation.requirements() as f64);
            let p = firsts.len() as f64 / m;
            let positions: f64 = firsts.iter().map(|&at| at as f64 + 1.0).sum();
            let rest = |&at: &usize| costs[at..].iter().sum::<f64>() - costs[at] / 2.0;
            let apfdc = firsts.iter().map(rest).sum::<f64>() / (costs.iter().sum::<f64>() * m);
            let found = evaluation.of(&order, cost_of);
            assert!((found.apfd - (p - positions / (n * m) + p / (2.0 * n))).abs() < 1e-12);
            assert!((found.apfdc - apfdc).abs() < 1e-12 && (found.lost + p - 1.0).abs() < 1e-12);
        }
    }
}
