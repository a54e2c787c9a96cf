//! The shapes of PIT's test names.
//!
//! - JUnit 4: `a.B.m[0: x](a.B)`
//! - JUnit 5: `a.B.[engine:junit-jupiter]/[class:a.B]/[method:m()]`
//! - JUnit 6, for some inherited methods: `…/[class:a.B]/[method:c.Base#m()]`
//! - TestNG: `a.B.m`

use crate::matrix::Selector;

const ENGINE: &str = "[engine:";

/// What stands for the method where PIT means a whole TestNG class. It is a keyword of Java.
const ALL_METHODS: &str = "_";

/// Whether this has both the beginning and the end of a JUnit name.
pub fn is_whole(name: &str) -> bool {
    match name.contains(ENGINE) {
        // The platform escapes the brackets within a segment.
        true => name.ends_with(']'),
        false => described(name).is_some_and(|(start, class)| {
            // A second start means that two names have run together.
            let mut starts = start.split('|').map(|piece| member_of(class, piece).is_some());
            starts.next() == Some(true) && !starts.any(|is_start| is_start)
        }),
    }
}

/// Whether this cannot be the rest of a name, after a pipe in it.
pub fn starts_a_name(piece: &str) -> bool {
    piece.contains(ENGINE) || is_whole(piece)
}

pub fn selector(name: &str) -> Option<Selector> {
    let (class, method) = match name.split_once(ENGINE).zip(segments(name)) {
        Some(((class, _), segments)) => in_platform_id(class.trim_end_matches('.'), segments),
        None => {
            let (class, method) = in_plain_name(name);
            (class.to_owned(), method.filter(|&method| method != ALL_METHODS).map(str::to_owned))
        }
    };
    is_class(&class).then_some(Selector::Java { class, method })
}

/// If this names a class that holds tests and is none, how the names of those tests start.
pub fn start_of_members(name: &str) -> Option<String> {
    if !name.contains(ENGINE) {
        let class = name.strip_suffix(ALL_METHODS).filter(|class| class.ends_with('.'));
        return class.map(str::to_owned);
    }
    let (kind, _) = name.rsplit_once('[')?.1.split_once(':')?;
    let is_container = matches!(kind, "engine" | "suite" | "runner" | "spec")
        || kind.trim_start_matches("nested-").starts_with("class");
    is_container.then(|| format!("{name}/"))
}

/// The kind and the value of each segment, if the name has an id of the JUnit Platform.
pub fn segments(name: &str) -> Option<Vec<(&str, String)>> {
    let id = name[name.find(ENGINE)?..].trim_start_matches('[').trim_end_matches(']');
    let segments = id.split("]/[").filter_map(|segment| segment.split_once(':'));
    Some(segments.map(|(kind, value)| (kind, unescaped(value))).collect())
}

/// An engine whose segments name no method, such as Spock or Cucumber, is run by class.
fn in_platform_id(outer_class: &str, segments: Vec<(&str, String)>) -> (String, Option<String>) {
    let (mut class, mut method) = (outer_class.to_owned(), None);
    for (kind, value) in segments {
        match kind {
            "class" | "class-template" | "runner" | "spec" => class = value,
            "nested-class" | "nested-class-template" => class.extend(["$", &value]),
            "method" | "test-template" | "test-factory" | "property" => {
                method = Some(without_declaring_class(without_parameters(&value)).to_owned());
            }
            // The vintage engine wraps a JUnit 4 description.
            "test" => {
                if let Some((start, own_class)) = described(&value) {
                    class = own_class.to_owned();
                    method = Some(without_parameters(start).to_owned());
                }
            }
            _ => {}
        }
    }
    (class, method)
}

fn in_plain_name(name: &str) -> (&str, Option<&str>) {
    // `a.B.m(int)` has the same shape, and names no class in its brackets.
    let has_class = |&(start, class): &(&str, &str)| {
        member_of(class, start).is_some() || class.contains('.') && !class.starts_with("java.")
    };
    if let Some((start, class)) = described(name).filter(has_class) {
        let start = without_parameters(start);
        // Under a suite, the class in front is the suite's.
        return (class, member_of(class, start).or_else(|| start.rsplit('.').next()));
    }
    let path = without_parameters(name);
    if let Some(class) = repeated_class(path) {
        return (class, None);
    }
    let is_capital = |word: &str| word.starts_with(char::is_uppercase);
    match path.rsplit_once('.') {
        Some((class, last)) if !is_capital(last) || class.split('.').any(is_capital) => {
            (class, Some(last))
        }
        _ => (path, None),
    }
}

/// A class that runs as one test may be named twice.
fn repeated_class(path: &str) -> Option<&str> {
    let class = path.get(..path.len() / 2)?;
    (member_of(class, path) == Some(class)).then_some(class)
}

/// Splits JUnit 4's `START(CLASS)`.
fn described(name: &str) -> Option<(&str, &str)> {
    name.strip_suffix(')')?.rsplit_once('(').filter(|(_, class)| is_class(class))
}

fn member_of<'a>(class: &str, path: &'a str) -> Option<&'a str> {
    path.strip_prefix(class)?.strip_prefix('.')
}

fn is_class(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|char| char.is_alphanumeric() || "._$".contains(char))
}

fn without_parameters(method: &str) -> &str {
    &method[..method.find(['(', '[']).unwrap_or(method.len())]
}

/// A Kotlin method may have a `#` in its name, but no dot.
fn without_declaring_class(method: &str) -> &str {
    let parts = method.split_once('#').filter(|(class, _)| class.contains('.') && is_class(class));
    parts.map_or(method, |(_, name)| name)
}

fn unescaped(value: &str) -> String {
    // The percent sign comes last, so that nothing is decoded twice.
    let escapes =
        [("%5B", "["), ("%5D", "]"), ("%3A", ":"), ("%2F", "/"), ("%2B", "+"), ("%25", "%")];
    escapes.iter().fold(value.to_owned(), |text, (code, char)| text.replace(code, char))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_shape_of_name_gives_its_class_and_method() {
        let jupiter = |rest| format!("a.B.[engine:junit-jupiter]/[class:a.B]{rest}");
        let cases = [
            ("a.B.m(a.B)".to_owned(), "a.B", Some("m")),
            ("a.B.m[0: f(1.5)|x](a.B)".into(), "a.B", Some("m")),
            ("a.Suite.m(a.B$In)".into(), "a.B$In", Some("m")),
            ("a.B.adds 1.5 and 2(a.B)".into(), "a.B", Some("adds 1.5 and 2")),
            ("a.B.m".into(), "a.B", Some("m")),
            ("a.B.m(int)".into(), "a.B", Some("m")),
            ("a.B".into(), "a.B", None),
            ("a.B.a.B".into(), "a.B", None),
            ("a.B._".into(), "a.B", None),
            (jupiter(""), "a.B", None),
            (jupiter("/[method:c.Base$In#m(a.C)]"), "a.B", Some("m")),
            (jupiter("/[test-template:c.Base#m(int)]"), "a.B", Some("m")),
            (jupiter("/[method:bug#12()]"), "a.B", Some("bug#12")),
            (jupiter("/[nested-class:In]/[method:m(int%5B%5D)]"), "a.B$In", Some("m")),
            (
                jupiter("/[test-template:m(int, int)]/[test-template-invocation:#2]"),
                "a.B",
                Some("m"),
            ),
            (jupiter("/[test-factory:m()]/[dynamic-test:#1]"), "a.B", Some("m")),
            (
                "a.B.[engine:junit-vintage]/[runner:a.B]/[test:%5B0%5D]/[test:m%5B0%5D(a.B)]"
                    .into(),
                "a.B",
                Some("m"),
            ),
            ("a.B.[engine:spock]/[spec:a.B]/[feature:$spock_feature_0_1]".into(), "a.B", None),
        ];
        for (name, class, method) in cases {
            let expected = Selector::Java { class: class.into(), method: method.map(Into::into) };
            assert_eq!(selector(&name), Some(expected), "{name}");
        }
        assert_eq!(selector("Scenario: a user logs in"), None);
    }
}
