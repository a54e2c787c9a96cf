//! A digest of a unit's own code, which comments, white space and the style of quotes, commas,
//! semicolons and parentheses do not change.
//!
//! It has the shape of the tree and the values of literals, and the rest of the text without those signs.
//! So no operator or keyword can be overlooked.

use oxc_ast::AstKind;
use oxc_ast::ast::Program;
use oxc_span::Span;

use crate::javascript::watch::digest_of;

/// Comments that start with these tell the runner or the compiler how to treat the file.
const PRAGMAS: [&str; 4] = ["@jest-", "@vitest-", "@jsx", "@module-tag"];

#[derive(Default)]
pub struct SyntaxShape(Vec<u8>);

impl SyntaxShape {
    pub fn add(&mut self, value: impl std::fmt::Debug) {
        self.0.extend(format!("{value:?}").bytes());
    }

    pub fn enter(&mut self, node: AstKind<'_>) {
        self.0.push(node.ty() as u8);
        match node {
            AstKind::StringLiteral(it) => self.add(it.value.as_str()),
            AstKind::TemplateElement(it) => self.add(it.value.raw.as_str()),
            AstKind::RegExpLiteral(it) => self.add(it.regex.pattern.text.as_str()),
            AstKind::JSXText(it) => self.add(it.value.as_str()),
            AstKind::ForStatement(it) => self.add((it.init.is_some(), it.test.is_some())),
            _ => {}
        }
    }

    pub fn leave(&mut self) {
        self.0.push(u8::MAX);
    }

    /// With the text of the span, less that of the units within it.
    pub fn digest(&self, program: &Program<'_>, span: Option<Span>, inner: &[Span]) -> String {
        let mut bytes = self.0.clone();
        if let Some(span) = span {
            let first = program.comments.partition_point(|it| it.span.start < span.start);
            let comments = program.comments[first..].iter().map(|it| it.span);
            let mut holes = Vec::from_iter(comments.take_while(|it| it.start < span.end));
            holes.extend(inner.iter().chain([&Span::empty(span.end)]));
            holes.sort_unstable_by_key(|hole| hole.start);
            let mut from = span.start;
            for hole in holes {
                let text = Span::new(from, hole.start.max(from)).source_text(program.source_text);
                bytes.extend(
                    text.bytes()
                        .filter(|it| !it.is_ascii_whitespace() && !b"'\";,()\\".contains(it)),
                );
                from = from.max(hole.end);
            }
        }
        digest_of(bytes)
    }
}

/// What code can see of a function without a call: its `length`, its `name` and its kind.
pub fn signature(function: AstKind<'_>) -> String {
    let (parameters, name, is_async, is_generator) = match function {
        AstKind::Function(it) => (&it.params, it.name(), it.r#async, it.generator),
        AstKind::ArrowFunctionExpression(it) => (&it.params, None, it.r#async, false),
        _ => return String::new(),
    };
    let length = parameters.items.iter().take_while(|it| !it.pattern.kind.is_assignment_pattern());
    format!("{:?}", (length.count(), name, is_async, is_generator))
}

/// What applies to the whole module.
pub fn of_pragmas<'a>(program: &Program<'a>) -> Vec<&'a str> {
    let comments =
        program.comments.iter().map(|it| it.content_span().source_text(program.source_text));
    let pragmas = comments.filter(|text| PRAGMAS.iter().any(|start| text.contains(start)));
    program.directives.iter().map(|it| it.expression.value.as_str()).chain(pragmas).collect()
}
