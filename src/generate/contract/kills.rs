//! Tries every candidate, and makes the matrix of which kill which mutants.

use rustc_hash::FxHashSet;

use super::candidates::{CandidateInputs, CandidateReach, CandidateSource};
use super::judge::ContractJudge;
use super::mutants::Mutants;
use crate::bits::{Id, RequirementId, Sets, TestId};
use crate::error::{Error, Result};
use crate::generate::model::ParameterModel;
use crate::matrix::{Matrix, MatrixBuilder};
use crate::stop::Stop;

const MOST_KEPT_BYTES: usize = 1 << 30;
const CANDIDATES_BETWEEN_CHECKS: u64 = 64;

pub struct ContractKills<'a> {
    /// A test for each of `killers`, and a requirement for each mutant.
    pub matrix: Matrix,
    pub(super) model: &'a ParameterModel,
    pub(super) mutants: Mutants,
    pub(super) candidates: CandidateInputs<'a>,
    pub(super) tally: KillTally,
}

#[derive(Default)]
pub(super) struct KillTally {
    /// Of candidates with the same verdicts, the first: no algorithm would pick a later one.
    pub killers: Vec<Killer>,
    pub accepted: u64,
    /// For each mutant, whether any candidate tells it apart, be it one that may not be kept.
    pub differs: Vec<bool>,
}

pub(super) struct Killer {
    pub values: Vec<u32>,
    pub is_accepted: bool,
}

impl<'a> ContractKills<'a> {
    pub fn find(
        model: &'a ParameterModel,
        origin: CandidateSource,
        valid_only: bool,
        stop: Stop<'_>,
    ) -> Result<Self> {
        let mutants = Mutants::of(model)?;
        let candidates = CandidateInputs::new(model, &mutants, origin)?;
        let (tally, rows) = try_all(model, &mutants, &candidates, valid_only, stop)?;
        let mut builder = MatrixBuilder::new();
        (0..tally.killers.len()).for_each(|datum| _ = builder.test(&datum.to_string()));
        (0..mutants.all.len()).for_each(|mutant| _ = builder.requirement(&mutant.to_string()));
        let matrix = builder.build_with_rows(rows)?;
        let fault = match candidates.reach {
            CandidateReach::AllCombinations if tally.accepted == 0 => {
                "the constraints contradict each other: no combination of the values obeys them"
            }
            _ if tally.accepted == 0 && valid_only => "the precondition accepts no candidate",
            _ if matrix.rows.total_size() == 0 => "no candidate kills a mutant",
            _ => return Ok(Self { matrix, model, mutants, candidates, tally }),
        };
        Err(Error::new(fault).in_file(&model.name))
    }
}

fn try_all(
    model: &ParameterModel,
    mutants: &Mutants,
    candidates: &CandidateInputs<'_>,
    valid_only: bool,
    stop: Stop<'_>,
) -> Result<(KillTally, Sets<TestId, RequirementId>)> {
    let mut judges = ContractJudge::for_each_constraint(model, mutants, &candidates.domains);
    let mut tally = KillTally { differs: vec![false; mutants.all.len()], ..KillTally::default() };
    let (mut rows, mut seen) = (Sets::new(mutants.all.len()), FxHashSet::default());
    let (mut deciding, mut tried) = (Vec::new(), 0);
    let bytes_each = mutants.all.len() / 8 + 4 * model.parameters.len() + 8 * judges.len() + 100;
    candidates.try_for_each(|values| {
        tried += 1;
        if tried % CANDIDATES_BETWEEN_CHECKS == 0 {
            stop.check()?;
        }
        let Some(is_accepted) = decide(&mut judges, values, &mut deciding) else { return Ok(()) };
        tally.accepted += u64::from(is_accepted);
        if seen.contains(&deciding) {
            return Ok(());
        }
        seen.insert(deciding.clone());
        let verdicts = deciding
            .iter()
            .map(|&(judge, position)| &judges[judge as usize].verdicts[position as usize]);
        let killed = verdicts.flat_map(|verdict| &verdict.disagreeing);
        let mut killed: Vec<_> =
            killed.map(|&mutant| RequirementId::new(mutant as usize)).collect();
        killed.iter().for_each(|mutant| tally.differs[mutant.index()] = true);
        if is_accepted || !valid_only {
            rows.push_unsorted(&mut killed);
            tally.killers.push(Killer { values: values.to_vec(), is_accepted });
        }
        if seen.len() * bytes_each > MOST_KEPT_BYTES {
            Err(Error::new("what the candidates kill takes more than 1 GiB")
                .fix("give fewer inputs, or lower --candidates"))
        } else {
            Ok(())
        }
    })?;
    Ok((tally, rows))
}

/// Whether the datum is accepted, with the verdicts that decide this: all, or the one against it.
/// `None` if two are against it, since a mutant then still has one of them.
fn decide(
    judges: &mut [ContractJudge<'_>],
    values: &[u32],
    deciding: &mut Vec<(u32, u32)>,
) -> Option<bool> {
    let mut against = None;
    deciding.clear();
    for (constraint, judge) in (0..).zip(judges) {
        let verdict = judge.judge(values);
        deciding.push((constraint, verdict));
        if !judge.verdicts[verdict as usize].holds
            && against.replace((constraint, verdict)).is_some()
        {
            return None;
        }
    }
    deciding.retain(|&candidate| against.is_none_or(|against| candidate == against));
    Some(against.is_none())
}
