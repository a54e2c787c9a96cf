//! Selections, and what the real runners make of them.

mod go;
mod javascript;
mod maven;
mod pytest;
mod rust;
mod traced;
