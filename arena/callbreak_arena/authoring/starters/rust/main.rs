//! A Call Break bot. Change choose_call and choose_card; README.md says what a request holds.

mod json;

use json::Json;

/// A trick for each ace and king, and for each spade after the third.
fn choose_call(request: &Json) -> usize {
    let (hand, legal) = (request["hand"].strings(), request["legal"].items());
    let high_cards = hand.iter().filter(|card| rank(card) >= 13).count();
    let spades = hand.iter().filter(|card| card.ends_with('S')).count();
    let tricks = high_cards + spades.saturating_sub(3);
    tricks.clamp(legal[0].number() as usize, legal[legal.len() - 1].number() as usize)
}

/// Leads its highest card. Otherwise wins as cheaply as it can, or plays its lowest.
fn choose_card(request: &Json) -> &str {
    let (trick, legal) = (request["trick"].strings(), request["legal"].strings());
    if trick.is_empty() {
        return legal.into_iter().rev().max_by_key(|card| rank(card)).unwrap();
    }
    let best = trick.iter().map(|card| strength(card, trick[0])).max().unwrap();
    let loses = |card| strength(card, trick[0]) < best;
    legal.into_iter().min_by_key(|card| (loses(card), rank(card))).unwrap()
}

/// From 2 for a two to 14 for an ace.
fn rank(card: &str) -> usize {
    "23456789TJQKA".find(&card[..1]).unwrap() + 2
}

/// The strongest card takes the trick.
fn strength(card: &str, led: &str) -> usize {
    match &card[1..] {
        "S" => 100 + rank(card),
        suit if suit == &led[1..] => rank(card),
        _ => 0,
    }
}

fn main() {
    for line in std::io::stdin().lines() {
        let request = Json::parse(&line.unwrap()).expect("the input is not JSON");
        match request["type"].string() {
            "start" => println!(r#"{{"ready": true}}"#),
            "call" => println!(r#"{{"call": {}}}"#, choose_call(&request)),
            "play" => println!(r#"{{"card": "{}"}}"#, choose_card(&request)),
            _ => {}
        }
    }
}
