//! What the shell scripts share that stand in for a runner's file of tests.

use std::collections::BTreeSet;

use super::{Choice, Selection, shell};
use crate::export::list::Listed;

/// The script passes its own arguments to `program`; the printed command gives it `arguments`.
pub fn selection(choice: &Choice<'_>, program: &str, body: &str, arguments: &str) -> Selection {
    let which = match choice.listed {
        Listed::Kept => "the tests that suitecut kept",
        Listed::Dropped => "all tests but those that suitecut dropped",
    };
    Selection {
        text: format!("#!/bin/sh\n# Runs {which}. Arguments go to `{program}`.\nset -eu\n{body}"),
        command: format!("sh {} {arguments}", shell::operand(&choice.path("suitecut.sh"))),
        warnings: Vec::new(),
    }
}

/// Defines `with_kept`, which runs a command with the `names` at its end, and stops the script
/// unless `listing` prints each of them. The runners themselves pass when a name matches nothing.
pub fn guard(names: &BTreeSet<&str>, listing: &str) -> String {
    let names = shell::continued(names);
    format!(
        r#"
with_kept() {{
  "$@"{names}
}}

# With each listed name there twice, only a missing name is there once.
listed=$({listing})
missing=$({{ printf '%s\n' "$listed" "$listed"; with_kept printf '%s\n'; }} |
  sed -E 's/: (test|benchmark)$//' | LC_ALL=C sort | LC_ALL=C uniq -u)
if [ -n "$missing" ]; then
  echo "error: these kept tests are missing; check the arguments, or reduce again:" >&2
  printf '%s\n' "$missing" >&2
  exit 1
fi
"#
    )
}
