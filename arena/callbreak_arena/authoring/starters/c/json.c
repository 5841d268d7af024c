#include "json.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static void require(bool holds) {
    if (holds) return;
    fputs("The input is not JSON.\n", stderr);
    exit(1);
}

static void *resized(void *block, size_t size) {
    if (!(block = realloc(block, size))) abort();
    return block;
}

/* Skips white space, and takes the next character if it is this one. */
static bool take(FILE *file, int wanted) {
    int next;
    while (isspace(next = getc(file))) {}
    if (next != wanted) ungetc(next, file);
    return next == wanted;
}

static char unescaped(FILE *file) {
    const char *names = "\"\\/bfnrt", *meanings = "\"\\/\b\f\n\r\t";
    int name = getc(file);
    if (name == 'u') {
        unsigned code = 0;
        require(fscanf(file, "%4x", &code) == 1);
        return code && code < 128 ? (char)code : '?'; /* The protocol's words are all ASCII. */
    }
    require(name > 0 && strchr(names, name));
    return meanings[strchr(names, name) - names];
}

static char *rest_of_string(FILE *file) {
    char *text = NULL;
    for (size_t length = 0;; length++) {
        int next = getc(file);
        require(next != EOF);
        text = resized(text, length + 1);
        text[length] = next == '"' ? '\0' : next == '\\' ? unescaped(file) : (char)next;
        if (next == '"') return text;
    }
}

static Json rest_of_items(FILE *file, bool is_object) {
    Json value = {.kind = is_object ? JSON_OBJECT : JSON_ARRAY};
    while (!take(file, is_object ? '}' : ']')) {
        require(value.count == 0 || take(file, ','));
        char *key = NULL;
        if (is_object) {
            require(take(file, '"'));
            key = rest_of_string(file);
            require(take(file, ':'));
        }
        value.items = resized(value.items, (value.count + 1) * sizeof(Json));
        require(json_read(file, &value.items[value.count]));
        value.items[value.count++].key = key;
    }
    return value;
}

static Json word_or_number(FILE *file) {
    char word[64], *end;
    require(fscanf(file, "%63[0-9a-zE.+-]", word) == 1);
    if (strcmp(word, "null") == 0) return (Json){.kind = JSON_NULL};
    if (strcmp(word, "true") == 0) return (Json){.kind = JSON_BOOLEAN, .number = 1};
    if (strcmp(word, "false") == 0) return (Json){.kind = JSON_BOOLEAN};
    Json value = {.kind = JSON_NUMBER, .number = strtod(word, &end)};
    require(*end == '\0');
    return value;
}

bool json_read(FILE *file, Json *value) {
    if (take(file, EOF)) return false;
    if (take(file, '{')) *value = rest_of_items(file, true);
    else if (take(file, '[')) *value = rest_of_items(file, false);
    else if (take(file, '"')) *value = (Json){.kind = JSON_STRING, .text = rest_of_string(file)};
    else *value = word_or_number(file);
    return true;
}

const Json *json_get(const Json *object, const char *key) {
    static const Json missing = {.kind = JSON_NULL};
    for (int i = 0; object->kind == JSON_OBJECT && i < object->count; i++)
        if (strcmp(object->items[i].key, key) == 0) return &object->items[i];
    return &missing;
}

void json_free(Json *value) {
    for (int i = 0; i < value->count; i++) json_free(&value->items[i]);
    free(value->items);
    free(value->text);
    free(value->key);
}
