/* Reads JSON, which the standard library does not. There is no need to change this file. */

#ifndef JSON_H
#define JSON_H

#include <stdbool.h>
#include <stdio.h>

typedef struct Json {
    enum { JSON_NULL, JSON_BOOLEAN, JSON_NUMBER, JSON_STRING, JSON_ARRAY, JSON_OBJECT } kind;
    double number;      /* A number, or 1 for true. */
    char *text;         /* A string. */
    struct Json *items; /* The `count` values in an array or an object. */
    int count;
    char *key; /* Its name, if it is in an object. */
} Json;

/* Reads the next value, or returns false at the end of the file. Bad JSON ends the program. */
bool json_read(FILE *file, Json *value);

/* The object's value under this key, which is a JSON_NULL if it has none. */
const Json *json_get(const Json *object, const char *key);

void json_free(Json *value);

#endif
