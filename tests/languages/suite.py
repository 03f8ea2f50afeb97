"""Reads the cases, and compares a result with what one expects. cases/README.md has the format."""

import math
import re
from pathlib import Path

import yaml

CASES = Path(__file__).resolve().parent / "cases"
STEP_KEYS = {"with", "gives", "fails", "of", "then", "cancel_after", "eventually", "break", "sends",
             "most_calls", "except"}


def winding(side):
    walls = ["@" * (side - 1) + ".", "." + "@" * (side - 1)]
    return [walls[y // 2 % 2] if y % 2 else "." * side for y in range(side)]


# Values that are too long to write out.
TAGS = {
    "open": lambda width, height: ["." * width] * height,
    "winding": winding,
    "repeat": lambda count, item: [item] * count,
    "units": lambda count: [{"start": [x, 0], "goal": [x, 200]} for x in range(count)],
    "links": lambda count: [{"name": f"link-{x:04}", "start": [x, 0], "end": [x, 1]}
                            for x in range(count)],
    "fences": lambda width, height, floor: [[[x, y, floor], [x, y + 1, floor]]
                                            for y in range(height - 1) for x in range(width)],
}


class Loader(yaml.CSafeLoader):
    pass


Loader.add_multi_constructor(
    "!", lambda loader, tag, node: TAGS[tag](*loader.construct_sequence(node, deep=True)))


def read(name):
    return yaml.load((CASES / name).read_text(), Loader)


def all_cases():
    return {f"{file.stem}: {name}": case for file in sorted(CASES.glob("*.yaml"))
            for name, case in read(file.name).get("cases", {}).items()}


def check_keys(step, fields):
    """A misspelled key would check nothing. An absent field equals null, whatever its name."""
    for part in [step, *step.get("together", [])]:
        assert set(list(part)[1:]) <= STEP_KEYS, f"a step has an unknown key: {list(part)}"
        assert set(null_keys(part.get("gives"))) <= fields, f"no such field: {part['gives']}"


def null_keys(value):
    if isinstance(value, dict):
        yield from (key for key, item in value.items() if item is None)
        value = list(value.values())
    for item in value if isinstance(value, list) else []:
        yield from null_keys(item)


def resolved(value, names):
    """With "$name" and "$name+2" replaced."""
    if isinstance(value, list):
        return [resolved(item, names) for item in value]
    if isinstance(value, dict):
        return {key: resolved(item, names) for key, item in value.items()}
    if isinstance(value, str) and (parts := re.fullmatch(r"\$(\w+)(\+\d+)?", value)):
        return names[parts[1]] + int(parts[2]) if parts[2] else names[parts[1]]
    return value


def differences(expected, actual, where="the result"):
    if isinstance(expected, dict) and isinstance(actual, (dict, list, str)):
        for key, item in expected.items():
            if isinstance(actual, dict):
                part = actual.get(key)
            elif key == "length":
                part = len(actual)
            else:
                part = actual[key] if isinstance(key, int) and key < len(actual) else None
            yield from differences(item, part, f"{where}.{key}")
    elif isinstance(expected, list) and isinstance(actual, list) and len(expected) == len(actual):
        for index, pair in enumerate(zip(expected, actual)):
            yield from differences(*pair, f"{where}.{index}")
    elif not matches(expected, actual):
        yield f"{where} is {str(actual)[:300]}, not {str(expected)[:300]}"


def matches(expected, actual):
    if expected == "some":
        return bool(actual)
    if isinstance(expected, str) and expected.startswith("~"):
        return isinstance(actual, str) and re.search(expected[1:], actual)
    if isinstance(expected, float) and isinstance(actual, (int, float)):
        return math.isclose(expected, actual, abs_tol=1e-3)
    return expected == actual and isinstance(expected, bool) == isinstance(actual, bool)
