"""For the lesson on house:simple: it knows which of its cards nobody can beat."""

from callbreak_arena.rules import DECK, beats, best_card, rank

RANK = {card: rank(card) for card in DECK}


def choose_call(request):
    hand = request["hand"]
    length = {suit: sum(card[1] == suit for card in hand) for suit in "SHDC"}
    spades = length.pop("S")
    tricks = 0.3 + max(spades - 3.3, 0)
    tricks += sum(worth for card, worth in {"AS": 1, "KS": 0.8, "QS": 0.5}.items() if card in hand)
    for suit, held in length.items():
        tricks += (f"A{suit}" in hand) * 0.9 + (f"K{suit}" in hand and 1 < held < 5) * 0.6
        tricks += max(2.5 - held, 0) * 0.45 * (spades > 2)
    return min(max(int(tricks), request["legal"][0]), request["legal"][-1])


def unseen_cards(request):
    """By suit, from high to low."""
    gone = [card for trick in request["history"] for card in trick["cards"]]
    seen = {*request["hand"], *request["trick"], *gone}
    return {suit: [c for c in DECK if c[1] == suit and c not in seen] for suit in "SHDC"}


def is_top(card, unseen):
    return not unseen[card[1]] or RANK[card] > RANK[unseen[card[1]][0]]


def cost(card):
    return card[1] == "S", RANK[card]


def follow(legal, trick, unseen):
    best = best_card(trick)
    winners = [card for card in legal if beats(card, best)]
    in_danger = len(trick) < 3 and winners and winners[0][1] == trick[0][1]
    sure = [card for card in winners if in_danger and is_top(card, unseen)]
    return min(sure or winners or legal, key=cost)


def choose_card(request):
    legal, unseen = request["legal"], unseen_cards(request)
    if request["trick"]:
        return follow(legal, request["trick"], unseen)
    sure = [card for card in legal if is_top(card, unseen) and len(unseen[card[1]]) > 4]
    return min(sure or legal, key=cost)
