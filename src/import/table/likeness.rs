//! Whether names look like those of tests or of requirements.

use super::heading::{Side, is_among, words};

/// So many names are enough to go by.
pub const MOST_NAMES: usize = 64;
const MOST_BYTES: usize = 400;

/// The side that most of the first names look like.
pub fn of_all<T: AsRef<[u8]>>(names: impl IntoIterator<Item = T>) -> Option<Side> {
    let names = names.into_iter().filter(|name| !name.as_ref().is_empty()).take(MOST_NAMES);
    let sides: Vec<_> = names.map(|name| of(name.as_ref())).collect();
    let count = |side| sides.iter().filter(|&&it| it == Some(side)).count();
    Side::BOTH
        .into_iter()
        .find(|&side| 2 * count(side) > sides.len() && 10 * count(side.other()) <= count(side))
}

pub fn of(name: &[u8]) -> Option<Side> {
    const TESTS: &str = "t tc tst";
    const REQUIREMENTS: &str =
        "m mut mutant mutation r req requirement fr nfr us f fault bug line stmt statement branch";
    let name = String::from_utf8_lossy(&name[..name.len().min(MOST_BYTES)]);
    let words = words(&name);
    let is_number = |word: &String| word.starts_with(char::is_numeric);
    // One letter says something only right before a number: `t1`, but not `t.py::a[1]`.
    let is_numbered = |prefixes| match &words[..] {
        [prefix, number] => is_among(prefix, prefixes) && is_number(number),
        [prefix, rest @ ..] => {
            prefix.len() > 1 && is_among(prefix, prefixes) && rest.iter().any(is_number)
        }
        [] => false,
    };
    let is_test_word = |word: &String| is_among(word, "test testcase should");
    match () {
        () if is_place(&name) => Some(Side::Requirement),
        () if is_numbered(TESTS) || words.iter().any(is_test_word) => Some(Side::Test),
        () => is_numbered(REQUIREMENTS).then_some(Side::Requirement),
    }
}

/// `a.py:12`, but not `a_test.rb:12`, which is how some runners name a test.
fn is_place(name: &str) -> bool {
    let is_of_tests = |file| words(file).iter().any(|word| is_among(word, "test spec feature"));
    name.split_once(':').is_some_and(|(file, line)| {
        is_source_file(file) && line.starts_with(char::is_numeric) && !is_of_tests(file)
    })
}

pub fn is_source_file(name: &str) -> bool {
    const EXTENSIONS: &str = "py java kt scala js jsx ts tsx mjs c h cc cpp hpp cs go rs rb php \
        swift sol";
    let extension = name.rsplit_once('.').map(|(_, extension)| extension);
    EXTENSIONS.split_ascii_whitespace().any(|known| Some(known) == extension)
}

/// The letters before the number of an id such as `TC-12`. They are none for a bare number.
pub fn stem(name: &str) -> Option<&str> {
    let is_part = |char: char| char.is_alphanumeric() || "-_.".contains(char);
    let at = name.find(char::is_numeric)?;
    name.chars().all(is_part).then(|| &name[..at])
}
