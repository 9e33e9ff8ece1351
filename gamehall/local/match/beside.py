"""Work that needs other work to go on beside it."""

import asyncio
from collections.abc import Coroutine
from typing import Any, TypeVar

_T = TypeVar("_T")


async def beside(work: Coroutine[Any, Any, _T], support: Coroutine[Any, Any, object]) -> _T:
    """An error in either ends both. Unlike in a task group, the support stays until the work has cleaned up."""
    working, supporting = asyncio.create_task(work), asyncio.create_task(support)
    try:
        await asyncio.wait([working, supporting], return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in (working, supporting):
            task.cancel()
            await asyncio.wait([task])
    if not supporting.cancelled():
        supporting.result()
    return working.result()
