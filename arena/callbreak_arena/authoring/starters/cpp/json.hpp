// Reads JSON, which the standard library does not. There is no need to change this file.

#pragma once

#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

struct Json {
    enum Kind { Null, Boolean, Number, String, Array, Object } kind = Null;
    double number = 0;        // A number, or 1 for true.
    std::string text;         // A string.
    std::vector<Json> items;  // The values in an array or an object.
    std::string key;          // Its name, if it is in an object.

    static Json parse(const std::string& line) {
        std::istringstream input(line);
        return read(input);
    }

    const Json& operator[](std::string_view wanted) const {
        for (const Json& item : items)
            if (item.key == wanted) return item;
        throw std::out_of_range("There is no key " + std::string(wanted));
    }

    int integer() const { return static_cast<int>(number); }

    std::vector<std::string> strings() const {
        std::vector<std::string> found;
        for (const Json& item : items) found.push_back(item.text);
        return found;
    }

private:
    static void require(bool holds) {
        if (!holds) throw std::invalid_argument("The input is not JSON.");
    }

    // Skips white space, and takes the next character if it is this one.
    static bool take(std::istream& input, char wanted) {
        return (input >> std::ws).peek() == wanted && input.ignore();
    }

    static Json read(std::istream& input) {
        Json value;
        if (take(input, '{')) {
            value.kind = Object;
            value.read_items(input, '}');
        } else if (take(input, '[')) {
            value.kind = Array;
            value.read_items(input, ']');
        } else if (take(input, '"')) {
            value.kind = String;
            value.text = rest_of_string(input);
        } else if (input.peek() == 't' || input.peek() == 'f') {
            bool truth = false;
            input >> std::boolalpha >> truth;
            value.kind = Boolean;
            value.number = truth;
        } else if (input.peek() == 'n') {
            for (char letter : std::string_view("null")) require(input.get() == letter);
        } else {
            value.kind = Number;
            input >> value.number;
        }
        require(!input.fail());
        return value;
    }

    void read_items(std::istream& input, char closing) {
        while (!take(input, closing)) {
            require(items.empty() || take(input, ','));
            std::string name;
            if (kind == Object) {
                require(take(input, '"'));
                name = rest_of_string(input);
                require(take(input, ':'));
            }
            items.emplace_back(read(input)).key = name;
        }
    }

    static std::string rest_of_string(std::istream& input) {
        std::string found;
        for (char next; input.get(next) && next != '"';)
            found += next == '\\' ? unescaped(input) : next;
        return found;
    }

    static char unescaped(std::istream& input) {
        std::string_view names = "\"\\/bfnrt", meanings = "\"\\/\b\f\n\r\t";
        char name = static_cast<char>(input.get()), digits[5] = {};
        if (name != 'u') return meanings.at(names.find(name));
        input.read(digits, 4);
        int code = std::stoi(digits, nullptr, 16);
        return code < 128 ? static_cast<char>(code) : '?';  // The protocol's words are all ASCII.
    }
};
