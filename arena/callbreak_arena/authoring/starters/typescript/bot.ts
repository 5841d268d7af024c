// A Call Break bot. Change chooseCall and chooseCard; README.md says what a request holds.

import { createInterface } from "node:readline";

interface CallRequest {
  hand: string[];
  legal: number[];
}

interface PlayRequest {
  hand: string[];
  trick: string[];
  legal: string[];
}

// A trick for each ace and king, and for each spade after the third.
function chooseCall({ hand, legal }: CallRequest): number {
  const highCards = hand.filter((card) => rank(card) >= 13).length;
  const spades = hand.filter((card) => card[1] === "S").length;
  const tricks = highCards + Math.max(spades - 3, 0);
  return Math.min(Math.max(tricks, legal[0]), legal[legal.length - 1]);
}

// Leads its highest card. Otherwise wins as cheaply as it can, or plays its lowest.
function chooseCard({ trick, legal }: PlayRequest): string {
  if (trick.length === 0) return legal.reduce((a, b) => (rank(b) > rank(a) ? b : a));
  const best = Math.max(...trick.map((card) => strength(card, trick[0])));
  const winners = legal.filter((card) => strength(card, trick[0]) > best);
  return (winners.length ? winners : legal).reduce((a, b) => (rank(b) < rank(a) ? b : a));
}

// From 2 for a two to 14 for an ace.
function rank(card: string): number {
  return "23456789TJQKA".indexOf(card[0]) + 2;
}

// The strongest card takes the trick.
function strength(card: string, led: string): number {
  if (card[1] === "S") return 100 + rank(card);
  return card[1] === led[1] ? rank(card) : 0;
}

createInterface({ input: process.stdin }).on("line", (line: string) => {
  const request = JSON.parse(line);
  if (request.type === "start") console.log(JSON.stringify({ ready: true }));
  if (request.type === "call") console.log(JSON.stringify({ call: chooseCall(request) }));
  if (request.type === "play") console.log(JSON.stringify({ card: chooseCard(request) }));
});
