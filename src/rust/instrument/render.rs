//! The code of each rewrite.
//!
//! Operands are written once and stay where they are. They become a call's arguments or a `match`'s
//! scrutinee, since a block or an arm would drop their temporaries early. The original comes first
//! among a `match`'s arms, so that a mismatch of types is blamed on the mutant.

use std::ops::Range;

use super::Schema;
use super::operators::RustOperator;
use super::patches::{PatchRole, Patched, Patches, Snippet};
use super::rewrite::{BinaryExpression, RUNTIME_PATH, Rewrite, RewriteShape};

pub const CRATE: &str = "__suitecut";

pub fn render(schema: &Schema, first: u32) -> Patched {
    let runtime = format!("{}{CRATE}::", if schema.needs_absolute_path { "::" } else { "" });
    let mut renderer = Renderer { schema, first, runtime, patches: Patches::default() };
    for (at, rewrite) in schema.rewrites.iter().enumerate() {
        if schema.has_live(&rewrite.sites) {
            renderer.patches.rewrite = at;
            renderer.rewrite(rewrite);
        }
    }
    renderer.patches.apply(&schema.original)
}

pub struct Renderer<'a> {
    schema: &'a Schema,
    first: u32,
    /// Its path, with `::`.
    pub runtime: String,
    pub patches: Patches,
}

impl Renderer<'_> {
    fn rewrite(&mut self, rewrite: &Rewrite) {
        let Rewrite { range, sites, .. } = rewrite;
        let (rt, number) = (self.runtime.clone(), self.number(sites.start));
        let branch = format!("{rt}branch({number});");
        match &rewrite.shape {
            RewriteShape::Entry => self.patches.open(range.start, format!("{rt}enter({number});")),
            RewriteShape::Branch => self.patches.open(range.start, branch),
            RewriteShape::BranchBefore => self.patches.wrap(range, format!("{{{branch}"), "}"),
            RewriteShape::BranchAfter => self.patches.wrap(range, "{", format!("{branch}}}")),
            RewriteShape::BranchElse => self.patches.close(range.end, format!("else{{{branch}}}")),
            RewriteShape::Attempt => {
                self.patches.wrap(range, format!("{rt}attempt({number},"), ")")
            }
            RewriteShape::Equality => self.patches.wrap(range, format!("{rt}flip({number},"), ")"),
            RewriteShape::Condition => {
                let forcible = self.mask(sites.start + 2, sites.clone().skip(2));
                self.patches.wrap(range, format!("{rt}condition({number},{forcible},"), ")");
            }
            RewriteShape::Guard { is_inert } => {
                let forced = sites.start + 2..sites.end;
                // Without effects, not evaluating it is the same as overruling it.
                let (before, after) = match is_inert {
                    true => (format!("{rt}condition({number},3,"), ")"),
                    false => (
                        format!(
                            "(match {}{{1=>false,2=>true,_=>{rt}condition({number},3,",
                            self.choice("reach", &forced)
                        ),
                        ")})",
                    ),
                };
                self.patches.wrap(range, before, after);
            }
            RewriteShape::Body(values) => {
                let values =
                    values.iter().map(|it| format!("return {}", it.replace(RUNTIME_PATH, &rt)));
                let code = self.detour(sites, values);
                self.patches.open(range.start, code);
            }
            RewriteShape::Fields(copies) => {
                let code =
                    self.detour(sites, copies.iter().map(|it| format!("break '__fields {it}")));
                self.patches.wrap(range, Snippet::from("('__fields:{").then(code), "})");
            }
            RewriteShape::Literal(others) => {
                let before = format!("(match {}{{0=>", self.choice("infect", sites));
                let arms = self.arms(sites.start, sites.clone().zip(others.iter().cloned()));
                self.patches.wrap(range, before, arms.then("})"));
            }
            RewriteShape::Statement => {
                self.patches.wrap(
                    range,
                    format!("if let 0={}{{", self.choice("reach", sites)),
                    "};",
                );
            }
            RewriteShape::Arm => {
                self.patches.open(range.start, format!("if {rt}flip({number},true)"))
            }
            RewriteShape::Negation { operator, symbol } => {
                let choice = self.choice(if *symbol == '!' { "infect" } else { "reach" }, sites);
                let arms = self.arms(sites.start, [(sites.start, "__v".to_owned())]);
                let code =
                    Snippet::from(format!("(__v,)=>match {choice}{{0=>{symbol}__v")).then(arms);
                self.bind(range, code.then("}"), ",");
                self.patches.replace(operator, "");
            }
            RewriteShape::Ordering(binary) => self.ordering(rewrite, binary),
            RewriteShape::Augmented(binary) => self.augmented(rewrite, binary),
            RewriteShape::Arithmetic(chain) => self.arithmetic(rewrite, chain),
            RewriteShape::Logical { operators, ors, inert_from } => {
                let live = self.mask(sites.start, sites.clone());
                let before =
                    format!("({{let mut __c={rt}chain({number},{live},{ors},{inert_from},");
                self.patches.wrap(range, before, ";}__c.end()})");
                for (at, operator) in operators.iter().enumerate() {
                    let end = if at == 0 { ");" } else { ";}" };
                    self.patches
                        .replace(operator, format!("{end}if __c.needs_next(){{__c.value= "));
                }
            }
            // A lone literal is a format only since edition 2021.
            RewriteShape::Message(text) if text.contains(['{', '}']) => {
                self.patches.close(range.end, format!(",\"{{}}\",{text:?}"));
            }
            RewriteShape::Message(text) => self.patches.close(range.end, format!(",{text:?}")),
        }
    }

    pub fn number(&self, site: usize) -> usize {
        self.first as usize + site
    }

    pub fn is_live(&self, site: usize) -> bool {
        !self.schema.withdrawn[site]
    }

    fn mask(&self, first: usize, sites: impl Iterator<Item = usize>) -> u32 {
        sites.filter(|&site| self.is_live(site)).map(|site| 1 << (site - first)).sum()
    }

    /// A call that gives the position of the mutant that is on.
    fn choice(&self, function: &str, sites: &Range<usize>) -> String {
        self.choice_among(function, sites.start, sites.clone())
    }

    pub fn choice_among(
        &self,
        function: &str,
        first: usize,
        sites: impl Iterator<Item = usize>,
    ) -> String {
        format!("{}{function}({},{})", self.runtime, self.number(first), self.mask(first, sites))
    }

    /// The arms that follow the original's, in a `match` on a position.
    pub fn arms(
        &self,
        first: usize,
        mutants: impl IntoIterator<Item = (usize, String)>,
    ) -> Snippet {
        let mut live = mutants.into_iter().filter(|&(site, _)| self.is_live(site)).peekable();
        let mut code = Snippet::default();
        while let Some((site, text)) = live.next() {
            let pattern = live.peek().map_or("_".to_owned(), |_| (site - first + 1).to_string());
            code = code.then(format!(",{pattern}=>")).with(PatchRole::Mutant(site), text);
        }
        code
    }

    /// A statement from which each mutant jumps away.
    fn detour(&self, sites: &Range<usize>, jumps: impl Iterator<Item = String>) -> Snippet {
        let start = format!("match {}{{0=>{{}}", self.choice("reach", sites));
        Snippet::from(start).then(self.arms(sites.start, sites.clone().zip(jumps))).then("};")
    }

    /// Makes a tuple of the operands in `range`, and matches it with one arm.
    pub fn bind(&mut self, range: &Range<usize>, arm: Snippet, comma: &str) {
        if self.schema.original[range.clone()].contains('\n') {
            let before = Snippet::from(format!("({}bind!({{", self.runtime)).then(arm).then("}(");
            self.patches.wrap(range, before, format!("{comma})))"));
        } else {
            let after = Snippet::from(format!("{comma}){{")).then(arm).then("})");
            self.patches.wrap(range, "(match(", after);
        }
    }

    /// As the runtime spells them.
    pub fn codes(
        &self,
        original: &RustOperator,
        others: impl Iterator<Item = (bool, &'static RustOperator)>,
    ) -> String {
        let others = others.map(|(is_live, other)| if is_live { other.code } else { ' ' });
        format!("\"{}{}\"", original.code, String::from_iter(others))
    }

    fn all_codes(&self, sites: &Range<usize>, original: &RustOperator) -> String {
        self.codes(original, sites.clone().map(|site| self.is_live(site)).zip(original.mutants()))
    }

    fn ordering(&mut self, rewrite: &Rewrite, binary: &BinaryExpression) {
        let (number, codes) =
            (self.number(rewrite.sites.start), self.all_codes(&rewrite.sites, binary.operator));
        // Primitives are copied, so that the right operand may change the left.
        let end = if rewrite.is_demoted { ",).0" } else { ")" };
        let before = format!("{}compare({number},{codes},&(", self.runtime);
        self.patches.wrap(&rewrite.range, before, format!("{end})"));
        self.patches.replace(&binary.token, format!("{end},"));
        self.patches.open(binary.right_start, "&(");
    }

    fn augmented(&mut self, rewrite: &Rewrite, binary: &BinaryExpression) {
        let (rt, Rewrite { range, sites, .. }) = (&self.runtime, rewrite);
        let operation = |operator: &RustOperator| format!("*__l{}=__r", operator.symbol);
        let mutants = sites.clone().zip(binary.operator.mutants().map(operation));
        let original = format!("{{0=>{}", operation(binary.operator));
        let arms = Snippet::from(original).then(self.arms(sites.start, mutants)).then("}}");
        // An overloaded operator evaluates its left side first.
        if rewrite.is_demoted {
            let start = format!("({rt}bind!({{(__l,__r)=>match {}", self.choice("reach", sites));
            self.patches.wrap(range, Snippet::from(start).then(arms).then("(&mut("), ")))");
            self.patches.replace(&binary.token, "),");
        } else {
            let (number, codes) =
                (self.number(sites.start), self.all_codes(sites, binary.operator));
            let start = Snippet::from(format!("({rt}bind_right_first!({{(__r,__l)=>match "))
                .with(PatchRole::Probe, format!("{rt}augmented({number},{codes},&*__l,&__r)"));
            self.patches.wrap(range, start.then(arms).then("("), ")))");
            self.patches.replace(&binary.token, ")");
            self.patches.open(binary.right_start, "(");
        }
    }
}
