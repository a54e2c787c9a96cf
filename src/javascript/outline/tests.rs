use super::*;

fn outlines(text: &str) -> Vec<Outline> {
    of("a.tsx", text).unwrap().units.into_iter().map(|unit| unit.outline).collect()
}

/// The names of the units that the second text lacks.
fn changed(old: &str, new: &str) -> String {
    let new = outlines(new);
    let is_there = |it: &Outline| {
        new.iter().any(|other| (&other.name, &other.fingerprint) == (&it.name, &it.fingerprint))
    };
    Vec::from_iter(outlines(old).into_iter().filter(|it| !is_there(it)).map(|it| it.name)).join(" ")
}

#[test]
fn style_and_types_of_their_own_change_nothing() {
    let old = "import type { A } from 'a'; type B = 1; function f(a) { return g('x', [a]); }";
    assert_eq!(
        changed(
            old,
            "interface B {}\n/** f */ function f(a,) {\n  return (g(\"x\", [a,])) // g\n}"
        ),
        ""
    );
}

#[test]
fn every_edit_that_can_matter_changes_its_function_alone() {
    for (old, new) in [
        ("return a", "return\na"),
        ("g('a b')", "g('ab')"),
        ("g(`a,`)", "g(`a`)"),
        ("g(/a;/)", "g(/a/)"),
        ("g(<p>a b</p>)", "g(<p>ab</p>)"),
        ("(a + b) * c", "a + b * c"),
        ("g(a)(b)", "g(a(b))"),
        ("g([a,,])", "g([a,])"),
        ("for (a;;);", "for (;a;);"),
        ("a?.b", "a.b"),
        ("a - -b", "a-- - b"),
        ("let a", "var a"),
        ("g(new A().b)", "g(new A.b)"),
    ] {
        let module = |code| format!("const x = 1; function f() {{ {code} }} function g() {{}}");
        assert_eq!(changed(&module(old), &module(new)), "f", "{old}");
    }
    assert_eq!(changed("p.then(() => 1, () => 2)", "p.then(() => 2, () => 1)"), "<then> <then>#2");
    assert_eq!(changed("const f = () => 1", "const f = async () => 1"), "<module> f");
}

#[test]
fn what_shows_of_a_function_without_a_call_is_part_of_the_code_that_makes_it() {
    for module in ["export function f(P) {}", "const f = (P) => 1", "class A { f(P) {} }"] {
        let outer = |parameters| {
            let unit = outlines(&module.replace('P', parameters)).remove(1);
            if unit.kind == Kind::Function { unit.header } else { unit.fingerprint }
        };
        assert_eq!(outer("a, b"), outer("c: C, { d }, e = 1"), "{module}");
        for other in ["a", "a, b = 1", "a, ...b", "a, b, c"] {
            assert_ne!(outer("a, b"), outer(other), "{module}: {other}");
        }
    }
}

#[test]
fn a_module_lists_what_is_loaded_with_it_in_order() {
    let text =
        "import { b } from 'b'; import { A } from 'a'; import type { T } from 't'; import 'b';
        const z: A = require('z'), y = b && require('y'), later = () => require('x');";
    assert_eq!(outlines(text)[0].loads, "b ?a z ?y");
}

#[test]
fn a_title_has_those_of_its_suites_and_marks_what_is_computed() {
    let text = "const mine = test.extend({}); describe.skipIf(a)('s', () => {
        it.only('a' + 'b', check); it.each([1])('n %i', () => {}); all.forEach((n) => test(`x${n}`));
        function add() { it('c', () => {}); } });";
    let titles = Vec::from_iter(outlines(text).into_iter().flat_map(|it| it.titles));
    assert_eq!(titles, ["s ab", "s n \0", "s x\0", "s \0 c"]);
}

#[test]
fn a_test_is_no_part_of_its_suite() {
    let suite = |tests| format!("describe('a', () => {{ const x = 1; {tests} }});");
    let old = suite("it('b', () => f(1));");
    assert_eq!(changed(&old, &suite("it('c', () => {}); it('b', () => f(1));")), "");
    assert_eq!(changed(&old, &suite("it('b', () => f(2));")), "describe(a).<describe>.it(b).<it>");
}

#[test]
fn a_statement_that_may_act_on_others_is_opaque() {
    let is_opaque = |text| outlines(text)[1].is_opaque;
    for text in [
        "import './a'",
        "f()",
        "const a = f()",
        "a.b = 1",
        "class A { static a = new B() }",
        "require('a')",
    ] {
        assert!(is_opaque(text), "{text}");
    }
    for text in
        ["const a = new Set([1])", "const a = require('a')", "const a = () => f()", "exports.a = 1"]
    {
        assert!(!is_opaque(text), "{text}");
    }
}

#[test]
fn a_function_writes_the_variables_that_it_unpacks_into() {
    let text = "function f() { let z; [a, b.x, c = 1, ...d] = g(); ({ e, y: h, z } = i); }";
    assert_eq!(outlines(text)[1].body_writes, "a b c d e h");
}
