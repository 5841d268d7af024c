//! Reads JSON, which the standard library does not. There is no need to change this file.

#![allow(dead_code)]

use std::collections::HashMap;

#[derive(Debug)]
pub enum Json {
    Null,
    Boolean(bool),
    Number(f64),
    String(String),
    Array(Vec<Json>),
    Object(HashMap<String, Json>),
}

/// The accessors panic on a value of another kind.
impl Json {
    pub fn parse(line: &str) -> Option<Json> {
        Parser { rest: line }.read()
    }

    pub fn number(&self) -> f64 {
        match self {
            Json::Number(number) => *number,
            other => panic!("{other:?} is no number"),
        }
    }

    pub fn string(&self) -> &str {
        match self {
            Json::String(text) => text,
            other => panic!("{other:?} is no string"),
        }
    }

    pub fn items(&self) -> &[Json] {
        match self {
            Json::Array(items) => items,
            other => panic!("{other:?} is no array"),
        }
    }

    pub fn strings(&self) -> Vec<&str> {
        self.items().iter().map(Json::string).collect()
    }
}

impl std::ops::Index<&str> for Json {
    type Output = Json;

    fn index(&self, key: &str) -> &Json {
        match self {
            Json::Object(members) => members.get(key).unwrap_or(&Json::Null),
            other => panic!("{other:?} is no object"),
        }
    }
}

struct Parser<'a> {
    rest: &'a str,
}

impl<'a> Parser<'a> {
    fn read(&mut self) -> Option<Json> {
        if self.take('{') {
            Some(Json::Object(self.items('}', Self::member)?.into_iter().collect()))
        } else if self.take('[') {
            self.items(']', Self::read).map(Json::Array)
        } else if self.take('"') {
            self.rest_of_string().map(Json::String)
        } else {
            let end = self.rest.find([',', ']', '}']).unwrap_or(self.rest.len());
            match self.advance(end)?.trim_end() {
                "null" => Some(Json::Null),
                "true" => Some(Json::Boolean(true)),
                "false" => Some(Json::Boolean(false)),
                number => number.parse().ok().map(Json::Number),
            }
        }
    }

    fn items<T>(&mut self, closing: char, item: fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let mut items = Vec::new();
        while !self.take(closing) {
            (items.is_empty() || self.take(',')).then_some(())?;
            items.push(item(self)?);
        }
        Some(items)
    }

    fn member(&mut self) -> Option<(String, Json)> {
        self.take('"').then_some(())?;
        let key = self.rest_of_string()?;
        self.take(':').then_some(())?;
        Some((key, self.read()?))
    }

    fn rest_of_string(&mut self) -> Option<String> {
        let mut text = String::new();
        loop {
            text += self.advance(self.rest.find(['"', '\\'])?)?;
            if self.advance(1)? == "\"" {
                return Some(text);
            }
            text.push(match self.advance(1)? {
                // The protocol's words are all ASCII, so surrogate pairs are not joined.
                "u" => char::from_u32(u32::from_str_radix(self.advance(4)?, 16).ok()?).unwrap_or('?'),
                name => b"\"\\/\x08\x0c\n\r\t"["\"\\/bfnrt".find(name)?] as char,
            });
        }
    }

    /// Skips white space, and takes the next character if it is this one.
    fn take(&mut self, wanted: char) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.starts_with(wanted) && self.advance(1).is_some()
    }

    fn advance(&mut self, bytes: usize) -> Option<&'a str> {
        let taken = self.rest.get(..bytes)?;
        self.rest = &self.rest[bytes..];
        Some(taken)
    }
}
