//! Plots as SVG documents, which stand alone on white and take a page's colours inside one.

mod axis;
mod boxes;
mod lines;

use std::error::Error;

use plotters::coord::Shift;
use plotters::prelude::*;

pub use axis::{Axis, Scale};
pub use boxes::Boxes;
pub use lines::{Line, Lines};

use crate::message::printable;

/// Distinct with any colour vision, on white and on a dark page.
const COLOURS: [RGBColor; 6] = [
    RGBColor(0x1f, 0x8f, 0xd6),
    RGBColor(0xdb, 0x7c, 0x26),
    RGBColor(0x00, 0x9e, 0x73),
    RGBColor(0xcc, 0x79, 0xa7),
    RGBColor(0x8a, 0x8f, 0x98),
    RGBColor(0xb8, 0xa0, 0x00),
];
const INK: RGBColor = RGBColor(0x55, 0x5d, 0x68);
const RULE: RGBColor = RGBColor(0x88, 0x90, 0x9a);
const FONT: (&str, u32) = ("sans-serif", 16);

/// Width and height in pixels.
pub type Size = (u32, u32);
type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn = Result<(), Box<dyn Error>>;

fn document(size: Size, draw: impl FnOnce(&Area<'_>) -> Drawn) -> String {
    let mut svg = String::new();
    let whole = |root: Area<'_>| -> Drawn {
        root.fill(&WHITE)?;
        draw(&root)?;
        Ok(root.present()?)
    };
    whole(SVGBackend::with_string(&mut svg, size).into_drawing_area())
        .expect("drawing into a string cannot fail");
    svg
}

fn colour(position: usize) -> RGBColor {
    COLOURS[position % COLOURS.len()]
}

/// A label that fits, with nothing that XML forbids.
fn shown(label: &str) -> String {
    const MOST_CHARS: usize = 40;
    let label = printable(label);
    match label.char_indices().nth(MOST_CHARS) {
        Some((end, _)) => format!("{}…", &label[..end]),
        None => label,
    }
}
