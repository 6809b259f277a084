//! Text files as editors and web pages leave them.

/// Why bytes are not text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DecodeError {
    /// The file starts as UTF-16 and does not go on so.
    #[error("the file starts as UTF-16 but is cut short or damaged; save it as UTF-8")]
    BrokenUtf16,
    /// The file holds a zero byte.
    #[error("this is not a text file: it holds zero bytes")]
    Binary,
}

/// Decodes UTF-8, UTF-16 or Windows-1252 (which covers Latin-1). The byte-order mark is dropped,
/// every line ends in `\n`, and no-break spaces become spaces.
///
/// ```
/// use kriegbench_notation::text::decode;
///
/// assert_eq!(decode(b"Z\xfcge\r\n").unwrap(), "Züge\n");
/// ```
///
/// # Errors
/// If the bytes are text in none of these.
pub fn decode(bytes: &[u8]) -> Result<String, DecodeError> {
    let text = match bytes {
        [0xff, 0xfe, ..] | [1..=127, 0, ..] => utf16(bytes, u16::from_le_bytes)?,
        [0xfe, 0xff, ..] | [0, 1..=127, ..] => utf16(bytes, u16::from_be_bytes)?,
        // Byte by byte, since an editor may have added Latin-1 to a file that was UTF-8.
        _ => bytes
            .utf8_chunks()
            .flat_map(|chunk| chunk.valid().chars().chain(chunk.invalid().iter().map(windows_1252)))
            .collect(),
    };
    if text.contains('\0') {
        return Err(DecodeError::Binary);
    }
    let text = text.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}');
    Ok(text.replace("\r\n", "\n").replace('\r', "\n").replace(['\u{a0}', '\u{202f}'], " "))
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, DecodeError> {
    let (units, []) = bytes.as_chunks() else { return Err(DecodeError::BrokenUtf16) };
    char::decode_utf16(units.iter().copied().map(unit))
        .collect::<Result<_, _>>()
        .map_err(|_| DecodeError::BrokenUtf16)
}

fn windows_1252(&byte: &u8) -> char {
    const FROM_0X80: &str = "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8d}Ž\u{8f}\u{90}‘’“”•–—˜™š›œ\u{9d}žŸ";
    byte.checked_sub(0x80)
        .and_then(|index| FROM_0X80.chars().nth(index.into()))
        .unwrap_or(byte.into())
}

#[cfg(test)]
mod tests {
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
        }
    }

    #[test]
    fn what_is_not_text_is_refused() {
        assert_eq!(decode(b"\xff\xfea\0b"), Err(DecodeError::BrokenUtf16));
        assert_eq!(decode(b"\x1f\x8b\x08\0\0"), Err(DecodeError::Binary));
    }
}
