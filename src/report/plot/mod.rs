//! Plots as SVG documents, which stand alone on white and take a page's colours inside one.

use std::error::Error;

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use crate::message::grouped;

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
const LEGEND_ROW: i32 = 20;
const MOST_TICKS: usize = 6;

/// Width and height in pixels.
pub type Size = (u32, u32);
type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn = Result<(), Box<dyn Error>>;

/// It runs from 0 to `end`.
pub struct Axis {
    pub title: &'static str,
    pub end: f64,
    /// Whether it counts things, and so has no ticks between whole numbers.
    pub is_whole: bool,
}

pub struct Line {
    pub label: String,
    pub points: Vec<(f64, f64)>,
}

pub struct Lines {
    pub x: Axis,
    pub y: Axis,
    /// The first is drawn on top.
    pub lines: Vec<Line>,
}

impl Lines {
    pub fn svg(&self, size: Size) -> String {
        document(size, |root| {
            let area = below_legend(root, self.lines.iter().map(|line| line.label.as_str()))?;
            let mut chart = ChartBuilder::on(&area)
                .margin_top(14)
                .margin_right(22)
                .x_label_area_size(46)
                .y_label_area_size(56)
                .build_cartesian_2d(self.x.range(), self.y.range())?;
            chart
                .configure_mesh()
                .max_light_lines(0)
                .bold_line_style(RULE.mix(0.22))
                .axis_style(RULE)
                .label_style(FONT.into_font().color(&INK))
                .x_desc(self.x.title)
                .y_desc(self.y.title)
                .x_labels(self.x.ticks())
                .y_labels(self.y.ticks())
                .x_label_formatter(&tick)
                .y_label_formatter(&tick)
                .draw()?;
            for (position, line) in self.lines.iter().enumerate().rev() {
                // The file then follows the size of the plot, not the number of points.
                let mut points = line.points.clone();
                points.dedup_by_key(|point| chart.backend_coord(point));
                let end = points.last().map(|&end| Circle::new(end, 4, colour(position).filled()));
                chart.draw_series(LineSeries::new(points, colour(position).stroke_width(2)))?;
                chart.draw_series(end)?;
            }
            Ok(())
        })
    }
}

impl Axis {
    fn range(&self) -> std::ops::Range<f64> {
        0.0..if self.end > 0.0 { self.end } else { 1.0 }
    }

    fn ticks(&self) -> usize {
        let whole_numbers = (self.range().end as usize).saturating_add(1);
        if self.is_whole { whole_numbers.min(MOST_TICKS) } else { MOST_TICKS }
    }
}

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

/// Draws the legend above the plot, where no line can cross it, and returns the area that is left.
fn below_legend<'a, 'l>(
    root: &Area<'a>,
    labels: impl ExactSizeIterator<Item = &'l str>,
) -> Result<Area<'a>, Box<dyn Error>> {
    let (legend, rest) = root.split_vertically(LEGEND_ROW * labels.len() as i32);
    let style = FONT.into_font().color(&INK).pos(Pos::new(HPos::Left, VPos::Center));
    for (position, label) in labels.enumerate() {
        let y = LEGEND_ROW * position as i32 + LEGEND_ROW / 2;
        legend.draw(&PathElement::new([(2, y), (20, y)], colour(position).stroke_width(3)))?;
        legend.draw_text(label, &style, (28, y))?;
    }
    Ok(rest)
}

fn colour(position: usize) -> RGBColor {
    COLOURS[position % COLOURS.len()]
}

/// `0.25`, `2,500`, `20k`, `1.5M`.
fn tick(&value: &f64) -> String {
    let scales = [(1e12, 1e12, "T"), (1e9, 1e9, "G"), (1e6, 1e6, "M"), (1e4, 1e3, "k")];
    let scale = scales.into_iter().find(|&(from, ..)| value >= from);
    let (_, unit, suffix) = scale.unwrap_or((0.0, 1.0, ""));
    // Ticks are round numbers, so single precision drops only the error of computing them.
    grouped((value / unit) as f32) + suffix
}
