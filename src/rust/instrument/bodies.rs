//! Values that may replace a function's body, guessed from the names in its return type.

use quote::ToTokens;
use syn::{GenericArgument, Path, PathArguments, ReturnType, Type};

use super::rewrite::RUNTIME_PATH;
use super::syntax::last_name;

/// Tuples and maps multiply their parts' values.
const MOST_VALUES: usize = 32;

#[derive(Clone)]
pub struct ReturnValue {
    /// As one would write it.
    pub shown: String,
    /// With no name that could fail to resolve, since that error would hide those of types.
    pub code: String,
}

impl ReturnValue {
    /// A `$` marks a name that the runtime exports.
    fn new(text: &str) -> Self {
        Self::spelled(&text.replace('$', ""), text)
    }

    fn spelled(shown: &str, code: &str) -> Self {
        ReturnValue { shown: shown.to_owned(), code: code.replace('$', &RUNTIME_PATH.to_string()) }
    }

    /// Puts `inner` for the first `@`.
    fn around(&self, inner: &ReturnValue) -> Self {
        ReturnValue {
            shown: self.shown.replacen('@', &inner.shown, 1),
            code: self.code.replacen('@', &inner.code, 1),
        }
    }

    fn around_each(&self, inner: &[ReturnValue]) -> Vec<Self> {
        inner.iter().map(|value| self.around(value)).collect()
    }
}

pub fn values(output: &ReturnType) -> Vec<ReturnValue> {
    match output {
        ReturnType::Default => listed(&["()"]),
        ReturnType::Type(_, it) => of_type(it).into_iter().take(MOST_VALUES).collect(),
    }
}

fn listed(texts: &[&str]) -> Vec<ReturnValue> {
    texts.iter().map(|text| ReturnValue::new(text)).collect()
}

fn wrapped(text: &str, inner: &Type) -> Vec<ReturnValue> {
    ReturnValue::new(text).around_each(&of_type(inner))
}

fn of_type(it: &Type) -> Vec<ReturnValue> {
    match it {
        Type::Path(it) if it.qself.is_none() => of_path(&it.path),
        Type::Paren(it) => of_type(&it.elem),
        Type::Reference(it) => of_reference(&it.elem),
        Type::Array(it) => match it.len.to_token_stream().to_string() {
            length if length.contains(['\n', '@', '$']) => Vec::new(),
            length => wrapped(&format!("[@; {length}]"), &it.elem),
        },
        Type::Tuple(it) => tuples(&Vec::from_iter(&it.elems)),
        Type::Path(_) | Type::Macro(_) => listed(&["$Default::default()"]),
        // A function can return only one type for `impl Trait`.
        _ => Vec::new(),
    }
}

fn of_reference(target: &Type) -> Vec<ReturnValue> {
    match target {
        Type::Path(it) if it.path.is_ident("str") => listed(&["\"\"", "\"xyzzy\""]),
        Type::Slice(it) => {
            [listed(&["$Vec::leak($Vec::new())"]), wrapped("$Vec::leak($vec![@])", &it.elem)]
                .concat()
        }
        _ => wrapped("$Box::leak($Box::new(@))", target),
    }
}

fn tuples(parts: &[&Type]) -> Vec<ReturnValue> {
    let end = if parts.len() == 1 { ",)" } else { ")" };
    let mut tuples =
        vec![ReturnValue::new(&format!("({}{end}", vec!["@"; parts.len()].join(", ")))];
    for values in parts.iter().map(|part| of_type(part)) {
        tuples = tuples.iter().flat_map(|it| it.around_each(&values)).take(MOST_VALUES).collect();
    }
    tuples
}

fn of_primitive(name: &str) -> Option<Vec<ReturnValue>> {
    Some(match name {
        "bool" => listed(&["true", "false"]),
        "u8" | "u16" | "u32" | "u64" | "u128" | "usize" => listed(&["0", "1"]),
        "i8" | "i16" | "i32" | "i64" | "i128" | "isize" => listed(&["0", "1", "-1"]),
        "f32" | "f64" => listed(&["0.0", "1.0", "-1.0"]),
        _ => return None,
    })
}

fn of_path(path: &Path) -> Vec<ReturnValue> {
    let (name, arguments) = (last_name(path), type_arguments(path));
    let names: Vec<_> = path.segments.iter().map(|it| it.ident.to_string()).collect();
    let full = format!("{}{}", path.leading_colon.map_or("", |_| "::"), names.join("::"));
    let associated =
        |call: &str| ReturnValue::spelled(&format!("{name}::{call}"), &format!("{full}::{call}"));
    let collected =
        ReturnValue::spelled(&format!("{name}::from_iter([@])"), "$FromIterator::from_iter([@])");
    let empty = vec![associated("new()")];
    match (name.as_str(), arguments.as_slice()) {
        ("String", []) => vec![associated("new()"), ReturnValue::new("\"xyzzy\".into()")],
        ("Result", []) => listed(&["$Ok($Default::default())"]),
        ("Result", [value, ..]) => wrapped("$Ok(@)", value),
        ("Option", [value]) => [listed(&["$None"]), wrapped("$Some(@)", value)].concat(),
        ("Vec", [item]) => [listed(&["$vec![]"]), wrapped("$vec![@]", item)].concat(),
        ("Cow", [target]) if is_unsized(target) => {
            let code = format!("{full}::Owned($From::from(&*@))");
            let forms = [
                associated("Borrowed(@)"),
                ReturnValue::spelled("Cow::Owned(@.to_owned())", &code),
            ];
            forms.map(|it| it.around_each(&of_reference(target))).concat()
        }
        ("Cow", [target]) => associated("Owned(@)").around_each(&of_type(target)),
        ("Box" | "Rc" | "Arc", [target]) if is_unsized(target) => {
            ReturnValue::new("$From::from(&*@)").around_each(&of_reference(target))
        }
        ("Box" | "Rc" | "Arc" | "Cell" | "RefCell" | "Mutex" | "RwLock", [value]) => {
            associated("new(@)").around_each(&of_type(value))
        }
        ("BinaryHeap" | "BTreeSet" | "HashSet" | "LinkedList" | "VecDeque", [item]) => {
            [empty, collected.around_each(&of_type(item))].concat()
        }
        ("BTreeMap" | "HashMap", [_, _]) => {
            [empty, collected.around_each(&tuples(&arguments))].concat()
        }
        (name, _) if name.starts_with("NonZero") => {
            let is_unsigned = path.to_token_stream().to_string().contains("< u");
            let count = if is_unsigned || name.starts_with("NonZeroU") { 1 } else { 2 };
            associated("new(@).unwrap()").around_each(&listed(&["1", "-1"][..count]))
        }
        // It may be a container. A value of no certain type would leave these calls ambiguous, which
        // the compiler reports only in a build after the function's other errors.
        (_, [Type::Path(inner)]) => {
            let primitive = last_name(&inner.path);
            let typed = ReturnValue::spelled("@", &format!("@ as {primitive}"));
            let values = typed.around_each(&of_primitive(&primitive).unwrap_or_default());
            let from = ReturnValue::spelled(&format!("{name}::from(@)"), "$From::from(@)");
            let guesses = [collected, associated("new(@)"), from].map(|it| it.around_each(&values));
            [listed(&["$Default::default()"]), guesses.concat()].concat()
        }
        _ => of_primitive(&name).unwrap_or_else(|| listed(&["$Default::default()"])),
    }
}

fn is_unsized(it: &Type) -> bool {
    matches!(it, Type::Slice(_)) || matches!(it, Type::Path(it) if it.path.is_ident("str"))
}

fn type_arguments(path: &Path) -> Vec<&Type> {
    let Some(PathArguments::AngleBracketed(list)) = path.segments.last().map(|it| &it.arguments)
    else {
        return Vec::new();
    };
    let types = list.args.iter().filter_map(|argument| match argument {
        GenericArgument::Type(it) => Some(it),
        _ => None,
    });
    types.collect()
}
