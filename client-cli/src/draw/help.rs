//! The keys and the rules, over whatever is on screen.

use super::chrome::{self, Hint, hint};
use super::dialog::Choices;
use super::{Context, Theme};
use crate::keys::Layout;
use race2048_shared::view::View;
use ratatui::Frame;
use ratatui::style::Stylize;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, BorderType, Clear, Padding, Paragraph, Wrap};

pub(super) fn of_game(frame: &mut Frame<'_>, view: &View, context: &Context) {
    let seeking = context.chart.as_ref().map(|_| &("[ ], Home, End", "seek"));
    let keys = view.help.keys.iter().chain(seeking).map(|(key, meaning)| hint(key, meaning));
    let animation = hint("m", if context.animate { "turn animation off" } else { "turn animation on" });
    let keys = keys.chain(chrome::offers(view, context)).chain([animation]);
    draw(frame, context.theme, context.keys.layout, keys, &view.help.rules);
}

pub fn of_list(frame: &mut Frame<'_>, theme: Theme, layout: Layout, choices: &Choices) {
    let changes = choices.has_settings || choices.layout_row.is_some();
    let keys = [
        Some(hint("arrows, WASD, hjkl", if changes { "choose, or change a ‹ setting ›" } else { "choose" })),
        Some(hint("enter, space", "go")),
        choices.is_numbered.then(|| hint("1 to 9", "go to that line")),
        Some(hint(if layout.moves_with('q') { "esc" } else { "esc, q" }, "go back, or quit from the menu")),
    ];
    let rules = ["In a game, ? gives its own keys and rules.".to_owned()];
    draw(frame, theme, layout, keys.into_iter().flatten(), &rules);
}

fn draw(frame: &mut Frame<'_>, theme: Theme, layout: Layout, keys: impl Iterator<Item = Hint>, rules: &[String]) {
    let change = hint("tab", &format!("change the keyboard, now {layout}"));
    let quit =
        if cfg!(unix) { hint("Ctrl-C, Ctrl-Z", "quit at once, suspend") } else { hint("Ctrl-C", "quit at once") };
    let keys = keys.chain([change, quit]).map(|(key, meaning)| {
        let key = key.replace("WASD", &layout.cluster().to_uppercase());
        Line::from(vec![Span::styled(format!("{key:20}"), theme.accent()), meaning.into()])
    });
    let lines: Vec<_> = keys.chain([Line::default()]).chain(chrome::bullets(rules)).collect();
    let area = chrome::centred(frame.area(), 66, lines.len() as u16 + 4);
    let border = Block::bordered()
        .border_type(BorderType::Rounded)
        .padding(Padding::symmetric(2, 1))
        .title(" Keys and rules ".bold())
        .title_bottom(Line::from(" any key closes this ").dim().right_aligned());
    frame.render_widget(Clear, area);
    frame.render_widget(Paragraph::new(lines).wrap(Wrap { trim: true }).block(border), area);
}
