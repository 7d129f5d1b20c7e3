//! Every screen at every size, drawn into memory.

use race2048::draw::dialog::{self, Choices, Question};
use race2048::draw::{self, Context, Theme};
use race2048_shared::engine::Dir;
use race2048_shared::play::{Client, Game, Identity, Intent};
use race2048_shared::rules::Seat;
use race2048_shared::view::View;
use ratatui::backend::TestBackend;
use ratatui::buffer::Buffer;
use ratatui::style::Color;
use ratatui::{Frame, Terminal};
use serde_json::{Value, json};

const THEMES: [Theme; 4] = [Theme::TrueColour, Theme::Indexed, Theme::Basic, Theme::Plain];

/// The views of one visit: queue, lobby, countdown, race, a move in flight, and the result.
pub fn views(side: usize, tiles: &[u64], seat: &Value) -> Vec<View> {
    let players =
        json!([{"id": "a".repeat(32), "name": "雪".repeat(24)}, {"id": "b".repeat(32), "name": "W".repeat(24)}]);
    let rules = json!({"size": side, "mode": "score"});
    let tiles: Vec<_> = tiles.iter().cycle().take(side * side).collect();
    let board = json!({"tiles": tiles, "score": 1_234_567, "moves": 9, "seq": 9, "last": "up"});
    let messages = [
        json!({"type": "queued", "preset": "sprint"}),
        json!({"type": "room", "code": "K7QM2X", "rules": rules, "seat": seat, "players": [players[0]]}),
        json!({"type": "match", "id": "1".repeat(32), "code": "K7QM2X", "seat": seat, "rules": rules, "players": players,
            "commitment": "0".repeat(64), "starts_in_ms": 10_000, "series": [1, 2]}),
        json!({"type": "state", "elapsed_ms": 0, "boards": [board, board], "draws": [1, 2]}),
        json!({"type": "pong", "at": 0}),
        json!({"type": "over", "winner": 0, "reason": "time", "elapsed_ms": 9, "boards": [board, board],
            "seed": "0".repeat(64), "series": [2, 2]}),
    ];
    let mut client = Client::new(Identity::new("a".parse().unwrap()), Intent::Resume, 0);
    let view = |message: Value| {
        client.received(&message.to_string(), 0);
        if message["type"] == "pong" {
            client.press(Seat::First, Dir::Left, 0);
        }
        client.view(0)
    };
    messages.map(view).into()
}

pub fn context(theme: Theme) -> Context {
    Context::new(theme, "192.168.100.200".parse().ok())
}

pub fn render(width: u16, height: u16, draw: impl FnOnce(&mut Frame<'_>)) -> Buffer {
    Terminal::new(TestBackend::new(width, height)).unwrap().draw(draw).unwrap().buffer.clone()
}

fn text(buffer: &Buffer) -> String {
    buffer.content.iter().map(ratatui::buffer::Cell::symbol).collect()
}

#[test]
fn every_screen_survives_every_size() {
    let views = [views(3, &[2, 0, 2], &json!(0)), views(6, &[1 << 30, 0, 2], &Value::Null)].concat();
    let sizes =
        [0, 1, 2, 5, 13, 22, 41, 80].into_iter().flat_map(|width| [0, 1, 2, 3, 6, 9, 14].map(|height| (width, height)));
    for ((width, height), theme) in sizes.chain([(200, 50), (3, 90)]).zip(THEMES.into_iter().cycle()) {
        let context = Context { help: (width % 2 == 1).then(|| (&views[0]).into()), ..context(theme) };
        let mut drawn: Vec<_> =
            views.iter().map(|view| render(width, height, |frame| draw::view(frame, view, &context))).collect();
        drawn.push(render(width, height, |frame| dialog::choices(frame, theme, &Choices::home([("a", "b"); 9]))));
        drawn.push(render(width, height, |frame| dialog::question(frame, theme, &Question::new("a", "b", "雪雪雪"))));
        assert!(
            width < 13
                || height < 14
                || context.help.is_some()
                || drawn.iter().all(|buffer| text(buffer).contains("race2048"))
        );
    }
}

#[test]
fn both_boards_fit_80_by_24_at_every_size() {
    for (side, theme, seat) in (3..=6)
        .flat_map(|side| THEMES.map(|theme| (side, theme)))
        .flat_map(|(side, theme)| [json!(1), Value::Null].map(|seat| (side, theme, seat)))
    {
        let views = views(side, &[1024], &seat);
        for view in [&views[3], &views[5]] {
            let screen = text(&render(80, 24, |frame| draw::view(frame, view, &context(theme))));
            assert_eq!(screen.matches("1024").count(), 2 * side * side, "size {side}, {theme:?}, seat {seat}");
            assert!(screen.matches("1,234,567").count() >= 2);
        }
    }
}

#[test]
fn the_lobby_fits_a_qr_code_in_80_by_24() {
    let screen =
        text(&render(80, 24, |frame| draw::view(frame, &views(4, &[2], &json!(0))[1], &context(Theme::Indexed))));
    assert_eq!(screen.matches("█▀▀▀▀▀█").count(), 3, "the finder patterns");
    assert!(
        screen.contains("race2048 join http://192.168.100.200:2048/r/K7QM2X") && screen.contains("this network only")
    );
}

fn luminance(colour: Color) -> f64 {
    let anstyle::RgbColor(red, green, blue) = match colour {
        Color::Rgb(red, green, blue) => (red, green, blue).into(),
        Color::Indexed(index) => anstyle_lossy::xterm_to_rgb(index.into(), anstyle_lossy::palette::VGA),
        other => panic!("{other} depends on the terminal"),
    };
    let linear = |channel| match f64::from(channel) / 255.0 {
        dark @ ..=0.04045 => dark / 12.92,
        light => ((light + 0.055) / 1.055).powf(2.4),
    };
    0.2126 * linear(red) + 0.7152 * linear(green) + 0.0722 * linear(blue)
}

#[test]
fn every_number_has_4_5_to_1_contrast_on_live_and_stuck_boards() {
    for (exponent, theme) in (1..=18).flat_map(|exponent| [(exponent, Theme::TrueColour), (exponent, Theme::Indexed)]) {
        for tiles in [&[1 << exponent][..], &[1 << exponent, 2 << exponent]] {
            let buffer = render(80, 24, |frame| draw::view(frame, &views(3, tiles, &json!(0))[3], &context(theme)));
            let digits: Vec<_> = buffer
                .content
                .iter()
                .filter(|cell| cell.bg != Color::Reset && cell.symbol().parse::<u8>().is_ok())
                .collect();
            assert!(digits.len() >= 18);
            for cell in digits {
                let (ink, face) = (luminance(cell.fg) + 0.05, luminance(cell.bg) + 0.05);
                assert!((ink / face).max(face / ink) >= 4.5, "2^{exponent} in {theme:?}: {cell:?}");
            }
        }
    }
}
