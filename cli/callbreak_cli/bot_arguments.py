"""A BOT argument: a path or a house bot, and after an @ the values for its parameters.

mybot@depth=3,risk=0.5      one bot
mybot@depth=1,2,4           three bots
mybot@risk=0..1:0.25        five bots
"""

import difflib
import itertools
import json
import math
import os
import re
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

from callbreak_arena.errors import InputError
from callbreak_arena.referee.bots import Bot
from callbreak_sandbox.errors import quoted
from callbreak_sandbox.uploads.parameters import Parameters, Value, unmet_by

MAX_VARIANTS = 1000

_NUMBER = r"[+-]?(?:[0-9]{1,30}(?:\.[0-9]{1,30})?|\.[0-9]{1,30})(?:[eE][+-]?[0-9]{1,3})?"
_RANGE = re.compile(rf"({_NUMBER})\.\.({_NUMBER})(?::({_NUMBER}))?")
_TOO_MANY = f"One argument can give at most {MAX_VARIANTS:,} bots. Try fewer values."


class BotArgument(NamedTuple):
    source: str
    # What follows the @, as it was typed.
    values: str | None = None


def split_argument(argument: str) -> BotArgument:
    """A path may have an @ of its own, so the longest one that exists is taken."""
    if "@" not in argument or os.path.exists(argument):
        return BotArgument(argument)
    marks = [found.start() for found in re.finditer("@", argument)]
    at = next((mark for mark in reversed(marks) if os.path.exists(argument[:mark])), None)
    if at is not None:
        return BotArgument(argument[:at], argument[at + 1 :])
    if found := re.fullmatch(r"(.+?)@(\w+=.*)", argument):
        return BotArgument(found[1], found[2])
    return BotArgument(argument)


def variants(bot: Bot, typed: str | None) -> list[Bot]:
    """One bot for each combination of the values. They share a build, and differ in name."""
    if typed is None:
        return [bot]
    try:
        choices = _choices(typed, bot.program.parameters)
    except InputError as error:
        raise InputError(f"{bot.name}: {error}") from None
    combinations = itertools.product(*choices.values())
    return [_variant(bot, dict(zip(choices, each, strict=True))) for each in combinations]


def one_variant(bot: Bot, typed: str | None) -> Bot:
    first, *others = variants(bot, typed)
    if others:
        raise InputError(
            f"{bot.name}@{typed} is {len(others) + 1} bots. Give each parameter one value here, "
            "or try them all with `callbreak tournament`."
        )
    return first


def spelt(parameters: Parameters) -> str:
    """As they are typed after the @."""
    return ",".join(
        f"{name}={value if isinstance(value, str) else json.dumps(value)}"
        for name, value in parameters.items()
    )


def with_values(bot: Bot, values: Parameters) -> Bot:
    return replace(bot, program=replace(bot.program, parameters=bot.program.parameters | values))


def _variant(bot: Bot, values: Parameters) -> Bot:
    return replace(with_values(bot, values), name=f"{bot.name}@{spelt(values)}")


def _choices(typed: str, defaults: Parameters) -> dict[str, list[Value]]:
    """In the order of bot.toml, so that the same values always give the same name."""
    if not defaults:
        raise InputError(
            "It has no parameters. A bot of your own gets them from a bot.toml in its folder, "
            "with the line [parameters] and below it, for example, depth = 3. "
            "Give the folder as the bot."
        )
    choices: dict[str, list[Value]] = {}
    name = None
    for item in typed.split(","):
        key, is_named, text = item.partition("=")
        if is_named:
            name = _known_name(key.strip(), defaults)
            if name in choices:
                raise InputError(f"{name} is given twice. For several values, write {name}=1,2.")
        elif name is None:
            example = spelt(dict(itertools.islice(defaults.items(), 1)))
            raise InputError(f"After the @, write a name and a value, such as {example}.")
        else:
            text = item
        values = _values(name, text.strip(), defaults[name])
        choices[name] = list(dict.fromkeys([*choices.get(name, []), *values]))
        if math.prod(map(len, choices.values())) > MAX_VARIANTS:
            raise InputError(_TOO_MANY)
    return {name: choices[name] for name in defaults if name in choices}


def _known_name(typed: str, defaults: Parameters) -> str:
    names = {name.lower(): name for name in defaults}
    if typed.lower() in names:
        return names[typed.lower()]
    close = difflib.get_close_matches(typed.lower(), names, n=1)
    hint = f"Did you mean {names[close[0]]}?" if close else f"It has {', '.join(defaults)}."
    raise InputError(f"There is no parameter {quoted(typed)} in its bot.toml. {hint}")


def _values(name: str, text: str, default: Value) -> list[Value]:
    """The default decides the type."""
    values: list[Value]
    if isinstance(default, str):
        values = [text]
    elif isinstance(default, bool):
        if text.lower() not in ("true", "false"):
            raise InputError(f"{name} must be true or false, not {quoted(text)}.")
        values = [text.lower() == "true"]
    else:
        numbers = _numbers(name, text)
        if isinstance(default, int) and any(each != int(each) for each in numbers):
            raise InputError(
                f"{name} must be a whole number, not {quoted(text)}. "
                f"To allow fractions, write {name} = {default}.0 in bot.toml."
            )
        values = [type(default)(each) for each in numbers]
    for value in values:
        if wanted := unmet_by(value):
            raise InputError(f"{name} must be {wanted}.")
    return values


def _numbers(name: str, text: str) -> list[Decimal]:
    """In decimals, so that steps of 0.1 reach 0.3 exactly."""
    if re.fullmatch(_NUMBER, text):
        return [Decimal(text)]
    found = _RANGE.fullmatch(text)
    if found is None:
        raise InputError(
            f"{name} must be a number, such as 3, or a range, such as 1..5, not {quoted(text)}."
        )
    low, high, step = map(Decimal, found.groups(default="1"))
    if step <= 0 or high - low < step:
        raise InputError(
            f"The range {text} of {name} must go up by at least one step. "
            "Write LOW..HIGH:STEP, such as 0..1:0.25. Without a step it is 1."
        )
    count = int((high - low) / step) + 1
    if count > MAX_VARIANTS:
        raise InputError(_TOO_MANY)
    return [low + number * step for number in range(count)]
