//! Pastes on Windows, whose console delivers them as keys.
//!
//! Keys that come all at once, and spell the start of what is on the clipboard, are a paste. Otherwise an RLE's `b` and
//! `o` would step back and open a prompt.

use crossterm::event::{Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers};

/// The character that a key's press types. Line ends differ between the clipboard and the keys, so blanks do not count.
fn typed(event: &Event) -> Option<char> {
    let Event::Key(KeyEvent { code: KeyCode::Char(letter), kind: KeyEventKind::Press, .. }) = event else {
        return None;
    };
    Some(*letter).filter(|letter| !letter.is_whitespace())
}

/// The events that `first` begins, with a paste among them as one event.
///
/// `next` gives a further event if one comes at once, or within a moment if a paste is known to be under way.
pub(super) fn gather(
    first: Event,
    mut next: impl FnMut(bool) -> Option<Event>,
    clipboard: impl Fn() -> Option<String>,
) -> Vec<Event> {
    let Event::Key(key) = first else { return vec![first] };
    if (key.code, key.modifiers, key.kind) == (KeyCode::Char('v'), KeyModifiers::CONTROL, KeyEventKind::Press) {
        return Vec::from_iter(clipboard().map(Event::Paste));
    }
    let burst = Vec::from_iter([first].into_iter().chain(std::iter::from_fn(|| next(false))));
    let keys = String::from_iter(burst.iter().filter_map(typed));
    let Some(text) = (keys.chars().count() > 1).then(clipboard).flatten() else { return burst };
    // The console drops some of the characters that no key types.
    let plain = |text: &str| String::from_iter(text.chars().filter(char::is_ascii_graphic));
    let (wanted, keys) = (plain(&text), plain(&keys));
    if keys.is_empty() || !wanted.starts_with(&keys) && !keys.starts_with(&wanted) || wanted.is_empty() {
        return burst;
    }
    let rest = std::iter::from_fn(|| next(true)).filter(|event| typed(event).is_some_and(|key| key.is_ascii_graphic()));
    rest.take(wanted.len().saturating_sub(keys.len())).for_each(drop);
    // The last line's end is still to come.
    while next(false).is_some() {}
    vec![Event::Paste(text)]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn keys(text: &str) -> Vec<Event> {
        let code = |letter| if letter == '\n' { KeyCode::Enter } else { KeyCode::Char(letter) };
        let both = |letter| {
            [KeyEventKind::Press, KeyEventKind::Release]
                .map(|kind| KeyEvent::new_with_kind(code(letter), KeyModifiers::NONE, kind))
        };
        text.chars().flat_map(both).map(Event::Key).collect()
    }

    /// The first part of the keys comes at once, and the second a moment later. Returns the events, and the keys left.
    fn gathered(at_once: &str, later: &str, clipboard: &str) -> (Vec<Event>, usize) {
        let (mut at_once, mut later, mut is_later) = (keys(at_once).into_iter(), keys(later).into_iter(), false);
        let first = at_once.next().unwrap();
        let next = |waits: bool| {
            is_later |= waits;
            at_once.next().or_else(|| is_later.then(|| later.next()).flatten())
        };
        (gather(first, next, || Some(clipboard.into())), later.len())
    }

    #[test]
    fn keys_that_spell_the_clipboard_are_one_paste_even_if_they_come_in_parts() {
        let rle = "#C ünï\r\nx = 3, y = 3\r\nbo$2bo$3o!\r\n";
        assert_eq!(gathered("#C ünï\nx = 3, y = 3\nbo$2bo$3o!\n", "", rle), (vec![Event::Paste(rle.into())], 0));
        assert_eq!(gathered("#C n\nx = 3", ", y = 3\nbo$2bo$3o!\n", rle), (vec![Event::Paste(rle.into())], 0));
    }

    #[test]
    fn other_keys_stay_keys() {
        assert_eq!(gathered("b", "o", "bo$2bo$3o!"), (keys("b"), 2));
        assert_eq!(gathered("....", "", "bo$2bo$3o!"), (keys("...."), 0));
        assert_eq!(gathered("....", "", " "), (keys("...."), 0));
    }

    #[test]
    fn control_v_pastes_the_clipboard() {
        let key = Event::Key(KeyEvent::new(KeyCode::Char('v'), KeyModifiers::CONTROL));
        assert_eq!(gather(key, |_| None, || Some("3o!".into())), [Event::Paste("3o!".into())]);
    }
}
