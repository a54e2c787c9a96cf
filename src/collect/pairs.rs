//! Second-order mutants: two changes within one function.

use std::collections::{BTreeMap, BinaryHeap};

use super::identity::{Identities, hashed};
use super::records::Records;
use super::subject::{ProbeRole, Site, Subject};
use crate::bits::{Mask, SiteId, TestId};
use crate::import::collected::PAIR;

#[derive(Clone, Copy, Debug, Default)]
pub struct PairSampling {
    pub most: usize,
    pub seed: u64,
}

impl PairSampling {
    /// Each pair's lot depends only on the seed and on its own function, so an edit elsewhere leaves
    /// it in the draw.
    pub fn add(self, subject: &mut Subject, records: &mut Records) {
        if self.most == 0 {
            return;
        }
        let positions = subject.positions();
        for parts @ [first, _] in self.draw(subject, records) {
            let change = parts.map(|part| {
                let Site { kind, change, .. } = &subject.sites[part];
                match positions[part] {
                    0 => format!("{kind} {change}"),
                    earlier => format!("{kind} {change} ({})", earlier + 1),
                }
            });
            let Site { unit, line, column, .. } = subject.sites[first];
            let (kind, change, parts) = (PAIR.into(), change.join(" & "), Some(parts));
            subject.sites.push(Site {
                unit,
                line,
                column,
                kind,
                change,
                role: ProbeRole::Mutant,
                parts,
            });
        }
        for mask in [&mut records.at_import, &mut records.at_late_import, &mut records.sure] {
            *mask = Mask::of(subject.sites.len(), mask.iter());
        }
    }

    fn draw(self, subject: &Subject, records: &Records) -> Vec<[SiteId; 2]> {
        let (identities, infecting) =
            (Identities::of(subject), records.infecting(subject.sites.len()));
        let mut by_unit = BTreeMap::<usize, Vec<(SiteId, u64)>>::new();
        for site in
            subject.mutants().filter(|&it| !records.runs_in_import(it) && !infecting[it].is_empty())
        {
            by_unit
                .entry(subject.sites[site].unit)
                .or_default()
                .push((site, identities.hash(site)));
        }
        let place = |site: SiteId| {
            (subject.sites[site].line, subject.sites[site].column, &subject.sites[site].kind)
        };
        // Two changes can only meet in a test that runs both.
        let can_meet = |a: SiteId, b: SiteId| {
            place(a) != place(b)
                && infecting[a].iter().any(|test: &TestId| infecting[b].binary_search(test).is_ok())
        };
        let mut drawn = BinaryHeap::new();
        for mutants in by_unit.values() {
            for (at, &(second, second_key)) in mutants.iter().enumerate() {
                for &(first, first_key) in &mutants[..at] {
                    // So that a function's share follows its size, and not the square of that.
                    let lot = u128::from(hashed((self.seed, first_key, second_key)))
                        * mutants.len() as u128;
                    let is_in = drawn.len() < self.most
                        || drawn.peek().is_some_and(|&(last, _)| lot < last);
                    if is_in && can_meet(first, second) {
                        drawn.push((lot, [first, second]));
                    }
                    if drawn.len() > self.most {
                        drawn.pop();
                    }
                }
            }
        }
        let mut pairs = Vec::from_iter(drawn.into_iter().map(|(_, parts)| parts));
        pairs.sort_unstable();
        pairs
    }
}
