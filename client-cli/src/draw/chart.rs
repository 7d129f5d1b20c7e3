//! A replay's scores over time, its splits and its marked moves.

use super::Theme;
use super::theme::{ACCENT, BLUE};
use race2048_shared::play::Chart;
use race2048_shared::rules::Seat;
use race2048_shared::view::Transport;
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::{Color, Style, Stylize};
use ratatui::text::Span;
use ratatui::widgets::canvas::{Canvas, Line};
use ratatui::widgets::{Row, Table, TableState};

const SPLITS_WIDTH: u16 = 24;
const MARKS_WIDTH: u16 = 46;
/// In less than this, an analysis takes the place of the splits.
const ROOM_FOR_ALL: u16 = 110;

pub fn draw(frame: &mut Frame<'_>, area: Rect, chart: &Chart, at: &Transport, theme: Theme) {
    let widths = match chart.accuracy {
        None => [SPLITS_WIDTH, 0],
        Some(_) if area.width < ROOM_FOR_ALL => [0, MARKS_WIDTH],
        Some(_) => [SPLITS_WIDTH + 2, MARKS_WIDTH],
    };
    let [graph, tables] =
        Layout::horizontal([Constraint::Fill(1), Constraint::Length(widths.iter().sum())]).spacing(2).areas(area);
    let [splits, marks] = Layout::horizontal(widths).areas(tables);
    let colours = [ACCENT, BLUE].map(|colour| theme.colour(colour));
    draw_graph(frame, graph, chart, at, colours);
    draw_splits(frame, splits, chart, colours);
    draw_marks(frame, marks, chart, at, colours);
}

fn draw_graph(frame: &mut Frame<'_>, area: Rect, chart: &Chart, at: &Transport, colours: [Color; 2]) {
    let top = chart.scores.iter().flatten().copied().max().unwrap_or(0).max(1) as f64;
    let share = |time| time as f64 / at.length_ms.max(1) as f64;
    let canvas = Canvas::default().x_bounds([0.0, 1.0]).y_bounds([0.0, top]).paint(|pen| {
        pen.draw(&Line::new(share(at.position_ms), 0.0, share(at.position_ms), top, Color::Reset));
        for (scores, colour) in chart.scores.iter().zip(colours) {
            let steps = (scores.len() - 1) as f64;
            for (pair, step) in scores.windows(2).zip(0..) {
                let [from, to] = [f64::from(step), f64::from(step + 1)].map(|step| step / steps);
                pen.draw(&Line::new(from, pair[0] as f64, to, pair[1] as f64, colour));
            }
        }
        for mark in &chart.marks {
            pen.print(share(mark.at_ms), mark.score as f64, Span::from("?").fg(colours[mark.seat]).bold().reversed());
        }
    });
    if !area.is_empty() {
        frame.render_widget(canvas, area);
    }
}

fn draw_splits(frame: &mut Frame<'_>, area: Rect, chart: &Chart, colours: [Color; 2]) {
    // The largest tiles, if not all fit.
    let shown = &chart.splits[chart.splits.len().saturating_sub(usize::from(area.height).saturating_sub(1))..];
    let rows = shown.iter().map(|split| {
        let style = |seat| if split.first == Some(seat) { Style::new().bold() } else { Style::new().dim() };
        let [first, second] = Seat::BOTH.map(|seat| Span::styled(split.times[seat].as_str(), style(seat)));
        Row::new([Span::from(format!("{:>5}", split.tile)), first, second])
    });
    let [first, second] = Seat::BOTH.map(|seat| chart.names[seat].as_str().fg(colours[seat]).bold());
    frame.render_widget(Table::new(rows, [6, 8, 8]).header(Row::new([" tile".dim(), first, second])), area);
}

fn draw_marks(frame: &mut Frame<'_>, area: Rect, chart: &Chart, at: &Transport, colours: [Color; 2]) {
    let [heading, list] = Layout::vertical([Constraint::Length(1), Constraint::Fill(1)]).areas(area);
    frame.render_widget(chart.accuracy.as_deref().unwrap_or_default().bold(), heading);
    let rows = chart
        .marks
        .iter()
        .map(|mark| Row::new([format!("{:>7}", mark.cost).into(), mark.brief.as_str().fg(colours[mark.seat])]));
    let table =
        Table::new(rows, [Constraint::Length(7), Constraint::Fill(1)]).row_highlight_style(Style::new().reversed());
    frame.render_stateful_widget(table, list, &mut TableState::new().with_selected(at.mark));
}
