//! The race and its result.

use super::canvas::Canvas;
use super::chrome::{self, centred, hint};
use super::geometry::{Geometry, LEAST_GUTTER};
use super::{Context, Theme, board, chart, theme};
use race2048_shared::view::theme::TileColours;
use race2048_shared::view::{Mood, RaceView, ResultView, SideView, SoloView, Stage, View};
use ratatui::Frame;
use ratatui::layout::{Constraint, Flex, Layout, Rect, Size};
use ratatui::style::{Style, Stylize};
use ratatui::text::{Line, Span, Text};
use ratatui::widgets::{Clear, LineGauge, Paragraph, Wrap};

/// A board has a line above for the name and score, and one below for progress.
const BOARD_TRIM: u16 = 2;
const RESULT_LINES: u16 = 5;
const WIDEST_GUTTER: u16 = 8;

pub fn draw(frame: &mut Frame<'_>, view: &View, race: &RaceView, context: &Context) {
    let moves = match race.players_here {
        _ if race.transport.is_some() => vec![hint("←→", "step"), hint("[]", "seek"), hint("↑↓", "speed")],
        _ if matches!(race.stage, Stage::Over(_)) || view.alert.is_some() => vec![],
        1 => vec![hint("←↑↓→", "move")],
        2 => vec![hint(&context.keys.layout.cluster(), "left board"), hint("←↑↓→", "right board")],
        _ => vec![],
    };
    let hints: Vec<_> = moves.into_iter().chain(chrome::offers(view, context)).chain([hint("?", "help")]).collect();
    let facts = chrome::connection_facts(view, context);
    let body = chrome::page(frame, context.theme, &race.title, &facts, &hints);

    let body = match (&context.chart, &race.transport) {
        (Some(chart), Some(transport)) => {
            let height = if body.height < 16 { 0 } else { (body.height / 4).min(12) };
            let [rest, below] = Layout::vertical([Constraint::Fill(1), Constraint::Length(height)]).areas(body);
            chart::draw(
                frame,
                centred(below, body.width.saturating_sub(4).min(140), height),
                chart,
                transport,
                context.theme,
            );
            rest
        }
        _ => body,
    };
    let words = match &race.stage {
        Stage::Over(result) => result_text(view, race, result, context),
        _ => status_text(view, race, context),
    };
    // With room to spare, the boards keep their size when the result appears.
    let roomy = body.height >= 32 && race.transport.is_none();
    let body = if roomy { Rect { y: body.y + 1, height: body.height - 1, ..body } } else { body };
    let lines = (words.height() as u16).max(if roomy { RESULT_LINES } else { 1 });
    let space = Size::new(body.width, body.height.saturating_sub(lines + BOARD_TRIM));
    let side = race.sides[0].board.size().side() as u16;
    let equal = !race.sides[0].is_own || !roomy && matches!(race.stage, Stage::Over(_));
    let shapes =
        Geometry::pair(side, space, equal).map(Vec::from).or_else(|| Some(vec![Geometry::single(side, space)?]));
    let Some(shapes) = shapes else {
        let plea = Paragraph::new(format!("{}. Enlarge the window to see the boards.", race.lead));
        return frame.render_widget(plea.wrap(Wrap { trim: true }), body);
    };

    let height = shapes[0].size().height + BOARD_TRIM;
    let lines = (lines + 1).min(body.height - height);
    let [upper, below] = Layout::vertical([height, lines]).flex(Flex::Center).areas(body);
    let breadths: Vec<_> = shapes.iter().map(|shape| shape.size().width).collect();
    let gutter = ((body.width - breadths.iter().sum::<u16>()) / 3).clamp(LEAST_GUTTER, WIDEST_GUTTER);
    let columns = Layout::horizontal(breadths).spacing(gutter).flex(Flex::Center).split(upper);
    for ((&column, &shape), side) in columns.iter().zip(&shapes).zip(&race.sides) {
        let area = panel(frame, column, shape, side, context);
        if let Stage::Countdown { seconds } = race.stage {
            countdown(frame, area, seconds, context.theme);
        }
    }
    let margin = below.height.saturating_sub(words.height() as u16).min(1);
    frame.render_widget(words.centered(), Rect { y: below.y + margin, height: below.height - margin, ..below });
}

pub fn solo(frame: &mut Frame<'_>, view: &View, solo: &SoloView, context: &Context) {
    let hints: Vec<_> = chrome::offers(view, context).chain([hint("?", "help")]).collect();
    let body = chrome::page(frame, context.theme, &solo.title, &view.facts, &hints);
    let space = Size::new(body.width, body.height.saturating_sub(BOARD_TRIM + 1));
    let Some(shape) = Geometry::single(solo.side.board.size().side() as u16, space) else {
        return frame
            .render_widget(Paragraph::new("Enlarge the window to see the board.").wrap(Wrap { trim: true }), body);
    };
    let [upper, below] = Layout::vertical([shape.size().height + BOARD_TRIM, 1]).flex(Flex::Center).areas(body);
    panel(
        frame,
        centred(upper, shape.size().width, upper.height),
        shape,
        &SideView { is_own: false, ..solo.side.clone() },
        context,
    );
    frame.render_widget(chrome::alert(view, context).unwrap_or_default(), below);
}

/// Draws one player's column, and returns where the board is.
fn panel(frame: &mut Frame<'_>, column: Rect, shape: Geometry, side: &SideView, context: &Context) -> Rect {
    let theme = context.theme;
    let [top, middle, bottom] = Layout::vertical([1, shape.size().height, 1]).areas(column);
    let score = format!(" {} ", side.score_text);
    let score = Span::styled(score, if side.leads { theme.badge(theme::GOLD) } else { Style::new().bold() });
    let status = side.status.as_ref().map(|status| format!(" {status} ")).unwrap_or_default();
    let you = if side.is_own { " (you)" } else { "" };
    let figures = Line::from(vec![Span::styled(status, theme.accent()), score]);
    let [name, numbers] =
        Layout::horizontal([Constraint::Fill(1), Constraint::Length(figures.width() as u16)]).areas(top);
    frame.render_widget(Line::from(vec![side.name.as_str().bold(), you.dim()]), name);
    frame.render_widget(figures, numbers);

    board::draw(frame.buffer_mut(), middle, shape, side, context);

    let pace = Line::from(side.pace.as_str()).dim().right_aligned();
    let [bar, rate] = Layout::horizontal([Constraint::Fill(1), Constraint::Length(13)]).areas(bottom);
    let gauge = LineGauge::default()
        .ratio(side.progress.into())
        .label(format!("{:>3.0}%", (side.progress * 100.0).floor()))
        .filled_symbol("━")
        .filled_style(theme.accent())
        .unfilled_style(Style::new().dim());
    frame.render_widget(gauge, bar);
    frame.render_widget(pace, rate);
    middle
}

fn countdown(frame: &mut Frame<'_>, board: Rect, seconds: u64, theme: Theme) {
    let digits = seconds.to_string();
    let area = if board.height >= 24 { centred(board, 22, 9) } else { centred(board, 13, 5) };
    frame.render_widget(Clear, area);
    if theme == Theme::Plain {
        return chrome::tile_word(frame, area, &digits, theme);
    }
    // In no tile's colours, so that it is not taken for one.
    let mut canvas = Canvas::new(area);
    let colours = TileColours { face: theme::BLACK, ink: theme::GOLD };
    canvas.numbered_tile(Rect::new(0, 0, area.width, area.height * 2), &digits, colours, 2);
    canvas.render(frame.buffer_mut(), theme);
}

fn status_text(view: &View, race: &RaceView, context: &Context) -> Text<'static> {
    let clock = if race.hurry { context.theme.badge(theme::RED) } else { Style::new().bold() };
    let mut line = Line::from(Span::styled(format!(" {} ", race.clock), clock));
    let news = match race.stage {
        Stage::Countdown { seconds } => format!("Get ready: {seconds}"),
        _ => race.lead.clone(),
    };
    match chrome::alert(view, context) {
        Some(alert) if alert.width() > 64 => line = alert,
        Some(alert) => line.extend([" ".into()].into_iter().chain(alert)),
        None => line.extend(
            [race.transport.as_ref().map(|at| at.speed.to_owned()), Some(news), race.series.clone()]
                .into_iter()
                .flatten()
                .flat_map(|fact| [" ·  ".dim(), (fact + " ").into()]),
        ),
    }
    line.into()
}

fn result_text(view: &View, race: &RaceView, result: &ResultView, context: &Context) -> Text<'static> {
    let theme = context.theme;
    let face = if result.mood == Mood::Lost { theme::SAND } else { theme::GOLD };
    let headline = Span::styled(format!("   {}   ", result.headline), theme.badge(face));
    let figures = [Some(format!("Time {}", race.clock)), race.series.clone(), result.ratings.clone()]
        .into_iter()
        .flatten()
        .collect::<Vec<_>>()
        .join(" · ");
    let fairness = match &result.fairness {
        None => Line::default(),
        Some(text) if result.fair => Line::from(format!("✓ {text}")).dim(),
        Some(text) => Span::styled(text.clone(), theme.badge(theme::RED)).into(),
    };
    let rematch =
        result.rematch.as_ref().map(|text| Span::styled(format!(" {text} "), theme.badge(theme::GREEN)).into());
    let caveats = result.caveats.iter().map(|caveat| Span::styled(caveat.clone(), theme.accent()).into());
    [headline.into(), Line::from(result.reason.clone()).bold(), figures.into()]
        .into_iter()
        .chain(caveats)
        .chain([fairness, chrome::alert(view, context).or(rematch).unwrap_or_default()])
        .collect()
}
