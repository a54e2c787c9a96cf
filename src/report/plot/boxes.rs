//! A box for each sample, one above the other: its quartiles, and whiskers to its extremes.

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::{
    Axis, AxisScale, COLUMN_WIDTH, FONT, INK, LEAST_PLOT_WIDTH, RULE, colour, document, shown,
    widest,
};
use crate::study::statistics::Spread;

const ROW: u32 = 24;

pub struct Boxes {
    axis: Axis,
    samples: Vec<(String, Option<Spread>)>,
}

impl Boxes {
    /// A sample with no values keeps its row, so that rows match from plot to plot.
    pub fn new(title: &str, scale: AxisScale, samples: Vec<(String, Option<Spread>)>) -> Self {
        let ends =
            samples.iter().flat_map(|(_, spread)| spread).flat_map(|span| [span.min, span.max]);
        Self { axis: Axis::around(title, scale, ends), samples }
    }

    pub fn svg(&self) -> String {
        let (axis, rows) = (&self.axis, self.samples.len() as u32);
        let margin = 24 + widest(self.samples.iter().map(|(label, _)| label));
        document((COLUMN_WIDTH.max(margin + LEAST_PLOT_WIDTH), ROW * rows + 48), |root| {
            let mut chart = ChartBuilder::on(root)
                .margin_left(margin)
                .margin_right(26)
                .x_label_area_size(46)
                .build_cartesian_2d(axis.range.clone(), 0.0..f64::from(rows))?;
            chart
                .configure_mesh()
                .disable_y_mesh()
                .max_light_lines(0)
                .bold_line_style(RULE.mix(0.22))
                .axis_style(RULE)
                .label_style(FONT.into_font().color(&INK))
                .x_desc(&axis.title)
                .x_labels(axis.ticks())
                .x_label_formatter(&|&place| axis.label(place))
                .draw()?;
            let style = FONT.into_font().color(&INK).pos(Pos::new(HPos::Right, VPos::Center));
            for (row, (label, spread)) in (0..rows).rev().zip(&self.samples) {
                let pixel = |place| chart.backend_coord(&(place, f64::from(row) + 0.5));
                let (left, y) = pixel(axis.range.start);
                root.draw_text(&shown(label), &style, (left - 8, y))?;
                let Some(Spread { min, q1, median, q3, max, .. }) = *spread else { continue };
                let [min, q1, median, q3, max] =
                    [min, q1, median, q3, max].map(|value| pixel(axis.place(value)).0);
                let ink = colour(0);
                root.draw(&PathElement::new([(min, y), (max, y)], ink))?;
                root.draw(&Rectangle::new([(q1, y - 8), (q3, y + 8)], ink.mix(0.35).filled()))?;
                for (x, half, width) in [(min, 4, 1), (max, 4, 1), (median, 9, 3)] {
                    root.draw(&PathElement::new(
                        [(x, y - half), (x, y + half)],
                        ink.stroke_width(width),
                    ))?;
                }
            }
            Ok(())
        })
    }
}
