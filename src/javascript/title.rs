//! The full titles of tests.

use oxc_ast::AstKind;
use oxc_ast::ast::{BinaryOperator, CallExpression, Expression};

use super::test_api::{Declared, MODES, SKIPS, TABLES, maker_of, root_of};
use crate::message::printable;

/// In a title as the code has it, this stands for what is computed.
const COMPUTED: &str = "\0";

/// The fixed parts of a title as the code has it, each squeezed. Any text may come between them.
pub struct TitlePattern(Vec<String>);

/// As JavaScript does it.
pub fn trim(text: &str) -> &str {
    text.trim_matches(|c: char| c == '\u{feff}' || c.is_whitespace() && c != '\u{85}')
}

/// Equal for the spellings of one title. Stryker trims it, and its parts are joined by ` ` up to
/// Vitest 4 and by ` > ` after.
pub fn title_key(title: &str) -> String {
    let words: Vec<&str> = trim(title).split(' ').filter(|&word| word != ">").collect();
    trim(&words.join(" ")).to_owned()
}

/// In a collected matrix. A table keeps no white space at the end of a name, and a list no line break.
pub fn test_name(file: &str, title: &str) -> String {
    format!("{file}::{}", printable(trim(title)).trim())
}

/// Without what the runners put between the parts of a title.
pub fn squeezed(title: &str) -> String {
    title.replace(|it: char| it.is_whitespace() || it == '>' || it == '\u{feff}', "")
}

/// Whether nothing of a title as the code has it is computed.
pub fn is_literal(title: &str) -> bool {
    !title.contains(COMPUTED)
}

/// Of the tests that this call declares, as the code has it. The ancestors go outwards.
pub fn full_title<'a>(
    call: &'a CallExpression<'a>,
    ancestors: impl Iterator<Item = AstKind<'a>>,
) -> Option<String> {
    let (mut parts, mut ancestors) = (vec![title_in(call)?], ancestors.peekable());
    while ancestors.any(AstKind::is_function_like) {
        let caller = ancestors.peek().and_then(|it| it.as_call_expression());
        let declared = caller.and_then(|it| Declared::in_any_runner_by(root_of(&it.callee)?));
        match caller.filter(|_| declared == Some(Declared::Suite)).and_then(title_in) {
            Some(title) => parts.push(title),
            None if caller.is_some_and(|it| it.callee_name() == Some("forEach")) => {}
            // The function may be called in any suite.
            None => parts.push(COMPUTED.into()),
        }
    }
    parts.reverse();
    Some(parts.join(" "))
}

/// `None` for a call such as `it.each(table)` or `it.extend(fixtures)`, which declares nothing.
fn title_in<'a>(call: &'a CallExpression<'a>) -> Option<String> {
    let title = call.arguments.first()?.as_expression().map_or(COMPUTED.into(), text_of);
    let maker = maker_of(&call.callee);
    let member = maker.unwrap_or(&call.callee).as_member_expression();
    match (member.and_then(|it| it.static_property_name()), maker) {
        (Some("skipIf" | "runIf"), _) => maker.map(|_| title),
        (Some(name), None) => (SKIPS.contains(&name) || MODES.contains(&name)).then_some(title),
        (None, None) => Some(title),
        (Some(name), Some(_)) if TABLES.contains(&name) => Some(match title.find(['%', '$']) {
            Some(placeholder) => format!("{}{COMPUTED}", &title[..placeholder]),
            None => title,
        }),
        // A library's own kind of test may add to the title.
        (_, Some(_)) => Some(title + COMPUTED),
    }
}

fn text_of(expression: &Expression<'_>) -> String {
    match expression {
        Expression::StringLiteral(it) => it.value.to_string(),
        Expression::TemplateLiteral(it) => {
            let parts =
                it.quasis.iter().map(|it| it.value.cooked.map_or(COMPUTED, |it| it.as_str()));
            Vec::from_iter(parts).join(COMPUTED)
        }
        Expression::BinaryExpression(it) if it.operator == BinaryOperator::Addition => {
            text_of(&it.left) + &text_of(&it.right)
        }
        _ => COMPUTED.to_owned(),
    }
}

impl TitlePattern {
    /// A name spells a control character in its own way, so any of those counts as computed.
    pub fn new(title: &str) -> Self {
        Self(title.split(char::is_control).map(squeezed).collect())
    }

    /// How every squeezed title starts that it matches.
    pub fn start(&self) -> &str {
        &self.0[0]
    }

    pub fn matches(&self, title: &str) -> bool {
        let [start, middle @ .., end] = &self.0[..] else { return self.start() == squeezed(title) };
        let title = squeezed(title);
        let inner = title.strip_prefix(start).and_then(|it| it.strip_suffix(end));
        let rest = inner.and_then(|inner| {
            middle.iter().try_fold(inner, |rest, part| Some(rest.split_once(part)?.1))
        });
        rest.is_some()
    }
}
