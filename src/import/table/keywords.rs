//! The labels that say what a row or a column is for.

fn is_among(label: &str, words: &[&str]) -> bool {
    words.iter().any(|word| word.eq_ignore_ascii_case(label))
}

fn starts_with(label: &str, word: &str) -> bool {
    label.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word))
}

pub fn is_test(label: &str) -> bool {
    label.eq_ignore_ascii_case("test")
}

pub fn is_requirement(label: &str) -> bool {
    is_among(label, &["requirement", "mutant"])
}

pub fn is_cost(label: &str) -> bool {
    label.eq_ignore_ascii_case("cost")
}

/// In the corner, this says that each row is a requirement.
pub fn heads_requirements(label: &str) -> bool {
    starts_with(label, "mutant") || starts_with(label, "requirement")
}

/// A heading for names, even of those that are numbers: `name`, `Test case`, `mutant_id`.
pub fn heads_names(label: &str) -> bool {
    const THINGS: [&str; 5] = ["test", "testcase", "mutant", "requirement", "name"];
    const KINDS: [&str; 6] = ["case", "name", "id", "no", "nr", "number"];
    let words = label.split([' ', '_', '-', '.', '/', '\\']).filter(|word| !word.is_empty());
    let mut words = words.map(|word| word.trim_end_matches(['s', 'S']));
    words.next().is_some_and(|word| is_among(word, &THINGS))
        && words.all(|word| is_among(word, &THINGS) || is_among(word, &KINDS))
}

/// What pandas, R and people write above running numbers.
pub fn is_index(label: &str) -> bool {
    is_among(label.trim_end_matches('.'), &["", "#", "id", "idx", "index", "no", "nr", "row"])
        || starts_with(label, "unnamed:")
        || label
            .split_once([' ', '_'])
            .is_some_and(|(of, rest)| is_test(of) && is_among(rest, &["id", "no"]))
}

/// Also with a unit, as in `time (s)` and `duration_ms`.
pub fn is_duration(label: &str) -> bool {
    const TIMES: [&str; 5] = ["duration", "time", "runtime", "elapsed", "seconds"];
    const FILLERS: [&str; 13] = [
        "s",
        "sec",
        "secs",
        "ms",
        "us",
        "ns",
        "millis",
        "milliseconds",
        "in",
        "run",
        "test",
        "exec",
        "execution",
    ];
    let words = || label.split([' ', '_', '-', '(', ')', '[', ']']).filter(|word| !word.is_empty());
    // Nearly every label fails on its first letter, and a header can have millions.
    label.starts_with(|first: char| "dtresDTRES".contains(first))
        && words().all(|word| is_among(word, &TIMES) || is_among(word, &FILLERS))
        && words().any(|word| is_among(word, &TIMES))
}

pub fn is_note(label: &str) -> bool {
    is_among(label.trim_end_matches(['s', 'S']), &["note", "comment", "remark", "description"])
}

/// A column of pairs that may tell hits from misses, whatever words it uses.
pub fn is_outcome(label: &str) -> bool {
    is_among(
        label,
        &["status", "result", "outcome", "verdict", "state", "killed", "hit", "covered"],
    )
}

/// What spreadsheets call a line of sums.
pub fn is_total(label: &str) -> bool {
    const TOTALS: [&str; 10] =
        ["total", "totals", "subtotal", "sum", "summe", "gesamt", "somme", "suma", "totale", "Σ"];
    let label = label.trim_end_matches(':');
    is_among(label, &TOTALS) || is_among(label, &["grand total"]) || starts_with(label, "total ")
}

/// What pandas calls its margins, and people a test that runs everything.
pub fn is_all(label: &str) -> bool {
    label.eq_ignore_ascii_case("all")
}
