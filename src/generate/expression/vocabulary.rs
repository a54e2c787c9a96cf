//! The names that an expression may use.

use super::Text;

/// What an expression has to know of its model.
pub trait Vocabulary {
    fn find(&self, name: &str) -> Option<usize>;
    fn name(&self, parameter: usize) -> &str;
    /// The parameters that are not results.
    fn inputs(&self) -> Vec<usize>;
    /// A value that is no number, if the parameter has one.
    fn text_value(&self, parameter: usize) -> Option<&str>;
    fn text(&self, written: String) -> Text;
}
