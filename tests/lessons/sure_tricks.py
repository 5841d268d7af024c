"""For the lesson on house:random: it calls only sure tricks, and plays any card."""


def choose_call(request):
    hand = request["hand"]
    sure = sum(card[0] == "A" for card in hand) + ("KS" in hand)
    return max(sure, request["legal"][0])


def choose_card(request):
    return request["legal"][0]
