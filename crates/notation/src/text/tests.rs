use super::*;

#[test]
fn every_way_of_saving_reads_alike() {
    let clean = "name = Züge – 1\nx\n";
    let utf16 =
        |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    let marked = format!("\u{feff}{clean}");
    let saved: [Vec<u8>; 7] = [
        marked.clone().into(),
        clean.replace('\n', "\r\n").into(),
        clean.replace('\n', "\r").replace(' ', "\u{a0}").into(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        utf16(clean, u16::to_le_bytes),
        b"name = Z\xfcge \x96 1\nx\n".into(),
    ];
    for bytes in saved {
        assert_eq!(decode(&bytes).unwrap(), clean, "{bytes:?}");
        for step in 2..6 {
            let mut decoder = Decoder::new(&bytes[..]).unwrap();
            let mut text = String::new();
            while decoder.read_into(&mut text, step).unwrap() {}
            assert!(!decoder.read_into(&mut text, step).unwrap());
            assert_eq!(text, clean, "{bytes:?} by {step}");
        }
    }
}

#[test]
fn what_is_not_text_is_refused() {
    assert!(matches!(decode(b"\xff\xfea\0b"), Err(DecodeError::BrokenUtf16)));
    assert!(matches!(decode(b"\x1f\x8b\x08\0\0"), Err(DecodeError::Binary)));
}

fn read(bytes: &[u8], name: Option<&str>, step: usize) -> Result<Reading, DecodeError> {
    let mut decoder = Decoder::new(bytes)?;
    if let Some(name) = name {
        decoder = decoder.with_encoding(name)?;
    }
    let mut text = String::new();
    while decoder.read_into(&mut text, step)? {}
    Ok(Reading { text, guess: decoder.guessed_encoding() })
}

#[derive(Debug)]
struct Reading {
    text: String,
    guess: Option<GuessedEncoding>,
}

#[test]
fn a_guess_names_the_first_line_that_is_not_utf_8() {
    for step in [2, 3, 5, 100] {
        let bytes = b"a\r\nZ\xc3\xbcge\r\rZ\xfcge\n\xe9";
        let guess = read(bytes, None, step).unwrap().guess.unwrap();
        assert_eq!((guess.name, guess.line), ("windows-1252", 4));
        assert_eq!(read("Таль\n".as_bytes(), None, step).unwrap().guess, None);
    }
}

#[test]
fn other_scripts_are_told_from_western_text() {
    let cases = [
        ("Hübner – Réti ½-½, Grünfeld, l’Ami, Ólafsson, conceição", "windows-1252", true),
        ("Таль", "windows-1251", false),
        ("Таль", "koi8-r", false),
        ("Michał Wałęsa", "windows-1250", false),
        ("Hübner", "macintosh", false),
        ("侯逸凡", "gbk", false),
        ("将棋", "shift_jis", false),
    ];
    for (text, name, is_plausible) in cases {
        let (bytes, ..) = encoding::by_name(name).unwrap().encode(text);
        let guess = read(&bytes, None, 100).unwrap().guess.unwrap();
        assert_eq!(guess.is_plausible, is_plausible, "{text} in {name}");
        for step in [2, 3, 100] {
            let named = read(&bytes, Some(name), step).unwrap();
            assert_eq!((named.text.as_str(), named.guess), (text, None));
        }
    }
}

#[test]
fn a_named_encoding_is_checked_and_yields_to_a_byte_order_mark() {
    assert_eq!(read("\u{feff}Таль".as_bytes(), Some("CP1251"), 2).unwrap().text, "Таль");
    assert_eq!(read(b"\xfc", Some("latin-1"), 2).unwrap().text, "ü");
    let error = |bytes, name| read(bytes, Some(name), 3).unwrap_err().to_string();
    assert_eq!(error(b"a\r\nb\r\n\xfc", "utf8"), "line 3 is not valid UTF-8");
    assert!(error(b"", "russian").starts_with("unknown encoding \"russian\"; examples are utf-8"));
}

#[test]
fn archives_are_named() {
    let tar = [&b"book.epd"[..], &[0; 249], b"ustar  \0"].concat();
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    io::Write::write_all(&mut gzip, &tar).unwrap();
    let cases: [(&[u8], &str); 7] = [
        (b"7z\xbc\xaf\x27\x1c\0\x04", "a 7z"),
        (b"\xfd7zXZ\0\0\x04", "an xz"),
        (b"\x28\xb5\x2f\xfd\x24", "a zstd"),
        (b"BZh91AY&SY", "a bzip2"),
        (b"Rar!\x1a\x07\x01\0", "a rar"),
        (&tar, "a tar"),
        (&gzip.finish().unwrap(), "a tar"),
    ];
    for (bytes, name) in cases {
        let error = read(bytes, None, 1000).unwrap_err();
        assert_eq!(error.to_string(), format!("this is {name} archive; unpack it first"));
    }
}

#[test]
fn a_zero_byte_is_text_only_at_the_end_of_a_line() {
    for (text, is_text) in [
        ("one\0\ntwo\0", true),
        ("one\r\n\0two\0\r\n", true),
        ("one\0two\n", false),
        ("one\ntwo\n\0\0", false),
    ] {
        for bytes in 1..text.len() {
            let mut decoder = Decoder::plain(text.as_bytes());
            let mut read = String::new();
            let mut has_more = Ok(true);
            while let Ok(true) = has_more {
                has_more = decoder.read_into(&mut read, bytes);
            }
            assert_eq!(has_more.is_ok() && read.trim_end() == "one\ntwo", is_text, "{text:?}");
            assert_eq!(has_more.is_ok(), is_text, "{text:?}");
        }
    }
}
