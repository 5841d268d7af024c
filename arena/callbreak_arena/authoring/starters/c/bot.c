/* A Call Break bot. Change choose_call and choose_card; README.md says what a request holds. */

#include <stdio.h>
#include <string.h>

#include "json.h"

/* From 2 for a two to 14 for an ace. */
static int rank(const char *card) {
    const char *ranks = "23456789TJQKA";
    return (int)(strchr(ranks, card[0]) - ranks) + 2;
}

/* The strongest card takes the trick. */
static int strength(const char *card, const char *led) {
    if (card[1] == 'S') return 100 + rank(card);
    return card[1] == led[1] ? rank(card) : 0;
}

/* A trick for each ace and king, and for each spade after the third. */
static int choose_call(const Json *request) {
    const Json *hand = json_get(request, "hand"), *legal = json_get(request, "legal");
    int tricks = 0, spades = 0;
    for (int i = 0; i < hand->count; i++) {
        tricks += rank(hand->items[i].text) >= 13;
        spades += hand->items[i].text[1] == 'S';
    }
    if (spades > 3) tricks += spades - 3;
    int least = (int)legal->items[0].number, most = (int)legal->items[legal->count - 1].number;
    return tricks < least ? least : tricks > most ? most : tricks;
}

/* Leads its highest card. Otherwise wins as cheaply as it can, or plays its lowest. */
static const char *choose_card(const Json *request) {
    const Json *trick = json_get(request, "trick"), *legal = json_get(request, "legal");
    const char *led = trick->count ? trick->items[0].text : NULL;
    int best = 0;
    for (int i = 0; i < trick->count; i++) {
        int played = strength(trick->items[i].text, led);
        if (played > best) best = played;
    }
    const char *highest = legal->items[0].text, *lowest = highest, *winner = NULL;
    for (int i = 0; i < legal->count; i++) {
        const char *card = legal->items[i].text;
        if (rank(card) > rank(highest)) highest = card;
        if (rank(card) < rank(lowest)) lowest = card;
        if (led && strength(card, led) > best && (!winner || rank(card) < rank(winner)))
            winner = card;
    }
    return !led ? highest : winner ? winner : lowest;
}

int main(void) {
    Json request;
    while (json_read(stdin, &request)) {
        const char *type = json_get(&request, "type")->text;
        if (strcmp(type, "start") == 0) printf("{\"ready\": true}\n");
        if (strcmp(type, "call") == 0) printf("{\"call\": %d}\n", choose_call(&request));
        if (strcmp(type, "play") == 0) printf("{\"card\": \"%s\"}\n", choose_card(&request));
        fflush(stdout);
        json_free(&request);
    }
    return 0;
}
