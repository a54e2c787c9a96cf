//! Names for functions, and for the calls that declare tests.

use oxc_ast::AstKind;
use oxc_ast::ast::{Argument, Declaration, ExportDefaultDeclarationKind, Expression, Statement};

use crate::import::collected::project::Kind;
use crate::javascript::test_api::{Declared, root_of};

const MOST_TITLE_CHARACTERS: usize = 80;

pub struct TestCall {
    pub name: String,
    pub is_suite: bool,
}

pub fn test_call(statement: &Statement<'_>) -> Option<TestCall> {
    let Statement::ExpressionStatement(statement) = statement else { return None };
    declared_test(&statement.expression)
}

/// Only one that has its title and its function in place.
pub fn declared_test(expression: &Expression<'_>) -> Option<TestCall> {
    let Expression::CallExpression(call) = expression else { return None };
    let root = root_of(&call.callee)?;
    let declared = Declared::by(root).filter(|&it| it != Declared::Hook)?;
    let is_function = |it: &Argument<'_>| it.as_expression().is_some_and(Expression::is_function);
    let (title, rest) = call.arguments.split_first()?;
    let title = match title {
        Argument::StringLiteral(it) => it.value.to_string(),
        Argument::TemplateLiteral(it) => Vec::from_iter(
            it.quasis.iter().map(|part| part.value.cooked.map_or("", |it| it.as_str())),
        )
        .join("%s"),
        _ => "%s".into(),
    };
    let shown =
        String::from_iter(title.chars().filter(|it| !it.is_control()).take(MOST_TITLE_CHARACTERS));
    let call = TestCall { name: format!("{root}({shown})"), is_suite: declared == Declared::Suite };
    rest.iter().any(is_function).then_some(call)
}

/// Of a function or a class outside any other.
pub fn declared(statement: &Statement<'_>) -> Option<(Kind, String)> {
    let declaration = match statement {
        Statement::ExportNamedDeclaration(it) => it.declaration.as_ref()?,
        Statement::ExportDefaultDeclaration(it) => {
            let (kind, id) = match &it.declaration {
                ExportDefaultDeclarationKind::FunctionDeclaration(it) => (Kind::Function, &it.id),
                ExportDefaultDeclarationKind::ClassDeclaration(it) => (Kind::Class, &it.id),
                _ => return None,
            };
            return Some((kind, id.as_ref().map_or("default", |it| it.name.as_str()).into()));
        }
        other => other.as_declaration()?,
    };
    let kind = match declaration {
        Declaration::FunctionDeclaration(_) => Kind::Function,
        Declaration::ClassDeclaration(_) => Kind::Class,
        _ => return None,
    };
    Some((kind, declaration.id()?.name.to_string()))
}

/// Its own name, or else that of the variable or the property that holds it, or of the call that takes it.
pub fn of_function(function: AstKind<'_>, ancestors: &[AstKind<'_>]) -> String {
    let declared =
        function.as_function().and_then(|it| it.id.as_ref()).map(|it| it.name.to_string());
    let given = || match *ancestors.last()? {
        AstKind::VariableDeclarator(it) => Some(it.id.get_identifier_name()?.to_string()),
        AstKind::ObjectProperty(it) => Some(it.key.name()?.into_owned()),
        AstKind::MethodDefinition(it) => Some(it.key.name()?.into_owned()),
        AstKind::PropertyDefinition(it) => Some(it.key.name()?.into_owned()),
        AstKind::AssignmentExpression(it) => Some(it.left.get_identifier_name()?.to_owned()),
        AstKind::CallExpression(it) => Some(format!("<{}>", it.callee_name()?)),
        AstKind::ExportDefaultDeclaration(_) => Some("default".into()),
        _ => None,
    };
    declared.or_else(given).map_or("<anonymous>".into(), |name| name.replace(char::is_control, ""))
}
