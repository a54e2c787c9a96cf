//! jest

use super::Dialect;

pub const DIALECT: Dialect = Dialect {
    links: |_, _| Err(crate::error::Error::new("there is no selection for jest yet")),
    select: |_| Err(crate::error::Error::new("there is no selection for jest yet")),
    keeps_order: false,
};
