//! Lines over two axes.

use std::error::Error;

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::{Area, Axis, FONT, INK, RULE, Size, colour, document, shown};

const LEGEND_ROW: i32 = 20;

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
        let Self { x, y, lines } = self;
        document(size, |root| {
            let area = below_legend(root, lines.iter().map(|line| line.label.as_str()))?;
            let widest = y.label(y.range.end.floor()).len().max(3) as u32;
            let mut chart = ChartBuilder::on(&area)
                .margin_top(14)
                .margin_right(22)
                .x_label_area_size(46)
                .y_label_area_size(32 + 8 * widest)
                .build_cartesian_2d(x.range.clone(), y.range.clone())?;
            chart
                .configure_mesh()
                .max_light_lines(0)
                .bold_line_style(RULE.mix(0.22))
                .axis_style(RULE)
                .label_style(FONT.into_font().color(&INK))
                .x_desc(&x.title)
                .y_desc(&y.title)
                .x_labels(x.ticks())
                .y_labels(y.ticks())
                .x_label_formatter(&|&place| x.label(place))
                .y_label_formatter(&|&place| y.label(place))
                .draw()?;
            for (position, line) in lines.iter().enumerate().rev() {
                let mut points: Vec<_> =
                    line.points.iter().map(|at| (x.place(at.0), y.place(at.1))).collect();
                // The file then follows the size of the plot, not the number of points.
                points.dedup_by_key(|point| chart.backend_coord(point));
                let end = points.last().map(|&end| Circle::new(end, 4, colour(position).filled()));
                chart.draw_series(LineSeries::new(points, colour(position).stroke_width(2)))?;
                chart.draw_series(end)?;
            }
            Ok(())
        })
    }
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
        legend.draw_text(&shown(label), &style, (28, y))?;
    }
    Ok(rest)
}
