//! JSON in which whatever is missing fails the test.
//!
//! `serde_json` gives `null` for a missing key, which equals another missing key, and then `None` for
//! its number, which is less than any limit.

use std::fmt;
use std::ops::Index;

use serde_json::Value;

#[derive(Clone, PartialEq)]
pub(crate) struct Json {
    value: Value,
    /// The items of an array, or the values of an object.
    parts: Vec<Json>,
}

impl Json {
    #[track_caller]
    pub(crate) fn parse(text: &str) -> Self {
        Self::of(&serde_json::from_str(text).expect(text))
    }

    fn of(value: &Value) -> Self {
        let parts = match value {
            Value::Array(items) => items.iter().map(Self::of).collect(),
            Value::Object(fields) => fields.values().map(Self::of).collect(),
            _ => Vec::new(),
        };
        Self { value: value.clone(), parts }
    }

    pub(crate) fn is_null(&self) -> bool {
        self.value.is_null()
    }

    #[track_caller]
    pub(crate) fn number(&self) -> f64 {
        self.value.as_f64().expect("a number")
    }

    #[track_caller]
    pub(crate) fn count(&self) -> u64 {
        self.value.as_u64().expect("a whole number")
    }

    #[track_caller]
    pub(crate) fn text(&self) -> &str {
        self.value.as_str().expect("a string")
    }

    #[track_caller]
    pub(crate) fn items(&self) -> &[Self] {
        assert!(self.value.is_array(), "{self} is no array");
        &self.parts
    }

    #[track_caller]
    pub(crate) fn keys(&self) -> impl Iterator<Item = &str> {
        self.value.as_object().expect("an object").keys().map(String::as_str)
    }

    pub(crate) fn pick<const N: usize>(&self, keys: [&str; N]) -> [Self; N] {
        keys.map(|key| self[key].clone())
    }

    /// The text under `key` in each row.
    pub(crate) fn column(&self, key: &str) -> Vec<&str> {
        self.items().iter().map(|row| row[key].text()).collect()
    }

    /// The first row that has `text` under `key`.
    #[track_caller]
    pub(crate) fn row(&self, key: &str, text: &str) -> &Self {
        self.items().iter().find(|row| row[key] == text).expect(text)
    }
}

impl Index<&str> for Json {
    type Output = Self;

    fn index(&self, key: &str) -> &Self {
        let Some(place) = self.keys().position(|own| own == key) else {
            panic!("`{key}` is not in {self}");
        };
        &self.parts[place]
    }
}

impl Index<usize> for Json {
    type Output = Self;

    fn index(&self, place: usize) -> &Self {
        &self.items()[place]
    }
}

impl<T: ?Sized> PartialEq<T> for Json
where
    Value: PartialEq<T>,
{
    fn eq(&self, other: &T) -> bool {
        self.value == *other
    }
}

impl fmt::Display for Json {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}", self.value)
    }
}

impl fmt::Debug for Json {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{self}")
    }
}
