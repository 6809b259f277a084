//! A config as a tree of values that remember where they were given.
//!
//! Files, `--set`, engine specs and stored manifests all become this tree, so one reader checks them.

use std::borrow::Cow;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::error::{ConfigError, Origin, Source, suggest};
use super::paths;

/// Keys whose values on the command line are text even if they look like numbers.
const TEXT_KEYS: &[&str] = &[
    "name",
    "anchor",
    "candidate",
    "baseline",
    "command",
    "dir",
    "revision",
    "book",
    "file",
    "moves",
    "finisher",
    "white_script",
    "black_script",
];

#[derive(Clone, Debug)]
pub enum Value {
    Integer(i128),
    Float(f64),
    Boolean(bool),
    Text(String),
    List(Vec<Node>),
    Table(Vec<Node>),
}

/// A value under its key. The items of a list have the list's key.
#[derive(Clone, Debug)]
pub struct Node {
    pub key: String,
    pub origin: Origin,
    pub value: Value,
}

impl Node {
    pub fn new(key: &str, value: Value, origin: &Origin) -> Self {
        Self { key: key.to_owned(), origin: origin.clone(), value }
    }

    pub(crate) fn from_toml(name: &str, text: &str) -> Result<Self, ConfigError> {
        let source = Arc::new(Source { name: name.to_owned(), text: text.to_owned() });
        let at = |offset| Origin::At(source.clone(), offset);
        let table = DeTable::parse(text).map_err(|error| {
            let offset = error.span().map_or(0, |span| span.start);
            let is_curly =
                text.get(offset..).is_some_and(|rest| rest.starts_with(['“', '”', '„', '‘', '’']));
            let hint =
                if is_curly { " (these quotation marks are curly; use straight ones)" } else { "" };
            at(offset).error(format!("not valid TOML: {}{hint}", error.message()))
        })?;
        let value = Self::convert_table(table.get_ref(), &at);
        Ok(Self { key: String::new(), origin: Origin::Named(name.to_owned()), value })
    }

    /// A value typed on the command line, where text needs no quotation marks.
    pub fn from_argument(key: &str, text: &str, origin: &Origin) -> Self {
        let text = text.trim();
        if TEXT_KEYS.contains(&key) && !text.starts_with(['"', '\'']) {
            return Self::text_node(key, text, origin);
        }
        if let Ok(value) = DeValue::parse(text) {
            return Self::convert(key, 0, &value, &|_| origin.clone());
        }
        match text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
            Some(items) if !items.contains('[') => {
                let items = split_list(items).map(|item| Self::from_argument(key, item, origin));
                Self::new(key, Value::List(items.collect()), origin)
            }
            _ => Self::text_node(key, text, origin),
        }
    }

    pub fn text_node(key: &str, text: &str, origin: &Origin) -> Self {
        Self::new(key, Value::Text(text.to_owned()), origin)
    }

    pub fn empty_table(key: &str, origin: &Origin) -> Self {
        Self::new(key, Value::Table(Vec::new()), origin)
    }

    pub fn from_json(key: &str, json: &serde_json::Value, origin: &Origin) -> Self {
        use serde_json::Value as Json;
        let child = |key: &str, json| Self::from_json(key, json, origin);
        let value = match json {
            Json::Bool(flag) => Value::Boolean(*flag),
            Json::Number(number) => number
                .as_i128()
                .map_or_else(|| Value::Float(number.as_f64().unwrap_or(f64::NAN)), Value::Integer),
            Json::String(text) => Value::Text(text.clone()),
            Json::Array(items) => Value::List(items.iter().map(|item| child(key, item)).collect()),
            Json::Object(entries) => {
                let given = entries.iter().filter(|(_, json)| !json.is_null());
                Value::Table(given.map(|(key, json)| child(key, json)).collect())
            }
            Json::Null => Value::Table(Vec::new()),
        };
        Self { key: key.to_owned(), origin: origin.clone(), value }
    }

    pub fn to_json(&self) -> serde_json::Value {
        match &self.value {
            Value::Integer(integer) => {
                i64::try_from(*integer).map_or_else(|_| integer.to_string().into(), Into::into)
            }
            Value::Float(float) => (*float).into(),
            Value::Boolean(flag) => (*flag).into(),
            Value::Text(text) => text.as_str().into(),
            Value::List(items) => items.iter().map(Self::to_json).collect(),
            Value::Table(entries) => {
                entries.iter().map(|entry| (entry.key.as_str(), entry.to_json())).collect()
            }
        }
    }

    fn convert(
        key: &str,
        offset: usize,
        value: &Spanned<DeValue<'_>>,
        at: &dyn Fn(usize) -> Origin,
    ) -> Self {
        let value = match value.get_ref() {
            DeValue::Integer(integer) => Value::Integer(
                i128::from_str_radix(integer.as_str(), integer.radix()).unwrap_or(i128::MAX),
            ),
            DeValue::Float(float) => Value::Float(float.as_str().parse().unwrap_or(f64::NAN)),
            DeValue::Boolean(flag) => Value::Boolean(*flag),
            DeValue::String(text) => Value::Text(text.to_string()),
            DeValue::Datetime(time) => Value::Text(time.to_string()),
            DeValue::Array(items) => Value::List(
                items.iter().map(|item| Self::convert(key, item.span().start, item, at)).collect(),
            ),
            DeValue::Table(table) => Self::convert_table(table, at),
        };
        Self { key: key.to_owned(), origin: at(offset), value }
    }

    fn convert_table(table: &DeTable<'_>, at: &dyn Fn(usize) -> Origin) -> Value {
        let entries = table
            .iter()
            .map(|(key, value)| Self::convert(key.get_ref(), key.span().start, value, at));
        Value::Table(entries.collect())
    }

    pub fn error(&self, message: impl Into<String>) -> ConfigError {
        self.origin.error(message)
    }

    pub fn must_be(&self, expected: &str) -> ConfigError {
        let found = match &self.value {
            Value::Integer(i128::MAX) => "a number this large".to_owned(),
            Value::Integer(integer) => integer.to_string(),
            Value::Float(float) => format!("{float:?}"),
            Value::Boolean(flag) => flag.to_string(),
            // It may be a secret.
            Value::Text(_) if self.key == "env" => "text".to_owned(),
            Value::Text(text) => {
                format!("the text {:?}", text.chars().take(80).collect::<String>())
            }
            Value::List(items) if items.is_empty() => "an empty list".to_owned(),
            Value::List(_) => "a list".to_owned(),
            Value::Table(_) => "a table".to_owned(),
        };
        self.error(format!("`{}` must be {expected}, not {found}", self.key))
    }

    /// Checks that this is a table with none but these keys.
    pub fn expect_keys(&self, keys: &[&str]) -> Result<&Self, ConfigError> {
        let Value::Table(entries) = &self.value else { return Err(self.must_be("a table")) };
        match entries.iter().find(|entry| !keys.contains(&entry.key.as_str())) {
            Some(Self { key, origin, .. }) => Err(origin.unknown_key(key, &suggest(key, keys))),
            None => Ok(self),
        }
    }

    /// Checks that this table has none of `keys`, each of which is wrong here for `reason`.
    pub fn refuse_keys(&self, keys: &[&str], reason: &str) -> Result<(), ConfigError> {
        match keys.iter().find_map(|key| self.get(key)) {
            Some(node) => Err(node.error(format!("`{}` {reason}", node.key))),
            None => Ok(()),
        }
    }

    /// Checks that this table has `key` if it has any of the `dependents`.
    pub(super) fn require(&self, key: &str, dependents: &[&str]) -> Result<(), ConfigError> {
        match self.get(key) {
            Some(_) => Ok(()),
            None => self.refuse_keys(dependents, &format!("needs a `{key}`")),
        }
    }

    /// The table under `key`. One that is left out is empty.
    pub fn table(&self, key: &str) -> Cow<'_, Self> {
        self.get(key)
            .map_or_else(|| Cow::Owned(Self::empty_table(key, &self.origin)), Cow::Borrowed)
    }

    /// The entry under `key`, to be blamed for an error. Without one, the table itself is.
    pub fn blame(&self, key: &str) -> &Self {
        self.get(key).unwrap_or(self)
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut Self> {
        let Value::Table(entries) = &mut self.value else { return None };
        entries.iter_mut().find(|entry| entry.key == key)
    }

    pub fn remove(&mut self, key: &str) {
        if let Value::Table(entries) = &mut self.value {
            entries.retain(|entry| entry.key != key);
        }
    }

    /// Puts `entry` into this table, in the place of any that has its key.
    pub fn set(&mut self, entry: Self) -> Result<(), ConfigError> {
        let place = self.entry(Self::empty_table(&entry.key, &entry.origin))?;
        *place = entry;
        Ok(())
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        self.entries().iter().find(|entry| entry.key == key)
    }

    /// The value under `key` as `read` reads it, if there is one.
    pub fn read<'a, T>(
        &'a self,
        key: &str,
        read: impl FnOnce(&'a Self) -> Result<T, ConfigError>,
    ) -> Result<Option<T>, ConfigError> {
        self.get(key).map(read).transpose()
    }

    /// The entry under the key of `default`, which is put there if there is none.
    pub fn entry(&mut self, default: Self) -> Result<&mut Self, ConfigError> {
        let error = self.must_be("a table");
        let Value::Table(entries) = &mut self.value else { return Err(error) };
        let index =
            entries.iter().position(|entry| entry.key == default.key).unwrap_or_else(|| {
                entries.push(default);
                entries.len() - 1
            });
        Ok(&mut entries[index])
    }

    /// The [`Self::items`] under `key`. If that is left out, there are none.
    pub fn list(&self, key: &str) -> &[Self] {
        self.get(key).map_or(&[], Self::items)
    }

    /// The entries of a table. Any other value has none.
    pub fn entries(&self) -> &[Self] {
        if let Value::Table(entries) = &self.value { entries } else { &[] }
    }

    /// The items of a list. Any other value counts as a list of one.
    pub fn items(&self) -> &[Self] {
        match &self.value {
            Value::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    pub(crate) fn items_mut(&mut self) -> &mut [Self] {
        match self {
            Self { value: Value::List(items), .. } => items,
            single => std::slice::from_mut(single),
        }
    }

    /// Each of [`Self::items`] as `read` reads it.
    pub fn read_items<T>(
        &self,
        read: impl Fn(&Self) -> Result<T, ConfigError>,
    ) -> Result<Vec<T>, ConfigError> {
        self.items().iter().map(read).collect()
    }

    pub fn text(&self) -> Result<&str, ConfigError> {
        match &self.value {
            Value::Text(text) => Ok(text),
            _ => Err(self.must_be("text in quotation marks")),
        }
    }

    /// Any single value, as text.
    pub fn word(&self) -> Result<String, ConfigError> {
        match &self.value {
            Value::Integer(integer) => Ok(integer.to_string()),
            Value::Float(float) => Ok(float.to_string()),
            Value::Boolean(flag) => Ok(flag.to_string()),
            Value::Text(text) => Ok(text.clone()),
            Value::List(_) | Value::Table(_) => Err(self.must_be("text, a number, true or false")),
        }
    }

    /// The folder that paths in this value are relative to: its file's, or else the current one.
    pub fn folder(&self) -> PathBuf {
        let file =
            if let Origin::At(source, _) = &self.origin { source.name.as_str() } else { "-" };
        let file = std::path::absolute(file).unwrap_or_default();
        file.parent().unwrap_or(&file).to_owned()
    }

    /// An absolute path, so that a stored run finds it from any folder.
    pub fn path(&self) -> Result<PathBuf, ConfigError> {
        let text = self.text()?;
        if text.is_empty() {
            return Err(self.must_be("a path"));
        }
        let path = Path::new(text);
        // `Config::book` and the JSON of a plan promise a plain absolute path.
        if self.key == "book" {
            return Ok(self.folder().join(path).components().collect());
        }
        if path.is_relative() {
            return Ok(paths::keep_relative(&self.folder(), path));
        }
        // In an argument, `/./` comes from a shell's `$PWD/./bot`, and marks nothing.
        if matches!(&self.origin, Origin::Named(name) if name.starts_with('-')) {
            return Ok(path.components().collect());
        }
        Ok(paths::keep_absolute(path))
    }

    pub fn boolean(&self) -> Result<bool, ConfigError> {
        match self.value {
            Value::Boolean(flag) => Ok(flag),
            _ => Err(self.must_be("true or false")),
        }
    }

    pub fn integer<T>(&self, range: RangeInclusive<T>) -> Result<T, ConfigError>
    where
        T: TryFrom<i128> + PartialOrd + std::fmt::Display,
    {
        if let Value::Integer(integer) = self.value
            && let Ok(integer) = T::try_from(integer)
            && range.contains(&integer)
        {
            return Ok(integer);
        }
        Err(self.must_be(&format!("a whole number from {} to {}", range.start(), range.end())))
    }

    /// A `u64`, which may be quoted, since TOML's and JSON's numbers do not reach that far.
    pub fn seed(&self) -> Result<u64, ConfigError> {
        let quoted = self.text().ok().and_then(|text| text.trim().parse().ok());
        quoted.map_or_else(|| self.integer(0..=u64::MAX), Ok)
    }

    pub fn number(&self) -> Result<f64, ConfigError> {
        match self.value {
            Value::Integer(number) => Ok(number as f64),
            Value::Float(number) if number.is_finite() => Ok(number),
            _ => Err(self.must_be("a number")),
        }
    }

    pub fn number_in(&self, range: RangeInclusive<f64>) -> Result<f64, ConfigError> {
        let span = format!("from {} to {}", range.start(), range.end());
        match self.number() {
            // Adding 0 turns -0 into 0.
            Ok(number) if range.contains(&number) => Ok(number + 0.0),
            Ok(_) => Err(self.must_be(&span)),
            Err(_) => Err(self.must_be(&format!("a number {span}"))),
        }
    }

    pub fn share(&self) -> Result<f64, ConfigError> {
        self.number_in(0.0..=1.0)
    }

    /// The one of `choices` that this text names, in any letter case.
    pub fn choice<'a, T: Copy>(
        &self,
        choices: &[T],
        name: impl Fn(T) -> &'a str,
    ) -> Result<T, ConfigError> {
        let text = self.text()?.trim();
        let names: Vec<&str> = choices.iter().copied().map(name).collect();
        match names.iter().position(|name| name.eq_ignore_ascii_case(text)) {
            Some(index) => Ok(choices[index]),
            None => {
                let hint = suggest(text, &names);
                Err(self.error(format!("unknown value {text:?} for `{}`; {hint}", self.key)))
            }
        }
    }
}

/// Splits at the commas that are outside brackets and quotation marks.
pub(super) fn split_list(text: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    let mut is_quoted = false;
    let mut is_escaped = false;
    let is_separator = move |mark| {
        match mark {
            _ if is_escaped => is_escaped = false,
            '\\' if is_quoted => is_escaped = true,
            '"' => is_quoted = !is_quoted,
            '[' | '{' if !is_quoted => depth += 1,
            ']' | '}' if !is_quoted => depth -= 1,
            _ => {}
        }
        mark == ',' && depth == 0 && !is_quoted
    };
    text.split(is_separator).map(str::trim)
}
