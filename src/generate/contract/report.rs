//! The kept data and the fate of each mutant, for JSON and for a person.

use std::fmt::Write;

use serde::Serialize;

use super::ContractKills;
use super::candidates::CandidateReach;
use super::mutate::MutationKind;
use crate::bits::Id;
use crate::matrix::Cost;
use crate::message::{Warning, counted, grouped, printable};
use crate::reduce::Outcome;

const MOST_LISTED: usize = 20;

#[derive(Serialize)]
pub struct ContractReport {
    #[serde(skip)]
    pub rows: Vec<Vec<String>>,
    /// For each row, whether the precondition accepts it.
    accepted: Vec<bool>,
    size: usize,
    lower_bound: usize,
    optimal: bool,
    candidates: u64,
    candidates_from: CandidateReach,
    killed: usize,
    live: usize,
    equivalent: usize,
    score: f64,
    mutants: Vec<Fate>,
    pub warnings: Vec<Warning>,
}

#[derive(Serialize)]
struct Fate {
    line: u64,
    column: u64,
    operator: MutationKind,
    change: String,
    /// The whole constraint, as mutated.
    constraint: Option<String>,
    status: Status,
    /// The first row that kills it, from 0.
    killed_by: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Status {
    Killed,
    Live,
    Equivalent,
}

impl ContractReport {
    pub fn new(kills: &ContractKills<'_>, outcome: &Outcome, mut warnings: Vec<Warning>) -> Self {
        let ContractKills { candidates, tally, .. } = kills;
        let kept = || outcome.kept.iter().map(|test| &tally.killers[test.index()]);
        let mutants = fates(kills, outcome);
        let count = |status| mutants.iter().filter(|fate| fate.status == status).count();
        let (killed, live) = (count(Status::Killed), count(Status::Live));
        if tally.accepted == 0 {
            warnings.push(Warning::new("none-accepted", "the precondition accepts no candidate"));
        }
        warnings.extend(
            outcome.warnings().iter().filter(|warning| warning.code == "interrupted").cloned(),
        );
        Self {
            rows: kept().map(|killer| candidates.domains.spell(&killer.values)).collect(),
            accepted: kept().map(|killer| killer.is_accepted).collect(),
            size: outcome.kept.len(),
            lower_bound: outcome
                .lower_bound()
                .map_or(0, |bound| bound.divided_by(Cost::ONE) as usize),
            optimal: outcome.is_optimal(),
            candidates: candidates.count,
            candidates_from: candidates.reach,
            killed,
            live,
            equivalent: count(Status::Equivalent),
            score: killed as f64 / (killed + live) as f64,
            mutants,
            warnings,
        }
    }

    pub fn summary(&self) -> String {
        let origin = match self.candidates_from {
            CandidateReach::Data => "candidate",
            CandidateReach::AllCombinations => "combination",
            CandidateReach::Sample => "sampled combination",
        };
        let proof = match (self.optimal, self.candidates_from) {
            (true, CandidateReach::Sample) => "the proven minimum for this sample".to_owned(),
            (true, _) => "the proven minimum".to_owned(),
            (false, _) => {
                format!("not proven the fewest: at least {} are needed", self.lower_bound)
            }
        };
        let accepted = self.accepted.iter().filter(|&&is_accepted| is_accepted).count();
        let (size, candidates) = (grouped(self.size), counted(self.candidates as usize, origin));
        let mut text = format!("Kept {size} of {candidates}, {proof}.\n");
        // Rounded down, so that 100% means all.
        let percent = (self.killed * 1000 / (self.killed + self.live)) as f64 / 10.0;
        let (killed, killable) = (grouped(self.killed), counted(self.killed + self.live, "mutant"));
        let _ = write!(
            text,
            "The precondition accepts {accepted} and rejects {}. They kill {killed} of {killable}: a score of {percent}%.",
            self.size - accepted
        );
        self.list(&mut text, Status::Live, "Live");
        self.list(
            &mut text,
            Status::Equivalent,
            "Equivalent on the model's values, and not counted",
        );
        text
    }

    fn list(&self, text: &mut String, status: Status, title: &str) {
        let fates: Vec<&Fate> = self.mutants.iter().filter(|fate| fate.status == status).collect();
        if !fates.is_empty() {
            let _ = write!(text, "\n{title} ({}):", grouped(fates.len()));
        }
        for fate in fates.iter().take(MOST_LISTED) {
            let _ = write!(text, "\n  line {}: {}", fate.line, printable(&fate.change));
        }
        if fates.len() > MOST_LISTED {
            let _ = write!(
                text,
                "\n  and {} more; --to json lists all",
                grouped(fates.len() - MOST_LISTED)
            );
        }
    }
}

fn fates(kills: &ContractKills<'_>, outcome: &Outcome) -> Vec<Fate> {
    let ContractKills { matrix, model, mutants, candidates, tally } = kills;
    let mut killed_by = vec![None; mutants.all.len()];
    for (row, &test) in outcome.kept.iter().enumerate() {
        matrix
            .rows
            .get(test)
            .iter()
            .for_each(|mutant| _ = killed_by[mutant.index()].get_or_insert(row));
    }
    let fates = mutants.all.iter().zip(killed_by).zip(&tally.differs);
    let fates = fates.map(|((mutant, killed_by), &differs)| Fate {
        line: model.constraints[mutant.constraint].place.line,
        column: model.constraints[mutant.constraint].place.column,
        operator: mutant.kind,
        change: mutant.change.clone(),
        constraint: mutant.condition.as_ref().map(|condition| model.print(condition)),
        status: match killed_by {
            Some(_) => Status::Killed,
            None if candidates.reach == CandidateReach::AllCombinations && !differs => {
                Status::Equivalent
            }
            None => Status::Live,
        },
        killed_by,
    });
    fates.collect()
}
