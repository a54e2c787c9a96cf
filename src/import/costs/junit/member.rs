//! A method of a class, or one invocation of it, in the spellings of reports and of JUnit files.
//!
//! | writer | spelling |
//! |---|---|
//! | Surefire 2 | `m`, `m{int}[1]`, `m[0: f{x}]` |
//! | Surefire 3 | `m`, `m(int)[1]`, `m[0: f(x)]` |
//! | Gradle | `m()`, `m(int)`, `m[0: f(x)]`, or a display name such as `[1] x` |

use crate::import::tools::java::before;
use crate::import::tools::pit;
use crate::matrix::Selector;

#[derive(Default)]
pub struct Member {
    pub class: String,
    /// Empty if the class as a whole is meant.
    pub method: String,
    /// Their simple names, with commas between them. `None` if the name does not tell.
    pub parameters: Option<String>,
    /// Such as `[2]` or `[0: x]`. Empty for all invocations.
    pub invocation: String,
    /// Whether the name can only be that of a Java test.
    pub is_java: bool,
}

impl Member {
    pub fn of_case(class: &str, name: &str) -> Self {
        let member = Self::called(class, name);
        Self { parameters: member.parameters.or(Some(String::new())), ..member }
    }

    pub fn of_test(name: &str, stated: Option<&Selector>) -> Option<Self> {
        if let Some(segments) = pit::junit::segments(name) {
            let Selector::Java { class, method } =
                stated.cloned().or(pit::junit::selector(name))?
            else {
                return None;
            };
            return Some(Self::in_platform_id(class, method, segments));
        }
        match stated {
            Some(Selector::Java { class, method }) => {
                let call = method.as_ref().map_or("", |method| call_in(name, class, method));
                Some(Self { is_java: true, ..Self::called(class, call) })
            }
            Some(_) => None,
            None => Self::in_name(name),
        }
    }

    /// `2` for `[2] x`, and `2.1` for `[2][1]`. What follows a number may differ between runs.
    pub fn numbers(&self) -> Option<String> {
        let groups = self.invocation.strip_prefix('[')?.split("][").map(leading_digits);
        let numbers: Vec<&str> = groups.take_while(|digits| !digits.is_empty()).collect();
        (!numbers.is_empty()).then(|| numbers.join("."))
    }

    /// `a.B#m`, `a.B::m`, `a.B.m`, `m(a.B)` and Teamscale's `a/B/m()`.
    fn in_name(name: &str) -> Option<Self> {
        let head = before(name, &['(', '[']);
        let split = |mark| head.rsplit_once(mark).map(|(class, _)| (class, mark));
        let Some((class, mark)) = ["#", "::", ".", "/"].into_iter().find_map(split) else {
            let (call, class) = name.strip_suffix(')')?.rsplit_once('(')?;
            return Some(Self { is_java: is_class(class), ..Self::called(class, call) });
        };
        let call = &name[class.len() + mark.len()..];
        let class = class.replace('/', ".");
        let bare = call.strip_suffix(&format!("({class})"));
        let is_java = mark == "#" || bare.is_some() || mark == "/" && call.contains('(');
        let is_java = is_java && is_class(&class);
        Some(Self { is_java, ..Self::called(&class, bare.unwrap_or(call)) })
    }

    fn in_platform_id(
        class: String,
        method: Option<String>,
        segments: Vec<(&str, String)>,
    ) -> Self {
        let mut member = Self::default();
        let mut numbers = String::new();
        for (kind, value) in segments {
            match (kind, value.strip_prefix('#')) {
                (_, Some(number)) => numbers.extend(["[", number, "]"]),
                ("method" | "test-template" | "test-factory" | "property", _) => {
                    member = Self::called("", &value);
                }
                ("test", _) => {
                    let call = value.strip_suffix(&format!("({class})")).unwrap_or(&value);
                    member = Self::called("", call);
                }
                _ => {}
            }
        }
        member.invocation += &numbers;
        Self { class, method: method.unwrap_or_default(), is_java: true, ..member }
    }

    fn called(class: &str, call: &str) -> Self {
        let call = with_parentheses(call);
        let (method, rest) = call.split_at(before(&call, &['(', '[']).len());
        let (parameters, invocation) =
            match rest.strip_prefix('(').and_then(|it| it.split_once(')')) {
                Some((types, rest)) => (Some(simple_names(types)), rest),
                None => (None, rest),
            };
        let (class, method, invocation) = (class.into(), method.into(), invocation.into());
        Self { class, method, parameters, invocation, is_java: false }
    }
}

/// Surefire 2 writes braces for the parentheses in a name.
pub fn with_parentheses(name: &str) -> String {
    name.replace('{', "(").replace('}', ")")
}

pub fn leading_digits(text: &str) -> &str {
    &text[..text.find(|char: char| !char.is_ascii_digit()).unwrap_or(text.len())]
}

pub fn is_identifier(word: &str) -> bool {
    word.starts_with(|char: char| !char.is_ascii_digit())
        && word.chars().all(|char| char.is_alphanumeric() || "_$".contains(char))
}

pub fn is_class(name: &str) -> bool {
    name.split('.').all(is_identifier)
}

/// The method and what follows it, in a name that also has the class.
fn call_in<'a>(name: &'a str, class: &str, method: &'a str) -> &'a str {
    // The readers of Major and GZoltar add this to a repeated name.
    let name = name.rsplit_once(" (test ").map_or(name, |(name, _)| name);
    let name = name.strip_suffix(&format!("({class})")).unwrap_or(name);
    let rest = name.strip_prefix(class).unwrap_or(name);
    let rest = rest.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).unwrap_or(rest);
    let head = before(rest, &['(', '[']);
    head.strip_suffix(method).map_or(method, |start| &rest[start.len()..])
}

/// An array is `[La.B;` or `[I` in PIT's names, and `B[]` or `int[]` in a case's.
fn simple_names(types: &str) -> String {
    let simple = |name: &str| {
        let element = name.trim().trim_start_matches('[');
        let depth = name.trim().len() - element.len();
        let element = match element {
            _ if depth == 0 => element,
            "B" => "byte",
            "C" => "char",
            "D" => "double",
            "F" => "float",
            "I" => "int",
            "J" => "long",
            "S" => "short",
            "Z" => "boolean",
            class => class.strip_prefix('L').unwrap_or(class).trim_end_matches(';'),
        };
        element.rsplit(['.', '$']).next().unwrap_or(element).to_owned() + &"[]".repeat(depth)
    };
    types.split(',').map(simple).collect::<Vec<_>>().join(",")
}
