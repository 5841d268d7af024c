// A Call Break bot. Change ChooseCall and ChooseCard; README.md says what a request holds.

using System;
using System.Collections.Generic;
using System.Linq;

static class Bot
{
    // A trick for each ace and king, and for each spade after the third.
    static int ChooseCall(Json request)
    {
        List<string> hand = request["hand"].Texts();
        List<Json> legal = request["legal"].Items;
        int highCards = hand.Count(card => Rank(card) >= 13);
        int spades = hand.Count(card => card[1] == 'S');
        int tricks = highCards + Math.Max(spades - 3, 0);
        return Math.Min(Math.Max(tricks, (int)legal.First().Number), (int)legal.Last().Number);
    }

    // Leads its highest card. Otherwise wins as cheaply as it can, or plays its lowest.
    static string ChooseCard(Json request)
    {
        List<string> trick = request["trick"].Texts(), legal = request["legal"].Texts();
        if (trick.Count == 0) return legal.OrderByDescending(Rank).First();
        int best = trick.Max(card => Strength(card, trick[0]));
        List<string> winners = legal.FindAll(card => Strength(card, trick[0]) > best);
        return (winners.Count > 0 ? winners : legal).OrderBy(Rank).First();
    }

    // From 2 for a two to 14 for an ace.
    static int Rank(string card)
    {
        return "23456789TJQKA".IndexOf(card[0]) + 2;
    }

    // The strongest card takes the trick.
    static int Strength(string card, string led)
    {
        if (card[1] == 'S') return 100 + Rank(card);
        return card[1] == led[1] ? Rank(card) : 0;
    }

    static void Main()
    {
        for (string line; (line = Console.ReadLine()) != null;)
        {
            Json request = Json.Parse(line);
            string type = request["type"].Text;
            if (type == "start") Console.WriteLine("{\"ready\": true}");
            if (type == "call") Console.WriteLine("{\"call\": " + ChooseCall(request) + "}");
            if (type == "play") Console.WriteLine("{\"card\": \"" + ChooseCard(request) + "\"}");
        }
    }
}
