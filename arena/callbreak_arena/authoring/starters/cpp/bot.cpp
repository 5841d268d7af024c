// A Call Break bot. Change choose_call and choose_card; README.md says what a request holds.

#include <algorithm>
#include <iostream>
#include <string>
#include <string_view>
#include <vector>

#include "json.hpp"

using Card = std::string;

// From 2 for a two to 14 for an ace.
int rank(const Card& card) {
    return static_cast<int>(std::string_view("23456789TJQKA").find(card[0])) + 2;
}

// The strongest card takes the trick.
int strength(const Card& card, const Card& led) {
    if (card[1] == 'S') return 100 + rank(card);
    return card[1] == led[1] ? rank(card) : 0;
}

// A trick for each ace and king, and for each spade after the third.
int choose_call(const Json& request) {
    int high_cards = 0, spades = 0;
    for (const Card& card : request["hand"].strings()) {
        high_cards += rank(card) >= 13;
        spades += card[1] == 'S';
    }
    int tricks = high_cards + std::max(spades - 3, 0);
    const auto& legal = request["legal"].items;
    return std::clamp(tricks, legal.front().integer(), legal.back().integer());
}

// Leads its highest card. Otherwise wins as cheaply as it can, or plays its lowest.
Card choose_card(const Json& request) {
    std::vector<Card> trick = request["trick"].strings(), legal = request["legal"].strings();
    if (trick.empty()) return std::ranges::max(legal, {}, rank);
    int best = 0;
    for (const Card& card : trick) best = std::max(best, strength(card, trick[0]));
    std::vector<Card> winners = legal;
    std::erase_if(winners, [&](const Card& card) { return strength(card, trick[0]) <= best; });
    return std::ranges::min(winners.empty() ? legal : winners, {}, rank);
}

int main() {
    for (std::string line; std::getline(std::cin, line);) {
        Json request = Json::parse(line);
        const std::string& type = request["type"].text;
        if (type == "start") {
            std::cout << R"({"ready": true})" << std::endl;
        } else if (type == "call") {
            int call = choose_call(request);
            std::cout << R"({"call": )" << call << "}" << std::endl;
        } else if (type == "play") {
            Card card = choose_card(request);
            std::cout << R"({"card": ")" << card << R"("})" << std::endl;
        }
    }
}
