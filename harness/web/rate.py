"""The rating page and its routes."""

import asyncio
from collections.abc import Mapping

import msgspec
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from harness.pages import render
from harness.sittings.conversation import Refusal
from harness.study.rating import Rating, pairs_of, save
from harness.study.store import Study
from harness.web.server import as_json, body_of, holder_of

PATH = "/rate"


class Score(msgspec.Struct, frozen=True):
    item: str
    score: float


class GroupCommit:
    """Ratings that arrive during one write share the next, so the disk is no bottleneck."""

    def __init__(self, study: Study) -> None:
        self.study, self.lock = study, asyncio.Lock()
        self.waiting: list[tuple[Rating, asyncio.Future[bool]]] = []

    async def save(self, rating: Rating) -> bool:
        saved: asyncio.Future[bool] = asyncio.get_running_loop().create_future()
        self.waiting.append((rating, saved))
        if len(self.waiting) == 1:  # the first to wait writes for all
            async with self.lock:
                await self.write()
        return await saved

    async def write(self) -> None:
        batch, self.waiting = self.waiting, []
        try:
            stored = await run_in_threadpool(save, self.study, [rating for rating, _ in batch])
        except Exception as error:
            for _, saved in batch:
                saved.set_exception(error)
        else:
            for (_, saved), outcome in zip(batch, stored, strict=True):
                saved.set_result(outcome)


def rating_routes(study: Study, raters: Mapping[str, str]) -> list[Route]:
    """The page at /rate/TOKEN. `raters` gives the holder of each token."""
    scale, commits = study.settings.scale, GroupCommit(study)
    html = render("rate.html", title="Rate the replies", scale=scale)

    async def page(request: Request) -> Response:
        holder_of(request, raters.get)
        return HTMLResponse(html)

    async def pairs(request: Request) -> Response:
        rater = holder_of(request, raters.get)
        return as_json(await run_in_threadpool(pairs_of, study, rater))

    async def score(request: Request) -> Response:
        rater, given = holder_of(request, raters.get), await body_of(request, Score)
        if given.score not in scale.scores:
            raise Refusal(scale.rule)
        if not await commits.save(Rating(rater, given.item, int(given.score))):
            raise Refusal("that pair is not one of yours")
        return as_json({"saved": True})

    return [
        Route(PATH + "/{token}", page),
        Route(PATH + "/{token}/pairs", pairs),
        Route(PATH + "/{token}/score", score, methods=["POST"]),
    ]
