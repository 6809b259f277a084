use super::*;

struct Reading {
    text: String,
    guess: Option<GuessedEncoding>,
}

/// Reads all of `bytes`, `step` at a time.
fn read(bytes: &[u8], encoding: Option<&str>, step: usize) -> Result<Reading, DecodeError> {
    let mut decoder = Decoder::new(bytes, encoding)?;
    let mut text = String::new();
    while decoder.read_into(&mut text, step)? {}
    assert!(!decoder.read_into(&mut text, step)?);
    Ok(Reading { text, guess: decoder.guessed_encoding() })
}

fn refusal(bytes: &[u8], encoding: Option<&str>) -> String {
    read(bytes, encoding, 3).err().unwrap().to_string()
}

fn encode(text: &str, encoding: &str) -> Vec<u8> {
    encoding::by_name(encoding).unwrap().encode(text).0.into_owned()
}

#[test]
fn every_way_of_saving_reads_alike() {
    let clean = "name = Züge – 1\nx\n";
    let utf16 =
        |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    let marked = format!("\u{feff}{clean}");
    let saved: [Vec<u8>; 8] = [
        marked.clone().into(),
        clean.replace('\n', "\r\n").into(),
        clean.replace('\n', "\r").replace(' ', "\u{a0}").into(),
        clean.replace('\n', "\0\r\n\0").into(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        utf16(clean, u16::to_le_bytes),
        encode(clean, "latin1"),
    ];
    for bytes in saved {
        assert_eq!(decode(&bytes).unwrap(), clean, "{bytes:?}");
        for step in 1..6 {
            assert_eq!(read(&bytes, None, step).unwrap().text, clean, "{bytes:?} by {step}");
        }
    }
}

#[test]
fn text_that_is_short_or_starts_like_another_format_is_text() {
    for text in ["", "e", "e4\n", "BZ, Zhang\n", "BM, Magnus\n", "MZ\n", "%! A remark\n"] {
        assert_eq!(read(text.as_bytes(), None, 100).unwrap().text, text);
    }
}

#[test]
fn latin_1_is_never_taken_for_another_encoding() {
    let words = "Hübner Réti Hélène Loïc Forlì Þórsson Muñoz Bjørn MÜLLER conceição l’Ami Ø à \
                 ½-½ ½–½ e4×d5 Qh4† 1…e5 ± °";
    for word in words.split(' ').chain([words]) {
        for times in [1, 500] {
            let text = format!("[White \"{word}\"]\n").repeat(times);
            assert_eq!(decode(&encode(&text, "latin1")).unwrap(), text);
        }
    }
}

#[test]
fn other_scripts_are_guessed_and_may_be_named() {
    for (text, encoding) in [
        ("Таль, Михаил", "windows-1251"),
        ("Таль, Михаил", "koi8-r"),
        ("侯逸凡", "gbk"),
        ("将棋", "shift_jis"),
    ] {
        let bytes = encode(text, encoding);
        assert_eq!(decode(&bytes).unwrap(), text, "{encoding}");
        for step in [2, 3, 100] {
            let named = read(&bytes, Some(encoding), step).unwrap();
            assert_eq!((named.text.as_str(), named.guess), (text, None));
        }
    }
}

#[test]
fn lines_of_utf_8_and_latin_1_may_alternate() {
    for step in [2, 3, 5, 100] {
        let reading = read(b"a\r\nZ\xc3\xbcge\r\rZ\xfcge\n\xc3\xa9", None, step).unwrap();
        assert_eq!(reading.text, "a\nZüge\n\nZüge\né");
        let guess = reading.guess.unwrap();
        assert_eq!((guess.name(), guess.line), ("windows-1252", 4));
        assert_eq!(read("Таль\n".as_bytes(), None, step).unwrap().guess, None);
    }
}

#[test]
fn a_stated_encoding_is_checked_and_a_byte_order_mark_comes_first() {
    assert_eq!(read("\u{feff}Таль".as_bytes(), Some("CP1251"), 2).unwrap().text, "Таль");
    assert_eq!(read(b"\xfc", Some("latin-1"), 2).unwrap().text, "ü");
    assert_eq!(refusal(b"a\r\nb\r\n\xfc", Some("utf8")), "line 3 is not valid UTF-8");
    assert_eq!(refusal(b"a\n\x8f\n", Some("shift_jis")), "line 2 is not valid Shift_JIS");
    assert_eq!(refusal(b"\xff\xfea\0b", None), "line 1 is not valid UTF-16LE");
    assert!(refusal(b"", Some("russian")).starts_with("unknown encoding \"russian\"; examples"));
}

#[test]
fn what_is_not_text_is_refused_by_name() {
    let tar = [&b"book.epd"[..], &[0; 249], b"ustar  \0"].concat();
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    io::Write::write_all(&mut gzip, &tar).unwrap();
    let cases: [(&[u8], &str); 10] = [
        (b"7z\xbc\xaf\x27\x1c\0\x04", "a .7z archive; unpack it first"),
        (b"Rar!\x1a\x07\x01\0", "a .rar archive"),
        (&tar, "a .tar archive"),
        (&gzip.finish().unwrap(), "a .tar archive"),
        (b"{\\rtf1 1. e4}", "a .rtf document; save it as plain text"),
        (b"\x89PNG\r\n\x1a\n\0", "a .png file"),
        (b"version https://git-lfs.github.com/spec/v1\n", "a Git LFS pointer"),
        (b"\xff\xfe\0\0e\0\0\x004\0\0\0", "UTF-32"),
        (b"one\0two\n", "zero bytes"),
        (b"one\ntwo\n\0\0", "zero bytes"),
    ];
    for (bytes, expected) in cases {
        let error = refusal(bytes, None);
        assert!(error.contains(expected), "{error}");
    }
}
