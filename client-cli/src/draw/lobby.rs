//! Waiting: in a room for a friend, or in the queue for a stranger.

use super::chrome::{self, centred, hint};
use super::{Context, Sharing, Theme, theme};
use crate::tunnel::Status;
use qrcode::render::unicode::Dense1x2;
use qrcode::{EcLevel, QrCode};
use race2048_shared::protocol::Reach;
use race2048_shared::view::{LobbyView, QueueView, View};
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::{Style, Stylize};
use ratatui::text::{Line, Span, Text};
use ratatui::widgets::{Block, Padding, Paragraph, Wrap};

const CODE_WIDTH: u16 = 35;
const LABEL_WIDTH: usize = 18;
const WIDTH: u16 = 78;

pub fn room(frame: &mut Frame<'_>, view: &View, room: &LobbyView, context: &Context) {
    let sharing = [hint("c", "copy link"), hint("h", if context.hide_code { "show code" } else { "hide code" })];
    let hints: Vec<_> = sharing
        .into_iter()
        .chain(context.sharing.is_offered().then(|| hint("s", "share online")))
        .chain(chrome::offers(view, context))
        .chain([hint("?", "help")])
        .collect();
    let code = if context.hide_code { "******".to_owned() } else { room.code.to_string() };
    let facts = chrome::connection_facts(view, context);
    let body = chrome::page(frame, context.theme, &format!("Room {code}"), &facts, &hints);

    let Some((link, reach)) = context.invitation(room) else { return };
    let mut directions = directions(&link, reach, room, context, body.width);
    let width = WIDTH.max(directions.width() as u16).min(body.width.max(1));
    directions.extend(chrome::alert(view, context));
    let below = directions.iter().map(|line| (line.width() as u16).div_ceil(width).max(1)).sum::<u16>() + 1;
    let picture = qr_code(&link).filter(|picture| {
        let fits =
            picture.height() as u16 + 2 + below <= body.height && picture.width() as u16 + 4 + CODE_WIDTH < body.width;
        fits && room.inviting && !context.hide_code
    });
    let above = picture.as_ref().map_or(view.help.rules.len() as u16 + 8, |picture| picture.height() as u16 + 2);
    let [top, _, bottom] =
        Layout::vertical([Constraint::Fill(1), Constraint::Length(1), Constraint::Length(below - 1)]).areas(centred(
            body,
            width,
            above + below,
        ));
    let beside = picture.as_ref().map_or(0, |picture| picture.width() as u16 + 4);
    let [left, right] = Layout::horizontal([Constraint::Fill(1), Constraint::Length(beside)]).spacing(2).areas(top);

    let [status, tiles, _, rules] =
        Layout::vertical([Constraint::Length(2), Constraint::Length(3), Constraint::Length(1), Constraint::Fill(1)])
            .areas(left);
    frame.render_widget(Line::from(format!("{}…", room.status)).bold(), status);
    chrome::tile_word(frame, Rect { width: tiles.width.min(CODE_WIDTH), ..tiles }, &code, context.theme);
    frame.render_widget(
        Paragraph::new(chrome::bullets(&view.help.rules).collect::<Text<'_>>()).wrap(Wrap { trim: true }),
        rules,
    );
    if let Some(picture) = picture {
        // Scanners want dark on light; without colours, assume the usual dark terminal.
        let style = match context.theme {
            Theme::Plain => Style::new().reversed(),
            theme => Style::new().fg(theme.colour(theme::BLACK)).bg(theme.colour(theme::WHITE)),
        };
        frame.render_widget(
            Paragraph::new(picture).style(style).block(Block::new().padding(Padding::symmetric(2, 1))),
            right,
        );
    }
    frame.render_widget(Paragraph::new(directions).wrap(Wrap { trim: false }), bottom);
}

fn directions(link: &str, reach: Reach, room: &LobbyView, context: &Context, width: u16) -> Text<'static> {
    if context.hide_code {
        return Text::from("The code is hidden. You can still copy the link.").dim();
    }
    let command = if room.inviting {
        format!("race2048 join {link}")
    } else {
        format!("race2048 watch {}", link.trim_end_matches("?watch"))
    };
    // A long link gets its own line, so that it can be copied in one piece.
    let is_long = LABEL_WIDTH + command.len() > width.into();
    let row = |label: &str, value: &str| {
        let (label, value) =
            (Span::from(format!("{label:LABEL_WIDTH$}")), Span::styled(value.to_owned(), context.theme.accent()));
        if is_long { vec![label.into(), value.into()] } else { vec![Line::from(vec![label, value])] }
    };
    let note = match &context.sharing {
        Sharing::Tunnel(Status::Opening) => {
            Some(Line::from("Opening a tunnel. A link for anywhere follows in a moment…"))
        }
        Sharing::Tunnel(Status::Failed(cause)) => Some(Line::from(cause.clone()).bold()),
        _ => reach.caveat().map(|caveat| Line::from(caveat).dim()),
    };
    let rows = [
        row(if room.inviting { "Send this link" } else { "Others can open" }, link),
        row("or have them run", &command),
    ];
    let watching = context.server_for(room).filter(|_| room.inviting).map(|server| server.watch_link(room.watch_code));
    rows.into_iter().chain(watching.map(|link| row("To watch only", &link))).flatten().chain(note).collect()
}

fn qr_code(link: &str) -> Option<Text<'static>> {
    Some(
        QrCode::with_error_correction_level(link, EcLevel::L)
            .ok()?
            .render::<Dense1x2>()
            .quiet_zone(false)
            .build()
            .into(),
    )
}

pub fn queue(frame: &mut Frame<'_>, view: &View, queue: &QueueView, context: &Context) {
    let hints: Vec<_> = chrome::offers(view, context).chain([hint("?", "help")]).collect();
    let body = chrome::page(frame, context.theme, "Find an opponent", &chrome::connection_facts(view, context), &hints);
    let status =
        Line::from(vec![format!("{}…  ", queue.status).bold(), Span::styled(&queue.waited, context.theme.accent())]);
    let mut text =
        Text::from(vec![status, Line::from(queue.turnout.as_deref().unwrap_or_default()).dim(), Line::default()]);
    text.extend(chrome::bullets(&view.help.rules));
    let [middle, _, alert] =
        Layout::vertical([text.height() as u16, 1, 1]).areas(centred(body, body.width, text.height() as u16 + 2));
    let middle = middle.centered_horizontally(Constraint::Length(text.width() as u16));
    frame.render_widget(text, middle);
    frame.render_widget(chrome::alert(view, context).unwrap_or_default(), alert);
}
