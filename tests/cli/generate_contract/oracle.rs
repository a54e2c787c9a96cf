//! Random preconditions, checked by a mutator, an evaluator and a search of this file's own.

use std::collections::BTreeSet;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{contract, with_status};

const SIGNS: [&str; 6] = ["=", "<>", "<", "<=", ">", ">="];
const VALUES: [i64; 4] = [-1, 0, 1, 2];

type Datum = [i64; 2];

#[derive(Clone)]
enum Rule {
    Always,
    /// A parameter, a sign and a constant.
    Compare(usize, usize, i64),
    Not(Box<Rule>),
    /// True for AND.
    Both(bool, Box<Rule>, Box<Rule>),
}

impl Rule {
    fn random(depth: u32, stream: &mut ChaCha8Rng) -> Self {
        if depth == 0 || stream.random_bool(0.3) {
            let [parameter, sign] = [2, 6].map(|end| stream.random_range(0..end));
            return Self::Compare(parameter, sign, stream.random_range(-1..3));
        }
        let [left, right] = [(); 2].map(|()| Self::random(depth - 1, stream).into());
        let both = Self::Both(stream.random(), left, right);
        if stream.random_bool(0.2) { Self::Not(both.into()) } else { both }
    }

    fn text(&self) -> String {
        match self {
            Self::Always => unreachable!(),
            Self::Compare(parameter, sign, bound) => {
                format!("[p{parameter}] {} {bound}", SIGNS[*sign])
            }
            Self::Not(inner) => format!("NOT {}", inner.text()),
            Self::Both(is_and, left, right) => {
                format!("({} {} {})", left.text(), if *is_and { "AND" } else { "OR" }, right.text())
            }
        }
    }

    fn holds(&self, datum: Datum) -> bool {
        match self {
            Self::Always => true,
            Self::Compare(parameter, sign, bound) => {
                let (a, b) = (datum[*parameter], *bound);
                [a == b, a != b, a < b, a <= b, a > b, a >= b][*sign]
            }
            Self::Not(inner) => !inner.holds(datum),
            Self::Both(true, left, right) => left.holds(datum) && right.holds(datum),
            Self::Both(false, left, right) => left.holds(datum) || right.holds(datum),
        }
    }

    fn mutants(&self) -> Vec<Self> {
        let mut all = vec![Self::Not(self.clone().into())];
        match self.clone() {
            Self::Always => unreachable!(),
            Self::Compare(parameter, sign, bound) => {
                all.extend((1..6).map(|step| Self::Compare(parameter, (sign + step) % 6, bound)));
                all.extend([-1, 1].map(|step| Self::Compare(parameter, sign, bound + step)));
            }
            Self::Not(inner) => {
                all = inner.mutants().into_iter().map(|mutant| Self::Not(mutant.into())).collect()
            }
            Self::Both(is_and, left, right) => {
                all.extend([
                    Self::Both(!is_and, left.clone(), right.clone()),
                    *left.clone(),
                    *right.clone(),
                ]);
                all.extend(
                    left.mutants()
                        .into_iter()
                        .map(|mutant| Self::Both(is_and, mutant.into(), right.clone())),
                );
                all.extend(
                    right
                        .mutants()
                        .into_iter()
                        .map(|mutant| Self::Both(is_and, left.clone(), mutant.into())),
                );
            }
        }
        all
    }
}

/// For each mutant, a bit for each datum that kills it.
fn killers(rules: &[Rule; 2], data: &[Datum]) -> Vec<u32> {
    let accepted = |first: &Rule, second: &Rule| -> u32 {
        let bit = |(bit, &datum)| u32::from(first.holds(datum) && second.holds(datum)) << bit;
        data.iter().enumerate().map(bit).sum()
    };
    let of = |at: usize| {
        let mutants = rules[at].mutants().into_iter().chain([Rule::Always]);
        mutants
            .map(move |mutant| accepted(&mutant, &rules[1 - at]) ^ accepted(&rules[0], &rules[1]))
    };
    of(0).chain(of(1)).collect()
}

#[test]
fn the_kept_data_are_the_fewest_that_kill_all_that_can_be_killed() {
    let data: Vec<Datum> = VALUES.iter().flat_map(|&a| VALUES.map(|b| [a, b])).collect();
    let mut checked = 0;
    for seed in 0..60 {
        let mut stream = ChaCha8Rng::seed_from_u64(seed);
        let rules = [Rule::random(2, &mut stream), Rule::random(1, &mut stream)];
        let text = format!("{};\n{};", rules[0].text(), rules[1].text());
        let model = format!("p0: -1, 0, 1, 2\np1: <p0>\n{text}");
        let is_valid = |datum: Datum| rules.iter().all(|rule| rule.holds(datum));
        let valid: u32 = (0..16).filter(|&bit| is_valid(data[bit])).map(|bit| 1 << bit).sum();
        let (flag, allowed) = if seed % 3 == 0 { ("--valid-only", valid) } else { ("-q", 0xffff) };
        let run = contract(&model, &["--to=json", flag]);
        if valid == 0 {
            run.refuses(&["contradict"]);
            continue;
        }
        let (result, killers) = (run.json(), killers(&rules, &data));
        let mut kept = 0u32;
        for (position, row) in result["rows"].as_array().unwrap().iter().enumerate() {
            let datum = ["p0", "p1"].map(|name| row[name].as_str().unwrap().parse().unwrap());
            assert_eq!(result["accepted"][position], is_valid(datum), "{model}");
            kept |= 1 << data.iter().position(|&listed| listed == datum).unwrap();
        }
        let killable: BTreeSet<u32> = killers
            .iter()
            .map(|killing| killing & allowed)
            .filter(|&killing| killing > 0)
            .collect();
        let suffices = |suite: &u32| killable.iter().all(|killing| killing & suite > 0);
        let fewest = (0..1 << 16).filter(suffices).map(u32::count_ones).min();
        assert!(suffices(&kept) && kept & !allowed == 0, "{model}");
        assert_eq!(
            (Some(kept.count_ones()), result["optimal"].as_bool()),
            (fewest, Some(true)),
            "{model}"
        );
        let count =
            |test: &dyn Fn(u32) -> bool| killers.iter().filter(|&&killing| test(killing)).count();
        let wanted = [
            count(&|killing| killing & allowed > 0),
            count(&|killing| killing > 0 && killing & allowed == 0),
            count(&|killing| killing == 0),
        ];
        let found =
            ["killed", "live", "equivalent"].map(|status| with_status(&result, status).len());
        assert_eq!(found, wanted, "{model}");
        checked += 1;
    }
    assert!(checked >= 30, "{checked}");
}
