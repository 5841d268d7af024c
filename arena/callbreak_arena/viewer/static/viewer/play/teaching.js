// The rules of this table in words: as a whole, and as tips at the moment when each is needed.

import { html } from "../elements.js";
import { preferences } from "./preferences.js";

function scoring(rules) {
  const extra = rules.extra_trick ? `, and ${rules.extra_trick} for each extra trick` : "";
  const most = rules.max_extra_tricks;
  return [
    `Win as many tricks as you called, and you score your call${extra}.`,
    "Win fewer, and you lose your call.",
    most !== null && `You also lose it if your extra tricks are more than ${most}.`,
    rules.bonus_call && `A call of ${rules.bonus_call} or more that you make scores ${rules.bonus_points}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

function following(rules) {
  const beat = rules.must_beat === "always" ? ", and beat the best card if you can" : "";
  return `You must play the suit of the first card${beat}.`;
}

function trumping(rules) {
  return {
    trump: "If you have none of that suit, you must play a spade if you have one.",
    trump_if_winning: "If you have none of that suit, you must play a spade if it beats the cards so far.",
    free: "If you have none of that suit, you may play any card.",
  }[rules.when_void];
}

export function howToPlay(rules) {
  const redeals = [
    rules.redeal_no_spade && "a player has no spade",
    rules.redeal_no_face && "a player has no jack, queen, king or ace",
    rules.min_call_total > 0 && `the calls add up to less than ${rules.min_call_total}`,
  ].filter(Boolean);
  const higher =
    rules.must_beat === "never" ? "" : " A spade that you must play has to beat an earlier spade if it can.";
  const steps = [
    ["Call.", "Look at your 13 cards, and say how many tricks you will win."],
    ["Play.", `A trick is one card from each player. ${following(rules)} ${trumping(rules)}${higher}`],
    [
      "Win tricks.",
      "The highest spade wins. With no spade, the highest card of the first suit wins. Aces are high. The winner starts the next trick.",
    ],
    ["Score.", `${scoring(rules)} The best total after round ${rules.rounds} wins.`],
    redeals.length && ["Redeals.", `The cards are dealt again if ${redeals.join(", or ")}.`],
    ["Keys.", "The arrows choose a card or a call, and Enter plays it."],
  ];
  return steps.filter(Boolean).map(([title, text]) => html("p", {}, html("b", {}, title), " ", text));
}

export class Teacher {
  /** The turn at which each tip was given. It stays for that turn, and does not come again. */
  #given = new Map();

  tip({ view, turn }, position) {
    if (!preferences.get("tips")) return null;
    const found = this.#tips(view, position).find(([name, due]) => due && (this.#given.get(name) ?? turn) === turn);
    if (found) this.#given.set(found[0], turn);
    return found?.[2] ?? null;
  }

  #tips({ rules, hand, legal }, { mine, calling, trick, ends, calls, won, toMove }) {
    if (ends) return [["score", ends === "scored", scoring(rules)]];
    if (!mine) return [];
    if (calling) {
      return [
        [
          "call",
          true,
          "A trick is one card from each player. Aces, kings and high spades often win one. If you win fewer than you call, you lose points.",
        ],
      ];
    }
    const led = trick[0]?.card[1];
    const follows = hand.some((card) => card[1] === led);
    return [
      [
        "lead",
        !led,
        "You start this trick, with any card. The highest card of its suit wins, unless somebody plays a spade.",
      ],
      ["follow", follows, `${following(rules)} Tap a shaded card to see why it cannot be played.`],
      [
        "void",
        led && !follows && led !== "S",
        `You have none of the first card's suit. Spades are trumps: any spade beats every other suit.`,
      ],
      [
        "low",
        follows && legal.length > 1 && trick.length === 3,
        "You play last. Win with the lowest card that is enough, or give up your lowest.",
      ],
      [
        "made",
        won[toMove] >= calls[toMove] && rules.max_extra_tricks === null,
        "You have made your call. Each trick that you win now is one that the others cannot have.",
      ],
    ];
  }
}
