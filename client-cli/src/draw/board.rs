//! One board, still or in motion.

use super::Context;
use super::canvas::Canvas;
use super::geometry::Geometry;
use super::theme::{self, Theme, blend};
use race2048_shared::Millis;
use race2048_shared::engine::{Dir, Step, Tile};
use race2048_shared::view::theme::{Rgb, TileColours};
use race2048_shared::view::{Change, SideView};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::symbols::merge::MergeStrategy;
use ratatui::text::Line;
use ratatui::widgets::{Block, BorderType, Borders, Widget};

const SLIDE: Millis = 60;
/// The slide, and then the flash of merged tiles. Also how long an idle move's cue stays.
const SETTLE: Millis = 150;
/// The first frame after a key must already show movement.
const HEAD_START: Millis = 16;
/// Narrower tiles carry their numbers as text.
const PIXEL_NUMBER_WIDTH: u16 = 17;

/// The change that is still playing, and its age.
pub fn playing<'a>(side: &'a SideView, context: &Context) -> Option<(&'a Change, Millis)> {
    let change = side.change.as_ref()?;
    let age = context.now.saturating_sub(change.at) + HEAD_START;
    let moves = context.animate && context.theme != Theme::Plain;
    (age < SETTLE && (moves || change.step.is_none())).then_some((change, age))
}

pub fn draw(buffer: &mut Buffer, area: Rect, shape: Geometry, side: &SideView, context: &Context) {
    let change = playing(side, context);
    let blocked = change.filter(|(change, _)| change.step.is_none()).map(|(change, _)| change.dir);
    let wall = blocked.map(|dir| (dir, theme::RED)).or(side.hint.map(|dir| (dir, theme::GREEN)));
    if context.theme == Theme::Plain {
        return draw_plain(buffer, area, shape, side, wall.map(|(dir, _)| dir));
    }
    let mut painter = Painter { canvas: Canvas::new(area), shape, theme: context.theme, faded: side.stuck };
    painter.backdrop(side.board.tiles().len() as u8, wall);
    match change.and_then(|(change, age)| Some((change.step.as_ref()?, age))) {
        Some((step, age)) if age < SLIDE => painter.sliding(side, step, age as f32 / SLIDE as f32),
        settling => {
            for (cell, &tile) in (0..).zip(side.board.tiles()) {
                let merged =
                    |(step, _): &(&Step, _)| step.motions.iter().any(|motion| motion.merged && motion.to == cell);
                // On and then off: a fade would send the tile again in every frame, which counts over SSH.
                let glow = settling.filter(merged).map_or(0.0, |_| 0.45);
                painter.tile(shape.cell(cell), tile, glow);
            }
        }
    }
    painter.canvas.render(buffer, context.theme);
}

struct Painter {
    canvas: Canvas,
    shape: Geometry,
    theme: Theme,
    faded: bool,
}

impl Painter {
    /// One edge is lit for an idle move, or for a hint.
    fn backdrop(&mut self, cells: u8, lit: Option<(Dir, Rgb)>) {
        let (all, gap) = (self.shape.pixels(), self.shape.gap());
        self.canvas.fill(all, theme::FRAME);
        let wall = match lit.map(|(dir, _)| dir) {
            None => Rect::ZERO,
            Some(Dir::Left) => Rect { width: gap, ..all },
            Some(Dir::Right) => Rect { x: all.width - gap, width: gap, ..all },
            Some(Dir::Up) => Rect { height: gap, ..all },
            Some(Dir::Down) => Rect { y: all.height - gap, height: gap, ..all },
        };
        self.canvas.fill(wall, lit.map_or(0, |(_, colour)| colour));
        for cell in 0..cells {
            self.canvas.fill(self.shape.cell(cell), theme::HOLLOW);
        }
    }

    fn sliding(&mut self, side: &SideView, step: &Step, share: f32) {
        if let Some(cell) = step.spawned {
            self.tile(self.shape.cell(cell), side.board.tiles()[usize::from(cell)], 0.0);
        }
        let eased = 1.0 - (1.0 - share).powi(2);
        let between = |from: u16, to: u16| (f32::from(from) + (f32::from(to) - f32::from(from)) * eased).round() as u16;
        for motion in &step.motions {
            let (from, to) = (self.shape.cell(motion.from), self.shape.cell(motion.to));
            self.tile(Rect { x: between(from.x, to.x), y: between(from.y, to.y), ..to }, motion.tile, 0.0);
        }
    }

    fn tile(&mut self, patch: Rect, tile: Tile, glow: f32) {
        if tile.is_empty() {
            return;
        }
        let mut colours = self.theme.tile(tile);
        // Eight colours have no shades between them.
        if self.theme != Theme::Basic {
            let TileColours { face, ink } = colours;
            // Only light faces fade toward sand; a dark one would lose its number.
            let face = if self.faded && face > ink { blend(face, theme::SAND, 0.55) } else { face };
            colours.face = blend(face, theme::WHITE, glow);
        }
        let label = label(tile, patch.width);
        if patch.width >= PIXEL_NUMBER_WIDTH {
            self.canvas.numbered_tile(patch, &label, colours, 1);
        } else {
            self.canvas.tile(patch, &label, colours);
        }
    }
}

/// The tile's value, in units of 1024 if it is too long.
fn label(tile: Tile, width: u16) -> String {
    let forms =
        ["", "k", "M", "G"].into_iter().zip(0..).map(|(unit, power)| format!("{}{unit}", tile.value() >> (10 * power)));
    forms.into_iter().find(|form| form.len() <= width.into()).unwrap_or_default()
}

/// Without colours, lines set the cells apart.
fn draw_plain(buffer: &mut Buffer, area: Rect, shape: Geometry, side: &SideView, lit: Option<Dir>) {
    let (gap, lines) = (shape.gap(), shape.row_lines());
    let spawned = side.change.as_ref().and_then(|change| change.step.as_ref()?.spawned);
    for (cell, &tile) in (0..).zip(side.board.tiles()) {
        let patch = shape.cell(cell);
        let top = area.y + patch.y.saturating_sub(gap) / 2;
        let frame = Rect::new(area.x + patch.x - gap, top, patch.width + gap + 1, lines + 1);
        if lines > 1 {
            Block::bordered().merge_borders(MergeStrategy::Exact).render(frame, buffer);
        }
        let middle = if lines > 1 { top + lines / 2 } else { area.y + patch.y / 2 };
        let text = if tile.is_empty() { "·".to_owned() } else { label(tile, patch.width) };
        let style = match tile.value() {
            _ if spawned == Some(cell) => Style::new().underlined(),
            0 => Style::new().dim(),
            128.. => Style::new().bold(),
            _ => Style::new(),
        };
        Line::from(ratatui::text::Span::styled(text, style))
            .centered()
            .render(Rect::new(frame.x + 1, middle, patch.width, 1), buffer);
    }
    let wall = match lit {
        None => Borders::NONE,
        Some(Dir::Left) => Borders::LEFT,
        Some(Dir::Right) => Borders::RIGHT,
        Some(Dir::Up) => Borders::TOP,
        Some(Dir::Down) => Borders::BOTTOM,
    };
    Block::new().borders(wall).border_type(BorderType::Thick).render(area, buffer);
}
