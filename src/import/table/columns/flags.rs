//! Finds the columns that flags name.

use super::{ColumnRole, Columns, Naming};
use crate::error::{Error, Result};
use crate::import::table::heading::Side;
use crate::message::quoted;

impl Columns {
    /// Those with this label, failing that in another letter case.
    fn labelled(&self, label: &str) -> Vec<usize> {
        let all = 0..self.roles.len();
        let mut found: Vec<usize> = all.clone().filter(|&at| self.label(at) == label).collect();
        if found.is_empty() {
            found.extend(all.filter(|&at| self.label(at).eq_ignore_ascii_case(label)));
        }
        found
    }

    pub(super) fn skip(&mut self, mut names: &[String]) -> Result<()> {
        while let Some(name) = names.first() {
            // The flag was cut at its commas, which may have been those of a label.
            let joined = |count| (count, self.labelled(names[..count].join(",").trim()));
            let found = (1..=names.len()).map(joined).find(|(_, found)| !found.is_empty());
            let (count, found) = found.ok_or_else(|| {
                Error::new(format!("there is no column {} to skip", quoted(name.trim())))
                    .fix("--skip-columns takes whole labels of the header, separated by commas")
            })?;
            found.into_iter().for_each(|at| self.roles[at] = ColumnRole::Skipped);
            names = &names[count..];
        }
        Ok(())
    }

    pub(super) fn state(&mut self, side: Side, names: &[String]) -> Result<()> {
        let mut naming = Naming { is_stated: !names.is_empty(), ..Naming::default() };
        for name in names.iter().map(|name| name.trim()) {
            let labelled = self.labelled(name).first().copied().filter(|_| self.has_header);
            let numbered = name.parse::<usize>().ok().and_then(|number| number.checked_sub(1));
            let at =
                labelled.or(numbered).filter(|&at| at < self.used_width()).ok_or_else(|| {
                    Error::new(format!("there is no column {}", quoted(name))).fix(format!(
                        "--{}-columns takes whole labels or numbers from 1, separated by commas",
                        side.noun()
                    ))
                })?;
            naming.is_stated_by_label |= labelled.is_some();
            naming.qualifiers.extend(naming.main.replace(at));
        }
        let is_shared = |at| naming.main != Some(at) && self.roles[at] == ColumnRole::Qualifier;
        let is_free = |&&at: &&usize| self.roles[at] == ColumnRole::Cell || is_shared(at);
        let mut all = naming.qualifiers.iter().chain(&naming.main);
        let twice = naming.main.as_ref().filter(|main| naming.qualifiers.contains(main));
        if let Some(&at) = all.find(|at| !is_free(at)).or(twice) {
            let label = quoted(self.label(at));
            return Err(
                Error::new(format!("the flags name the column {label} twice")).fix("name it once")
            );
        }
        naming.qualifiers.iter().for_each(|&at| self.roles[at] = ColumnRole::Qualifier);
        if let Some(main) = naming.main {
            self.set_name(main, side);
        }
        self.namings[side as usize] = naming;
        Ok(())
    }
}
