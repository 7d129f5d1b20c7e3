//! The keys and the rules, over whatever is on screen.

use super::{Context, chrome};
use race2048_shared::view::View;
use ratatui::Frame;
use ratatui::style::Stylize;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, BorderType, Clear, Padding, Paragraph, Wrap};

pub fn draw(frame: &mut Frame<'_>, view: &View, context: &Context) {
    let seeking = context.chart.as_ref().map(|_| &("[ ], Home, End", "seek"));
    let always =
        [("m", if context.animate { "turn animation off" } else { "turn animation on" }), ("Ctrl-C", "quit at once")];
    let keys = view
        .help
        .keys
        .iter()
        .chain(seeking)
        .chain(&always)
        .map(|(key, meaning)| chrome::hint(key, meaning))
        .chain(chrome::offers(view));
    let keys = keys.map(|(key, meaning)| {
        Line::from(vec![Span::styled(format!("{key:20}"), context.theme.accent()), meaning.into()])
    });
    let lines: Vec<_> = keys.chain([Line::default()]).chain(chrome::bullets(&view.help.rules)).collect();
    let area = chrome::centred(frame.area(), 66, lines.len() as u16 + 4);
    let border = Block::bordered()
        .border_type(BorderType::Rounded)
        .padding(Padding::symmetric(2, 1))
        .title(" Keys and rules ".bold())
        .title_bottom(Line::from(" any key closes this ").dim().right_aligned());
    frame.render_widget(Clear, area);
    frame.render_widget(Paragraph::new(lines).wrap(Wrap { trim: true }).block(border), area);
}
