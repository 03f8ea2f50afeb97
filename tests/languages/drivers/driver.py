"""Usage: driver.py python | asyncio | cpp PROGRAM

Runs steps through the Python package, or through the C++ library. driving.py has the protocol.
"""

import asyncio
import dataclasses
import inspect
import json
import math
import sys

import gridwend
from through_cpp import CppClient


def to_native(value):
    if isinstance(value, list):
        return [to_native(item) for item in value]
    if not isinstance(value, dict):
        return value
    if "cells" in value:
        return gridwend.Grid(**{**value, "cells": value["cells"].encode()})
    return {key: gridwend.Tls(**item) if key == "tls" and item is not True else to_native(item)
            for key, item in value.items()}


def to_data(value, key=None):
    if isinstance(value, gridwend.GridwendError):
        return {"code": value.code, "class": type(value).__name__, "message": str(value)}
    if isinstance(value, (int, float, str, type(None))):
        return "inf" if value == math.inf else value
    if key == "cells":
        return value.decode()
    if isinstance(value, gridwend.Points):
        return list(value)
    if dataclasses.is_dataclass(value):
        value = vars(value)
    if isinstance(value, dict):
        return {name: to_data(item, name) for name, item in value.items()}
    return [to_data(item) for item in value]


async def awaited(result):
    return await result if inspect.isawaitable(result) else result


class Driver:
    def __init__(self, client_class):
        self.client_class, self.client, self.watch = client_class, None, None

    async def close(self):
        if self.watch:
            await awaited(getattr(self.watch, "aclose", None) and self.watch.aclose())
        if self.client:
            await awaited(self.client.close())
        self.client = self.watch = None

    async def perform(self, call, map, args, options, cancel_after=None, then=None):
        if call == "connect":
            await self.close()
            self.client = self.client_class(*args, **to_native(options))
            return await awaited(getattr(self.client, "connected", None))
        if call == "next":
            advance = anext if hasattr(self.watch, "aclose") else next
            return await awaited(advance(self.watch, None))
        target = self.client if hasattr(self.client, call) else self.client.map(map)
        result = getattr(target, call)(*to_native(args), **to_native(options))
        if call == "watch":
            self.watch = result
            return None
        if cancel_after:
            asyncio.get_running_loop().call_later(cancel_after, asyncio.current_task().cancel)
        result = await awaited(result)
        if not then:
            return result
        return [getattr(result, name)(argument) for name, all in then.items() for argument in all]

    async def outcome(self, step):
        try:
            return to_data(await self.perform(**step))
        except gridwend.GridwendError as error:
            return to_data(error)
        except asyncio.CancelledError:
            return to_data(gridwend.CancelledError("the caller cancelled the task"))


async def main(mode, program=None):
    driver = Driver({"python": gridwend.Client, "asyncio": gridwend.AsyncClient,
                     "cpp": lambda *args, **options: CppClient(program, *args, **options)}[mode])
    while line := await asyncio.to_thread(sys.stdin.readline):
        print(json.dumps(await asyncio.gather(*map(driver.outcome, json.loads(line)))), flush=True)
    await driver.close()


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
