//! The names in scope: a function's variables, and a file's macros.

use rustc_hash::FxHashSet;
use syn::visit::{self, Visit};

pub const STANDARD_CRATES: [&str; 3] = ["std", "core", "alloc"];

/// The names that a file gives to macros, and those that it imports from outside `std`.
pub fn macro_names(file: &syn::File) -> FxHashSet<String> {
    #[derive(Default)]
    struct Names(FxHashSet<String>);
    impl<'ast> Visit<'ast> for Names {
        fn visit_item_macro(&mut self, it: &'ast syn::ItemMacro) {
            self.0.extend(it.ident.as_ref().map(ToString::to_string));
        }

        fn visit_use_tree(&mut self, tree: &'ast syn::UseTree) {
            match tree {
                syn::UseTree::Path(it) if STANDARD_CRATES.iter().any(|name| it.ident == name) => {}
                syn::UseTree::Name(it) => drop(self.0.insert(it.ident.to_string())),
                syn::UseTree::Rename(it) => drop(self.0.insert(it.rename.to_string())),
                _ => visit::visit_use_tree(self, tree),
            }
        }
    }
    let mut names = Names::default();
    names.visit_file(file);
    names.0
}

/// What is known within one function.
#[derive(Default)]
pub struct FunctionScope {
    pub function: usize,
    /// Every name that a pattern binds.
    pub variables: FxHashSet<String>,
    /// Those that are declared without a value.
    pub unset_variables: FxHashSet<String>,
    /// The blocks whose value is `()`, so that their last statement need not diverge.
    pub unit_blocks: FxHashSet<usize>,
    /// The struct literals after which their statement does nothing but move them.
    pub final_literals: FxHashSet<usize>,
    pub is_contract: bool,
    /// Within the message of an error.
    pub is_message: bool,
    /// How many operators enclose the code at hand.
    pub depth: usize,
}

impl<'ast> Visit<'ast> for FunctionScope {
    fn visit_pat_ident(&mut self, pattern: &'ast syn::PatIdent) {
        let name = pattern.ident.to_string();
        if !name.starts_with(char::is_uppercase) {
            self.variables.insert(name);
        }
        visit::visit_pat_ident(self, pattern);
    }

    fn visit_local(&mut self, local: &'ast syn::Local) {
        if local.init.is_none() {
            let mut declared = FunctionScope::default();
            declared.visit_pat(&local.pat);
            self.unset_variables.extend(declared.variables);
        }
        visit::visit_local(self, local);
    }
}
