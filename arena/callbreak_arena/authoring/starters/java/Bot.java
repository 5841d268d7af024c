// A Call Break bot. Change chooseCall and chooseCard; README.md says what a request holds.

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

public class Bot {
    static final Comparator<String> BY_RANK = Comparator.comparingInt(Bot::rank);

    /** A trick for each ace and king, and for each spade after the third. */
    static int chooseCall(Json request) {
        int highCards = 0, spades = 0;
        for (String card : request.get("hand").strings()) {
            if (rank(card) >= 13) highCards++;
            if (card.charAt(1) == 'S') spades++;
        }
        int tricks = highCards + Math.max(spades - 3, 0);
        List<Json> legal = request.get("legal").items();
        int least = legal.get(0).integer(), most = legal.get(legal.size() - 1).integer();
        return Math.min(Math.max(tricks, least), most);
    }

    /** Leads its highest card. Otherwise wins as cheaply as it can, or plays its lowest. */
    static String chooseCard(Json request) {
        List<String> trick = request.get("trick").strings(), legal = request.get("legal").strings();
        if (trick.isEmpty()) return Collections.max(legal, BY_RANK);
        String led = trick.get(0);
        int best = trick.stream().mapToInt(card -> strength(card, led)).max().getAsInt();
        return legal.stream()
                .filter(card -> strength(card, led) > best)
                .min(BY_RANK)
                .orElse(Collections.min(legal, BY_RANK));
    }

    /** From 2 for a two to 14 for an ace. */
    static int rank(String card) {
        return "23456789TJQKA".indexOf(card.charAt(0)) + 2;
    }

    /** The strongest card takes the trick. */
    static int strength(String card, String led) {
        if (card.charAt(1) == 'S') return 100 + rank(card);
        return card.charAt(1) == led.charAt(1) ? rank(card) : 0;
    }

    public static void main(String[] arguments) throws IOException {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        for (String line; (line = input.readLine()) != null; ) {
            Json request = Json.parse(line);
            switch (request.get("type").string()) {
                case "start" -> System.out.println("{\"ready\": true}");
                case "call" -> System.out.println("{\"call\": " + chooseCall(request) + "}");
                case "play" -> System.out.println("{\"card\": \"" + chooseCard(request) + "\"}");
                default -> {}
            }
        }
    }
}
