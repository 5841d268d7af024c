# A Call Break bot. Change choose_call and choose_card; README.md says what a request holds.

require "json"

# A trick for each ace and king, and for each spade after the third.
def choose_call(request)
  hand, legal = request.values_at("hand", "legal")
  high_cards = hand.count { |card| rank(card) >= 13 }
  spades = hand.count { |card| card[1] == "S" }
  (high_cards + [spades - 3, 0].max).clamp(legal.first, legal.last)
end

# Leads its highest card. Otherwise wins as cheaply as it can, or plays its lowest.
def choose_card(request)
  trick, legal = request.values_at("trick", "legal")
  return legal.max_by { |card| rank(card) } if trick.empty?

  best = trick.map { |card| strength(card, trick[0]) }.max
  winners = legal.select { |card| strength(card, trick[0]) > best }
  (winners.empty? ? legal : winners).min_by { |card| rank(card) }
end

# From 2 for a two to 14 for an ace.
def rank(card)
  "23456789TJQKA".index(card[0]) + 2
end

# The strongest card takes the trick.
def strength(card, led)
  return 100 + rank(card) if card[1] == "S"

  card[1] == led[1] ? rank(card) : 0
end

$stdout.sync = true
$stdin.each_line do |line|
  request = JSON.parse(line)
  case request["type"]
  when "start" then puts JSON.generate({ ready: true })
  when "call" then puts JSON.generate({ call: choose_call(request) })
  when "play" then puts JSON.generate({ card: choose_card(request) })
  end
end
