//! The parts that every screen has.

use super::Context;
use super::canvas::Canvas;
use super::theme::{self, Theme};
use race2048_shared::engine::Tile;
use race2048_shared::protocol::Origin;
use race2048_shared::view::{Screen, View};
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Margin, Rect};
use ratatui::style::Stylize;
use ratatui::text::{Line, Span, Text};

/// A key, and what it does.
pub type Hint = (String, String);

pub fn hint(key: &str, label: &str) -> Hint {
    (key.to_owned(), label.to_owned())
}

pub fn offers(view: &View, context: &Context) -> impl Iterator<Item = Hint> {
    view.offers.iter().map(|offer| (context.keys.name(offer), offer.label[..1].to_lowercase() + &offer.label[1..]))
}

/// Draws the top and bottom lines, and returns the space between.
pub fn page(frame: &mut Frame<'_>, theme: Theme, title: &str, facts: &[String], hints: &[Hint]) -> Rect {
    let mut keys = vec![Line::default()];
    for (key, label) in hints {
        let spans = [Span::styled(format!(" {key}"), theme.accent()), format!(" {label}  ").into()];
        match keys.last_mut() {
            Some(line) if line.width() + spans[0].width() + spans[1].width() <= frame.area().width.into() => {
                line.extend(spans);
            }
            _ => keys.push(spans.into_iter().collect()),
        }
    }
    let heights = [Constraint::Length(1), Constraint::Fill(1), Constraint::Length(keys.len().min(2) as u16)];
    let [top, body, bottom] = Layout::vertical(heights).areas(frame.area());
    let top = top.inner(Margin::new(1, 0));
    let brand = [Span::styled(" race", theme.badge(theme::ORANGE)), Span::styled("2048 ", theme.badge(theme::GOLD))];
    let heading: Line<'_> = brand.into_iter().chain([format!("  {title}").bold()]).collect();
    // The last facts matter least, and go first when there is no room.
    let room = usize::from(top.width).saturating_sub(heading.width() + 2);
    let mut shortened = (0..=facts.len()).rev().map(|count| Line::from(facts[..count].join(" · ").dim()));
    frame.render_widget(shortened.find(|line| line.width() <= room).unwrap_or_default().right_aligned(), top);
    frame.render_widget(heading, top);
    frame.render_widget(Text::from(keys).centered(), bottom);
    body
}

pub fn connection_facts(view: &View, context: &Context) -> Vec<String> {
    let code = match &view.screen {
        Screen::Race(race) => {
            race.invitation.map(|code| format!("room {code}")).or(race.code.map(|code| format!("watch {code}")))
        }
        _ => None,
    };
    let private = code.into_iter().chain(context.server.as_ref().map(Origin::authority));
    // Hiding the code hides the address too: a streamer wants neither on air.
    view.facts.iter().cloned().chain(private.filter(|_| !context.hide_code)).collect()
}

/// The message that needs attention now, if there is one.
pub fn alert(view: &View, context: &Context) -> Option<Line<'static>> {
    let text = context.remark.as_deref().or(view.alert.as_deref()).or(view.summons)?;
    Some(Line::from(Span::styled(format!(" {} ", text.trim_end()), context.theme.badge(theme::ORANGE))).centered())
}

pub fn bullets(sentences: &[String]) -> impl Iterator<Item = Line<'_>> {
    sentences.iter().map(|sentence| Line::from(vec!["• ".dim(), sentence.as_str().into()]))
}

pub fn centred(area: Rect, width: u16, height: u16) -> Rect {
    area.centered(Constraint::Length(width), Constraint::Length(height))
}

/// Spells `word` on a row of tiles that fills `area`.
pub fn tile_word(frame: &mut Frame<'_>, area: Rect, word: &str, theme: Theme) {
    const FACES: [u8; 6] = [3, 4, 5, 11, 7, 2];
    if theme == Theme::Plain {
        let spaced = word.chars().map(|letter| format!("[ {letter} ]")).collect::<Vec<_>>().join(" ");
        return frame
            .render_widget(Line::from(spaced).bold().centered(), area.centered_vertically(Constraint::Length(1)));
    }
    let stride = (area.width + 1) / word.len().max(1) as u16;
    let mut canvas = Canvas::new(area);
    for ((place, letter), face) in (0..).zip(word.chars()).zip(FACES.into_iter().cycle()) {
        let patch = Rect::new(place * stride, 0, stride.saturating_sub(1), area.height * 2);
        let (letter, colours) = (letter.to_string(), theme.tile(Tile::from_exponent(face)));
        if word.chars().all(|letter| letter.is_ascii_digit()) && area.height > 3 {
            canvas.numbered_tile(patch, &letter, colours, 1);
        } else {
            canvas.tile(patch, &letter, colours);
        }
    }
    canvas.render(frame.buffer_mut(), theme);
}
