// A Call Break bot. Change chooseCall and chooseCard; README.md says what a request holds.
package main

import (
	"encoding/json"
	"io"
	"log"
	"os"
	"strings"
)

// A trick for each ace and king, and for each spade after the third.
func chooseCall(request CallRequest) int {
	tricks, spades := 0, 0
	for _, card := range request.Hand {
		if rank(card) >= 13 {
			tricks++
		}
		if card[1] == 'S' {
			spades++
		}
	}
	if spades > 3 {
		tricks += spades - 3
	}
	call := request.Legal[0]
	for _, legal := range request.Legal {
		if legal <= tricks {
			call = legal
		}
	}
	return call
}

// Leads its highest card. Otherwise wins as cheaply as it can, or plays its lowest.
func chooseCard(request PlayRequest) string {
	choice := request.Legal[0]
	for _, card := range request.Legal {
		switch {
		case len(request.Trick) == 0:
			if rank(card) > rank(choice) {
				choice = card
			}
		case wins(card, request.Trick) != wins(choice, request.Trick):
			if wins(card, request.Trick) {
				choice = card
			}
		case rank(card) < rank(choice):
			choice = card
		}
	}
	return choice
}

// From 2 for a two to 14 for an ace.
func rank(card string) int {
	return strings.IndexByte("23456789TJQKA", card[0]) + 2
}

// Whether the card would head the trick.
func wins(card string, trick []string) bool {
	for _, played := range trick {
		if card[1] == played[1] && rank(card) < rank(played) || card[1] != 'S' && played[1] == 'S' {
			return false
		}
	}
	return card[1] == 'S' || card[1] == trick[0][1]
}

// Turn is what both kinds of request hold.
type Turn struct {
	Round, Dealer, Seat int
	Hand                []string
	Calls               []*int
	Totals              []float64
	TimeLeftMs          int `json:"time_left_ms"`
}

type CallRequest struct {
	Turn
	Legal []int
}

type PlayRequest struct {
	Turn
	Legal, Trick []string
	Leader       int
	Won          []int
	History      []struct {
		Leader, Winner int
		Cards          []string
	}
}

func parse[T any](message []byte) (value T) {
	if err := json.Unmarshal(message, &value); err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	input, output := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	for {
		var message json.RawMessage
		if err := input.Decode(&message); err == io.EOF {
			return
		} else if err != nil {
			log.Fatal(err)
		}
		switch parse[struct{ Type string }](message).Type {
		case "start":
			output.Encode(map[string]bool{"ready": true})
		case "call":
			output.Encode(map[string]int{"call": chooseCall(parse[CallRequest](message))})
		case "play":
			output.Encode(map[string]string{"card": chooseCard(parse[PlayRequest](message))})
		}
	}
}
