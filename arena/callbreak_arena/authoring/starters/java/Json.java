// Reads JSON, which the standard library does not. There is no need to change this file.

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The value is null, a Boolean, a Double, a String, or a List or Map of more Json. */
record Json(Object value) {
    static Json parse(String line) {
        return new Parser(line).read();
    }

    Json get(String key) {
        return (Json) ((Map<?, ?>) value).get(key);
    }

    List<Json> items() {
        return ((List<?>) value).stream().map(Json.class::cast).toList();
    }

    List<String> strings() {
        return items().stream().map(Json::string).toList();
    }

    String string() {
        return (String) value;
    }

    double number() {
        return (Double) value;
    }

    int integer() {
        return (int) number();
    }

    private static final class Parser {
        private final String line;
        private int at;

        Parser(String line) {
            this.line = line;
        }

        Json read() {
            if (take("{")) return new Json(restOfObject());
            if (take("[")) return new Json(restOfArray());
            if (take("\"")) return new Json(restOfString());
            if (take("true")) return new Json(true);
            if (take("false")) return new Json(false);
            if (take("null")) return new Json(null);
            int start = at;
            while (at < line.length() && "+-.0123456789eE".indexOf(line.charAt(at)) >= 0) at++;
            return new Json(Double.parseDouble(line.substring(start, at)));
        }

        private Map<String, Json> restOfObject() {
            Map<String, Json> members = new HashMap<>();
            while (!take("}")) {
                if (!members.isEmpty()) expect(",");
                String key = read().string();
                expect(":");
                members.put(key, read());
            }
            return members;
        }

        private List<Json> restOfArray() {
            List<Json> items = new ArrayList<>();
            while (!take("]")) {
                if (!items.isEmpty()) expect(",");
                items.add(read());
            }
            return items;
        }

        private String restOfString() {
            StringBuilder text = new StringBuilder();
            for (char next; (next = line.charAt(at++)) != '"'; ) {
                text.append(next == '\\' ? unescaped(line.charAt(at++)) : next);
            }
            return text.toString();
        }

        private char unescaped(char name) {
            if (name != 'u') return "\"\\/\b\f\n\r\t".charAt("\"\\/bfnrt".indexOf(name));
            at += 4;
            return (char) Integer.parseInt(line.substring(at - 4, at), 16);
        }

        /** Skips white space, and takes this text if it comes next. */
        private boolean take(String wanted) {
            while (at < line.length() && Character.isWhitespace(line.charAt(at))) at++;
            boolean found = line.startsWith(wanted, at);
            if (found) at += wanted.length();
            return found;
        }

        private void expect(String wanted) {
            if (!take(wanted)) throw new IllegalArgumentException("The input is not JSON.");
        }
    }
}
