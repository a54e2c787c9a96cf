//! How long-running work learns that it has to end early.

/// Asked every millisecond or so. Once it has said yes, it must keep saying so.
#[derive(Clone, Copy)]
pub struct Stop<'a>(pub &'a (dyn Fn() -> bool + Sync));

impl Stop<'_> {
    pub const NEVER: Stop<'static> = Stop(&|| false);

    pub fn is_due(self) -> bool {
        self.0()
    }
}
