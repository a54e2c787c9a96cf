//! Reads JavaScript and TypeScript.

mod imports;
pub mod lines;
pub mod loading;
pub mod outline;
pub mod settings;
pub mod sources;
pub mod test_api;
mod title;
pub mod watch;

use std::thread;

use oxc_allocator::Allocator;
use oxc_ast::AstKind;
use oxc_ast::ast::Program;
use oxc_ast_visit::Visit;
use oxc_parser::{ParseOptions, Parser};
use oxc_span::SourceType;

pub use self::title::{TitlePattern, is_literal, test_name, title_key, trim};

/// The parser and every pass over a tree recurse once for each level. So many fit any thread's stack.
const MOST_LEVELS: usize = 400;
/// More than the parser takes for one level.
const STACK_BYTES_PER_LEVEL: usize = 4 << 10;

/// `None` if the path's extension is not that of a script, or the text has an error or is nested too
/// deeply. The tree has no nodes for parentheses.
pub fn parse<'a>(allocator: &'a Allocator, path: &str, text: &'a str) -> Option<Program<'a>> {
    let kind = SourceType::from_path(path).ok()?;
    let kind = if kind.is_javascript() { kind.with_jsx(true) } else { kind };
    // An extension does not tell a module from CommonJS.
    let kind = [kind.with_module(true), kind.with_script(true)]
        .into_iter()
        .find(|&kind| depth(text, kind).is_some_and(|depth| depth <= MOST_LEVELS))?;
    tree(allocator, text, kind, false)
}

fn tree<'a>(
    allocator: &'a Allocator,
    text: &'a str,
    kind: SourceType,
    preserve_parens: bool,
) -> Option<Program<'a>> {
    let options =
        ParseOptions { allow_return_outside_function: true, preserve_parens, ..Default::default() };
    let parsed = Parser::new(allocator, text, kind).with_options(options).parse();
    (!parsed.panicked && parsed.errors.is_empty()).then_some(parsed.program)
}

/// Parses on a stack that has room for a level at each token. A tree cannot leave its thread.
fn depth(text: &str, kind: SourceType) -> Option<usize> {
    let tokens =
        text.split_whitespace().count() + text.bytes().filter(u8::is_ascii_punctuation).count();
    let measure = || {
        let (allocator, mut depth) = (Allocator::default(), Depth::default());
        depth.visit_program(&tree(&allocator, text, kind, true)?);
        Some(depth.most)
    };
    let stack_bytes = (MOST_LEVELS + tokens).checked_mul(STACK_BYTES_PER_LEVEL)?;
    thread::scope(|scope| {
        let thread = thread::Builder::new().stack_size(stack_bytes).spawn_scoped(scope, measure);
        thread.ok()?.join().ok()?
    })
}

#[derive(Default)]
struct Depth {
    now: usize,
    most: usize,
}

impl<'a> Visit<'a> for Depth {
    fn enter_node(&mut self, _: AstKind<'a>) {
        self.now += 1;
        self.most = self.most.max(self.now);
    }

    fn leave_node(&mut self, _: AstKind<'a>) {
        self.now -= 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parses(path: &str, text: &str) -> bool {
        parse(&Allocator::default(), path, text).is_some()
    }

    #[test]
    fn each_dialect_parses_under_its_extension() {
        assert!(parses("a.js", "import a from 'a'; await a(<b />);"));
        assert!(parses("a.js", "var await = 1; if (await) return;"));
        assert!(parses("a.ts", "const a = <T>(b: T) => <number>b;"));
        assert!(parses("a.tsx", "const a: B = <c />;"));
        assert!(!parses("a.js", "let a: B;") && !parses("a.json", "1"));
    }

    #[test]
    fn deep_nesting_is_refused_and_overflows_no_stack() {
        let nests = [("(", ")"), ("[", "]"), ("!", ""), ("new ", ""), ("a=>", ""), ("`${", "}`")];
        for (open, close) in nests.into_iter().chain([("", "+a"), ("({a:", "})"), ("(", "")]) {
            let nest = |levels| format!("{}a{}", open.repeat(levels), close.repeat(levels));
            assert_eq!(parses("a.js", &nest(50)), (open, close) != ("(", ""), "{open}");
            parses("a.js", &nest(MOST_LEVELS - 5));
            assert!(!parses("a.js", &nest(20_000)), "{open}");
        }
    }
}
