//! Opening books: positions in EPD or FEN, or games in any notation.

mod file;
mod games;
mod lines;
mod openings;
mod spec;
mod warnings;

use std::borrow::Cow;

use self::file::BookFile;
use self::lines::Layout;
use self::openings::Openings;
pub use self::spec::{Advance, BookSpec, Order};
use self::warnings::Bad;
use crate::{Conditions, Error, Opening, Variant, input};

const DIGEST_DIGITS: usize = 32;
/// A book with more bad openings than this, and than good ones, is of another variant or no book.
const FEW_BAD_OPENINGS: usize = 10;

/// A book's openings, checked, in the order in which they are played.
#[derive(Debug)]
pub struct Book {
    spec: BookSpec,
    /// A line for each opening, in the file's order: a FEN, or nothing for the usual start, then a
    /// tab, then moves in UCI form.
    text: Vec<u8>,
    /// Where each opening's line starts.
    starts: Vec<usize>,
    pub digest: String,
    /// What is worth knowing of how the file was read, in words.
    pub warnings: Vec<String>,
}

impl Book {
    /// The book that all of `conditions` share, if they have one. `seed` shuffles it.
    pub fn load(conditions: &[Conditions], seed: u64) -> Result<Option<Self>, Error> {
        let Some(spec) = conditions.first().and_then(|first| first.book.clone()) else {
            return Ok(None);
        };
        let variants: Vec<Variant> = conditions.iter().map(|each| each.variant).collect();
        let (Openings { text, mut starts, .. }, warnings) = read_openings(&spec, &variants)?;
        // The digest is of the openings, so that saving the file another way does not change it.
        let digest = blake3::hash(&text).to_hex()[..DIGEST_DIGITS].to_owned();
        spec.order.arrange(&mut starts, seed);
        Ok(Some(Self { spec, text, starts, digest, warnings }))
    }

    pub fn opening_count(&self) -> u64 {
        self.starts.len() as u64
    }

    fn opening(&self, index: u64) -> Cow<'_, str> {
        let mut lines = self.text[self.starts[index as usize]..].split(|&byte| byte == b'\n');
        String::from_utf8_lossy(lines.next().unwrap_or_default())
    }

    /// `conditions` with the opening of one game. A book that runs out starts again.
    pub fn conditions_for_game<'a>(
        book: Option<&Self>,
        conditions: &'a Conditions,
        pair: u64,
        game: u64,
    ) -> Cow<'a, Conditions> {
        let Some(book) = book else { return Cow::Borrowed(conditions) };
        let first = u64::from(book.spec.start) - 1;
        let all = book.opening_count();
        let count = book.spec.count.map_or(all, |count| all.min(count.into()));
        let index = (first + book.spec.advance.openings_before(pair, game) % count) % all;
        let line = book.opening(index);
        let (fen, moves) = line.split_once('\t').unwrap_or_default();
        let start_fen = if fen.is_empty() {
            conditions.variant.game_loop().fixed_start()
        } else {
            Some(fen.to_owned())
        };
        let opening = Opening { moves: moves.to_owned(), ..conditions.opening };
        Cow::Owned(Conditions { start_fen, opening, book: None, ..conditions.clone() })
    }
}

/// The openings of the file, in its order, and the warnings about them.
fn read_openings<'a>(
    spec: &BookSpec,
    variants: &'a [Variant],
) -> Result<(Openings<'a>, Vec<String>), Error> {
    let path = &spec.path;
    let mut openings = Openings::new(variants, spec.plies);
    let mut file = BookFile::open(path)?;
    if let Some(layout) = Layout::of(&file) {
        layout.read(&mut file, &mut openings)?;
    } else {
        let spans = games::read(file, path, &mut openings)?;
        file = BookFile::open(path)?;
        games::note_titles(&mut file, &spans, &mut openings);
    }
    let good = openings.starts.len();
    if let Some(Bad { count, line, reason }) = &openings.warnings.bad
        && (good == 0 || *count > good.max(FEW_BAD_OPENINGS))
    {
        let reason = format!("{reason}. Bad openings in the book: {count} of {}", count + good);
        return Err(input::refuse_line(path, *line, reason));
    }
    let mut warnings = openings.warnings.to_sentences();
    if let Some(guess) = file.guessed_encoding().filter(|guess| !guess.is_latin_1()) {
        warnings.push(format!(
            "the book is not UTF-8 (first on line {}), and was read as {}, which is a guess; \
             save it as UTF-8",
            guess.line,
            guess.name()
        ));
    }
    if openings.starts.is_empty() {
        warnings.insert(0, "the book holds no opening".to_owned());
        return Err(Error::refused(path, warnings.join("; ")));
    }
    Ok((openings, warnings))
}
