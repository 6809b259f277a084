//! The text format of trained weights: on each line, the name of a row and its whole numbers.
//!
//! Rows may come in any order. Blank lines and lines that start with `#` are skipped.

use std::collections::HashMap;
use std::ops::RangeInclusive;

/// What one kind of file holds.
pub(super) struct WeightsLayout {
    /// What errors call a row.
    pub(super) row_noun: &'static str,
    /// Each must occur exactly once.
    pub(super) row_names: Vec<String>,
    /// The numbers that are allowed.
    pub(super) range: RangeInclusive<i32>,
    /// The weight that the number 1 stands for.
    pub(super) unit: f32,
}

impl WeightsLayout {
    /// The rows of `text`, in the order of `row_names`.
    pub(super) fn parse<const WIDTH: usize>(
        &self,
        text: &str,
    ) -> Result<Vec<[f32; WIDTH]>, String> {
        let noun = self.row_noun;
        let mut rows = vec![[0.0; WIDTH]; self.row_names.len()];
        let mut line_of_row = vec![None; self.row_names.len()];
        let index_of: HashMap<&str, usize> =
            self.row_names.iter().map(String::as_str).zip(0..).collect();
        for (line, content) in (1..).zip(text.lines()) {
            let error = |cause: String| format!("line {line}: {cause}");
            let words: Vec<&str> = content.split_ascii_whitespace().collect();
            let [name, numbers @ ..] = &words[..] else { continue };
            if name.starts_with('#') {
                continue;
            }
            let Some(&index) = index_of.get(name) else {
                return Err(error(format!("unknown {noun} {name:?}")));
            };
            if let Some(first) = line_of_row[index].replace(line) {
                return Err(error(format!("{noun} {name:?} is already on line {first}")));
            }
            if numbers.len() != WIDTH {
                let found = numbers.len();
                return Err(error(format!("{noun} {name:?} needs {WIDTH} numbers, not {found}")));
            }
            for (weight, number) in rows[index].iter_mut().zip(numbers) {
                *weight = self.parse_weight(number).map_err(error)?;
            }
        }
        if let Some(missing) = line_of_row.iter().position(Option::is_none) {
            let line = text.lines().count().max(1);
            let name = &self.row_names[missing];
            return Err(format!("line {line}: the file ends without {noun} {name:?}"));
        }
        Ok(rows)
    }

    fn parse_weight(&self, word: &str) -> Result<f32, String> {
        let min = self.range.start();
        let max = self.range.end();
        match word.parse::<i32>() {
            Ok(number) if self.range.contains(&number) => Ok(number as f32 * self.unit),
            _ => Err(format!("{word:?} is not a whole number from {min} to {max}")),
        }
    }

    /// The text of `rows` after `header`, with each weight rounded to the nearest allowed number.
    #[cfg(any(test, feature = "training"))]
    pub(super) fn write<const WIDTH: usize>(&self, header: &str, rows: &[[f32; WIDTH]]) -> String {
        let mut text = header.to_owned();
        for (name, row) in self.row_names.iter().zip(rows) {
            text += name;
            for weight in row {
                let number = (weight / self.unit).round() as i32;
                text += &format!(" {}", number.clamp(*self.range.start(), *self.range.end()));
            }
            text += "\n";
        }
        text
    }
}

/// What was parsed of the built-in file of this name.
pub(super) fn built_in<T>(name: &str, parsed: Result<T, String>) -> T {
    parsed.unwrap_or_else(|error| panic!("the built-in {name}, {error}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn layout() -> WeightsLayout {
        let row_names = vec!["Pawn".to_owned(), "King".to_owned()];
        WeightsLayout { row_noun: "feature", row_names, range: -9..=9, unit: 0.5 }
    }

    #[test]
    fn rows_come_in_any_order_among_comments_and_blank_lines() {
        let rows = layout().parse("# A comment\r\nKing 9 -9\r\n\r\n Pawn\t1  0");
        assert_eq!(rows, Ok(vec![[0.5, 0.0], [4.5, -4.5]]));
    }

    #[test]
    fn each_fault_is_named_with_its_line() {
        let cases = [
            ("Pawn 1 2\nQueen 1 2", r#"line 2: unknown feature "Queen""#),
            ("Pawn 1 2\n\nPawn 1 2", r#"line 3: feature "Pawn" is already on line 1"#),
            ("# A comment\nPawn 1 2\n", r#"line 2: the file ends without feature "King""#),
            ("", r#"line 1: the file ends without feature "Pawn""#),
            ("Pawn 1", r#"line 1: feature "Pawn" needs 2 numbers, not 1"#),
            ("Pawn 1 2 3", r#"line 1: feature "Pawn" needs 2 numbers, not 3"#),
            ("Pawn 1 NaN", r#"line 1: "NaN" is not a whole number from -9 to 9"#),
            ("Pawn 1 0.5", r#"line 1: "0.5" is not a whole number from -9 to 9"#),
            ("Pawn 1 2\nKing 10 0", r#"line 2: "10" is not a whole number from -9 to 9"#),
        ];
        for (text, message) in cases {
            assert_eq!(layout().parse::<2>(text).unwrap_err(), message);
        }
    }

    #[test]
    fn written_weights_are_rounded_and_clamped() {
        let text = layout().write("# Header\n", &[[0.6, -0.8], [100.0, -100.0]]);
        assert_eq!(text, "# Header\nPawn 1 -2\nKing 9 -9\n");
    }
}
