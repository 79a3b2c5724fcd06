"""The JSON API. Each route is one call to the library."""

from typing import Annotated, Any

from fastapi import APIRouter, Body, Depends, Path, Query, Request

from wsi_assets.errors import QueryError
from wsi_assets.explorer import answers
from wsi_assets.explorer.results import Results
from wsi_assets.query import editing
from wsi_assets.query import search as searching
from wsi_assets.query.ambiguous import ambiguous_words
from wsi_assets.query.comparison import compare, differing_words
from wsi_assets.query.filters import parse_where
from wsi_assets.query.graph import substitute_graph
from wsi_assets.query.groups import groupings
from wsi_assets.query.neighbours import neighbours as nearest
from wsi_assets.query.result import Result
from wsi_assets.query.senses import describe_senses
from wsi_assets.query.shares import differing_words_by
from wsi_assets.query.shares import shares as count_shares

router = APIRouter(prefix="/api/corpora", responses={"4XX": {"model": answers.Problem}})


async def _results(request: Request) -> Results:
    return request.app.state.results


async def _filters(
    since: Annotated[str | None, Query(description="2019, 2019-03 or 2019-03-04.")] = None,
    until: Annotated[str | None, Query(description="This period is included.")] = None,
    where: Annotated[list[str] | None, Query(description="COLUMN=VALUE.")] = None,
) -> dict[str, Any]:
    return {"since": since, "until": until, "where": parse_where(where or [])}


_NAME = r"^[\w-]+$"
Open = Annotated[Results, Depends(_results)]
Filters = Annotated[dict[str, Any], Depends(_filters)]
Name = Annotated[str, Path(pattern=_NAME, description="The corpus.")]
Other = Annotated[str, Query(pattern=_NAME, description="Another corpus.")]
Terms = Annotated[str, Query(description="bass@2, bass, or several terms.")]
Word = Annotated[str, Query(description="Any form of a word, or bass@* for exactly that lemma.")]
By = Annotated[str, Query(description="year, month, decade or a column.")]
Limit = Annotated[int, Query(ge=1, le=1000)]


@router.get("")
def corpora(results: Open) -> list[str]:
    """The corpora that have a finished run."""
    return results.names()


@router.get("/{name}", response_model=answers.Corpus)
def corpus(results: Open, name: Name) -> Any:
    """How a corpus was made, and what it can be filtered and grouped by."""

    def describe(result: Result) -> dict[str, Any]:
        index = result.search_index
        own = {"has_dates": index.has_dates, "columns": index.columns}
        return result.settings | own | {"name": name, "groupings": groupings(result)}

    return results.ask(name, describe)


@router.get("/{name}/search", response_model=list[answers.Hit])
def search(
    results: Open,
    name: Name,
    q: Terms,
    filters: Filters,
    limit: Limit = 20,
    offset: Annotated[int, Query(ge=0)] = 0,
) -> Any:
    """One page of hits."""
    return results.ask(name, searching.page, q, limit, offset, **filters)[0]


@router.get("/{name}/count")
def count(results: Open, name: Name, q: Terms, filters: Filters) -> int:
    """How many hits there are in all."""
    return results.ask(name, searching.count, q, **filters)


@router.get("/{name}/senses", response_model=list[answers.Sense])
def senses(results: Open, name: Name, word: Word) -> Any:
    """A word's senses, most frequent first."""
    return results.ask(name, describe_senses, word)


@router.get("/{name}/words", response_model=list[answers.Word])
def words(results: Open, name: Name, limit: Limit = 12) -> Any:
    """Common words that have clearly different senses."""
    return results.ask(name, ambiguous_words, limit)


@router.get("/{name}/neighbours", response_model=list[answers.Neighbour])
def neighbours(results: Open, name: Name, token: str, limit: Limit = 10) -> Any:
    """The nearest vectors of a sense or word."""
    return results.ask(name, nearest, token, limit)


@router.get("/{name}/graph", response_model=answers.Graph)
def graph(results: Open, name: Name, word: Word) -> Any:
    """A word's main substitutes, linked where they are proposed together."""
    return results.ask(name, substitute_graph, word)


@router.get("/{name}/shares", response_model=answers.Shares)
def shares(results: Open, name: Name, word: Word, by: By) -> Any:
    """The count and share of each sense in each group."""
    return results.ask(name, count_shares, word, by)


@router.get("/{name}/comparison", response_model=answers.Comparison)
def comparison(results: Open, name: Name, other: Other, word: Word) -> Any:
    """The senses that two corpora share and do not share."""
    return results.ask_both(name, other, lambda a, b: compare(a, b, word))


@router.get("/{name}/differences", response_model=list[answers.Difference])
def differences(
    results: Open,
    name: Name,
    other: Annotated[str | None, Query(pattern=_NAME)] = None,
    by: str | None = None,
    limit: Limit = 20,
) -> Any:
    """The words that differ most, from `other` or between the groups of `by`."""
    if by is not None and other is None:
        return results.ask(name, results.remembered(differing_words_by), by, limit)
    if other is not None and by is None:
        rank = results.remembered(differing_words)
        return results.ask_both(name, other, lambda a, b: rank(a, b, limit))
    raise QueryError("Give either other or by.")


@router.get("/{name}/edits", response_model=list[answers.Edit])
def edits(results: Open, name: Name) -> Any:
    """The edits that stand, oldest first."""
    return results.ask(name, editing.history)


@router.post("/{name}/edits/merge", response_model=answers.Edit)
def merge(results: Open, name: Name, senses: Annotated[list[str], Body(embed=True)]) -> Any:
    """Show these senses of one word as the first of them."""
    return editing.merge(results.latest(name), senses)


@router.post("/{name}/edits/label", response_model=answers.Edit)
def label(
    results: Open, name: Name, sense: Annotated[str, Body()], text: Annotated[str, Body()]
) -> Any:
    """Name a sense. An empty text takes its label off."""
    return editing.label(results.latest(name), sense, text)


@router.post("/{name}/edits/undo", response_model=answers.Edit)
def undo(results: Open, name: Name, number: Annotated[int | None, Body(embed=True)] = None) -> Any:
    """Take back the latest edit, or the one of that number."""
    return editing.undo(results.latest(name), number)
