"""A bot for the Smartbots contest, which logs each request and knows nothing of protocol 1."""

import json
import os
from http.server import BaseHTTPRequestHandler, HTTPServer

RANKS = "23456789TJQK1"


def bid(body):
    return 3


def play(body):
    """Its highest card of the suit led, or else a spade that wins, or else its last card."""
    cards, played = body["cards"], body["played"]
    if not played:
        return cards[0]
    trumped = max((RANKS.index(card[0]) for card in played if card[1] == "S"), default=-1)
    following = [card for card in cards if card[1] == played[0][1]]
    trumps = [card for card in cards if card[1] == "S" and RANKS.index(card[0]) > trumped]
    return (following or trumps or cards[::-1])[0]


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.answer({"/hi": "hello"}[self.path])

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        print(self.path, json.dumps(body))
        print('{"card": "no answer"}', flush=True)
        self.answer({"/bid": bid, "/play": play}[self.path](body))

    def answer(self, value):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({"value": value}).encode())


if __name__ == "__main__":
    assert os.environ["DEBUG"] == "0"
    HTTPServer(("127.0.0.1", 7000), Handler).serve_forever()
