//! Menus, questions and notices.

use super::chrome::{self, centred, hint};
use super::theme::{self, Theme};
use race2048_shared::view::menu::TAGLINE;
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Stylize;
use ratatui::text::{Line, Span, Text};
use ratatui::widgets::{Block, BorderType, Padding, Paragraph, Row, Table, TableState, Wrap};
use unicode_width::UnicodeWidthStr;

const WIDTH: u16 = 72;
/// Fixed, so that nothing shifts as settings change.
const SETTING_WIDTH: usize = 30;
const SENTENCE_LINES: u16 = 6;

/// A list to pick from.
#[derive(Debug, Default)]
pub struct Choices {
    /// `None` on the home screen, which has the logo instead.
    title: Option<String>,
    pub note: String,
    /// A label, and a detail beside it.
    pub items: Vec<(String, String)>,
    pub selected: usize,
    /// Whether a digit picks an item.
    pub is_numbered: bool,
    /// Whether left and right change the items.
    pub(super) has_settings: bool,
    /// What the settings come to.
    pub sentences: Vec<String>,
    pub problem: Option<String>,
    pub shows_help: bool,
    /// The item whose detail is the keyboard's layout, which help can change at any time.
    pub layout_row: Option<usize>,
}

impl Choices {
    pub fn settings(title: &str) -> Self {
        Self { title: Some(title.to_owned()), has_settings: true, ..Self::default() }
    }

    pub fn new(title: &str, items: impl IntoIterator<Item = (impl Into<String>, impl Into<String>)>) -> Self {
        Self { title: Some(title.to_owned()), note: String::new(), ..Self::home(items) }
    }

    pub fn home(items: impl IntoIterator<Item = (impl Into<String>, impl Into<String>)>) -> Self {
        let mut choices = Self { note: TAGLINE.to_owned(), is_numbered: true, ..Self::default() };
        choices.set_items(items);
        choices
    }

    pub fn set_items(&mut self, items: impl IntoIterator<Item = (impl Into<String>, impl Into<String>)>) {
        self.items = items.into_iter().map(|(label, detail)| (label.into(), detail.into())).collect();
        self.selected = self.selected.min(self.items.len().saturating_sub(1));
    }
}

/// A line of text to ask for.
#[derive(Debug)]
pub struct Question {
    title: String,
    prompt: String,
    pub answer: tui_input::Input,
    pub problem: Option<String>,
}

impl Question {
    pub fn new(title: &str, prompt: &str, answer: &str) -> Self {
        Self { title: title.to_owned(), prompt: prompt.to_owned(), answer: answer.into(), problem: None }
    }
}

pub fn notice(frame: &mut Frame<'_>, theme: Theme, text: &str) {
    let body = chrome::page(frame, theme, "", &[], &[hint("esc", "stop waiting")]);
    frame.render_widget(Paragraph::new(text).centered().wrap(Wrap { trim: true }), centred(body, WIDTH, 2));
}

pub fn choices(frame: &mut Frame<'_>, theme: Theme, choices: &Choices) {
    let back = hint("esc", if choices.title.is_some() { "back" } else { "quit" });
    let title = choices.title.as_deref().unwrap_or_default();
    let change = choices.has_settings.then(|| hint("←→", "change"));
    let hints: Vec<_> = [hint("↑↓", "choose")]
        .into_iter()
        .chain(change)
        .chain([hint("enter", "go"), back, hint("?", "help")])
        .collect();
    let body = chrome::page(frame, theme, title, &[], &hints);
    let sentence_lines = if choices.has_settings { SENTENCE_LINES } else { 0 };
    let count = choices.items.len() as u16;
    let logo_height = if choices.title.is_none() && body.height >= count + 11 { 5 } else { 0 };
    let spacing = u16::from(body.height >= logo_height + count * 2 + sentence_lines + 6);
    let heights =
        [logo_height, 1, 1, 1, (count * (1 + spacing)).min(body.height.saturating_sub(6).max(1)), sentence_lines, 3];
    let [logo, _, note, _, list, sentences, problem] =
        Layout::vertical(heights).areas(centred(body, WIDTH + 6, heights.iter().sum()));
    if logo_height > 0 {
        chrome::tile_word(frame, centred(logo, 47, logo_height), "2048", theme);
    }
    frame.render_widget(Line::from(choices.note.as_str()).centered(), note);
    items(frame, list, theme, choices, spacing);
    let bullets = [Line::default()].into_iter().chain(chrome::bullets(&choices.sentences));
    frame.render_widget(bullets.collect::<Text<'_>>(), sentences.centered_horizontally(Constraint::Length(60)));
    complaint(frame, problem, theme, choices.problem.as_deref());
}

fn items(frame: &mut Frame<'_>, area: Rect, theme: Theme, choices: &Choices, spacing: u16) {
    let widest = |part: fn(&(String, String)) -> &String| choices.items.iter().map(|item| part(item).width()).max();
    let details = if choices.has_settings { SETTING_WIDTH } else { widest(|item| &item.1).unwrap_or(0) };
    let widths = [2, widest(|item| &item.0).unwrap_or(0) + 2, details + 1].map(|width| width as u16);
    let rows = (1..).zip(&choices.items).map(|(number, (label, detail))| {
        let number = if choices.is_numbered && number < 10 { format!(" {number}") } else { String::new() };
        Row::new([number.dim(), label.as_str().bold(), detail.as_str().dim()]).bottom_margin(spacing)
    });
    let table = Table::new(rows, widths).row_highlight_style(theme.badge(theme::GOLD).not_dim());
    let area = area.centered_horizontally(Constraint::Length(widths.iter().sum::<u16>() + 2));
    frame.render_stateful_widget(table, area, &mut TableState::new().with_selected(choices.selected));
}

pub fn question(frame: &mut Frame<'_>, theme: Theme, question: &Question) {
    let body = chrome::page(frame, theme, &question.title, &[], &[hint("enter", "go"), hint("esc", "back")]);
    let [prompt, field, problem] = Layout::vertical([2, 3, 3]).areas(centred(body, WIDTH, 8));
    frame.render_widget(Line::from(question.prompt.as_str()).centered(), prompt);
    let border =
        Block::bordered().border_type(BorderType::Rounded).border_style(theme.accent()).padding(Padding::horizontal(1));
    let inside = border.inner(field);
    let scroll = question.answer.visual_scroll(inside.width.saturating_sub(1).into());
    frame.render_widget(Paragraph::new(question.answer.value()).scroll((0, scroll as u16)).block(border), field);
    frame.set_cursor_position((inside.x + question.answer.visual_cursor().saturating_sub(scroll) as u16, inside.y));
    complaint(frame, problem, theme, question.problem.as_deref());
}

fn complaint(frame: &mut Frame<'_>, area: Rect, theme: Theme, problem: Option<&str>) {
    let text = Span::styled(problem.unwrap_or_default(), theme.accent());
    frame.render_widget(Paragraph::new(text).centered().wrap(Wrap { trim: true }), area);
}
