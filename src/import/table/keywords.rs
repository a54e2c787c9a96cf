//! The labels that have one fixed meaning. `heading` knows the many that people use.

/// As the corner, it says that every row is a test and every column a requirement, whatever their
/// names are. suitecut writes it where a name could be taken for something else.
pub const LITERAL_CORNER: &str = "test (as named)";

fn is_among(label: &str, words: &[&str]) -> bool {
    words.iter().any(|word| word.eq_ignore_ascii_case(label))
}

fn starts_with(label: &str, word: &str) -> bool {
    label.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word))
}

pub fn is_test(label: &str) -> bool {
    is_among(label, &["test", LITERAL_CORNER])
}

pub fn is_requirement(label: &str) -> bool {
    is_among(label, &["requirement", "mutant"])
}

/// In the corner, this says that each row is a requirement.
pub fn heads_requirements(label: &str) -> bool {
    starts_with(label, "mutant") || starts_with(label, "requirement")
}

/// What pandas, R and people write above running numbers.
pub fn is_index(label: &str) -> bool {
    is_among(label.trim_end_matches('.'), &["", "#", "id", "idx", "index", "no", "nr", "row"])
        || starts_with(label, "unnamed:")
        || label
            .split_once([' ', '_'])
            .is_some_and(|(of, rest)| is_test(of) && is_among(rest, &["id", "no"]))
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
