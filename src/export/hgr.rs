//! An instance as a PACE hitting-set file, which has no costs.

use std::io::{self, Write};

use super::instance::Instance;

pub fn write(out: &mut dyn Write, instance: &Instance<'_>) -> io::Result<()> {
    writeln!(out, "p hs {} {}", instance.matrix.tests.len(), instance.coverable().count())?;
    for requirement in instance.coverable() {
        let tests: Vec<String> =
            instance.tests_of(requirement).iter().map(usize::to_string).collect();
        writeln!(out, "{}", tests.join(" "))?;
    }
    Ok(())
}
