//! An instance as an integer program in the LP format of CPLEX, Gurobi, HiGHS and SCIP.

use std::io::{self, Write};

use super::instance::{Instance, write_wrapped};
use crate::bits::{Id, TestId, ids};
use crate::matrix::Cost;
use crate::message::quoted;

/// Users' names appear only in comments, escaped so that they stay on their line.
pub fn write(out: &mut dyn Write, instance: &Instance<'_>) -> io::Result<()> {
    let matrix = instance.matrix;
    let tests = || ids::<TestId>(matrix.tests.len()).map(|test| (test, test.index() + 1));
    for (test, number) in tests() {
        writeln!(out, "\\ t{number} is {}", quoted(matrix.tests.get(test)))?;
    }
    writeln!(out, "Minimize")?;
    let cost = |test| matrix.costs.as_ref().map_or(Cost::ONE, |costs| costs.of(test));
    let terms = tests().map(|(test, number)| format!("+ {} t{number}", cost(test)));
    write_wrapped(out, std::iter::once("cost:".to_owned()).chain(terms))?;
    writeln!(out, "Subject To")?;
    for requirement in instance.coverable() {
        let mut words = vec![format!("r{}:", requirement.index() + 1)];
        words.extend(instance.tests_of(requirement).iter().map(|number| format!("+ t{number}")));
        words.push(">= 1".to_owned());
        write_wrapped(out, words)?;
    }
    writeln!(out, "Binary")?;
    write_wrapped(out, tests().map(|(_, number)| format!("t{number}")))?;
    writeln!(out, "End")
}
