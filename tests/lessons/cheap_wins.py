"""For the lesson on house:greedy: it spends no more on a trick than it must."""

from callbreak_arena.rules import beats, best_card, rank


def choose_call(request):
    hand = request["hand"]
    spades = sum(card[1] == "S" for card in hand)
    tricks = sum(card[0] == "A" for card in hand) + ("KS" in hand) + max(spades - 3, 0)
    return min(max(tricks, request["legal"][0]), request["legal"][-1])


def choose_card(request):
    legal, trick = request["legal"], request["trick"]
    winners = [card for card in legal if trick and beats(card, best_card(trick))]
    return min(winners or legal, key=rank)
