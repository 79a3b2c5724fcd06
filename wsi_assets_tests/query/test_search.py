import calendar
import json
import random

import pytest

from wsi_assets.query.search import count, page
from wsi_assets_tests.walkthroughs import follow


@pytest.fixture(scope="module")
def result(papers):
    return papers.result("papers")


def marked(hit):
    return [hit["text"][start:end] for start, end in hit["highlights"]]


def period(date):
    year, month, day = (*map(int, date.split("-")), None, None)[:3]
    last = day or calendar.monthrange(year, month or 12)[1]
    return (year, month or 1, day or 1), (year, month or 12, last)


def test_filters_keep_exactly_the_documents_that_meet_them_all(result, abstracts):
    generator, sizes = random.Random(0), set()
    dates = ["2009", "2009-06", "2009-06-30", "2009-07", "2012-02-28", "2012-02-29", "2020"]
    for _ in range(200):
        since, until = sorted(generator.sample(dates, 2))
        since, until = generator.choice([since, None]), generator.choice([until, None])
        like, columns = generator.choice(abstracts), generator.sample(["journal", "country"], 2)
        where = {column: like[column] for column in columns[: generator.randrange(3)]}
        expected = [
            (row["id"], row["title"], row["date"] or None)
            for row in abstracts
            if where.items() <= row.items()
            and (not since or (row["date"] and period(row["date"])[0] >= period(since)[0]))
            and (not until or (row["date"] and period(row["date"])[1] <= period(until)[1]))
        ]
        query = generator.choice(["swine", "sample 19", "19"])
        hits, _ = page(result, query, 100, since=since, until=until, where=where)
        assert sorted((h["document_id"], h["title"], h["date"]) for h in hits) == sorted(expected)
        assert count(result, query, since=since, until=until, where=where) == len(expected)
        sizes.add(len(expected))
    assert len(sizes) > 10


@pytest.mark.parametrize("query", ["swine", "swine@0 farm", "swine flu", "swine the", "the"])
def test_pages_add_up_to_the_whole(result, query):
    whole, _ = page(result, query, 1000)
    pages = [page(result, query, 7, offset) for offset in range(0, len(whole) + 7, 7)]
    assert [hit for hits, _ in pages for hit in hits] == whole
    assert {total for _, total in pages} - {None} == {len(whole)} == {count(result, query)}


def test_every_term_is_highlighted_and_the_first_content_word_is_the_hit(result):
    hits, _ = page(result, "The 2009 pandemics catch", 100)
    assert len(hits) == 6
    for hit in hits:
        assert marked(hit) == ["caught", "the", "2009", "pandemic"]
        assert hit["text"][hit["start"] : hit["end"]] == "pandemic"


def test_command_line_shows_every_term_however_far_apart(finished):
    def first_line(query):
        return finished("search", "bass", query, "--limit", 1).partition("]  ")[2].strip()

    after, before = first_line("boat sank"), first_line("sank boat")
    assert after.startswith("The 0th boat carried") and after.endswith("It sank")
    assert after.count("…") == 1 and len(after) < 150
    assert before.startswith("…") and before.endswith("boat carried salt to the harbour. It sank")
    assert before.count("…") == 1


def test_numbers_and_function_words_match_whole_words_only(result):
    assert count(result, "2001") == 16
    assert count(result, "200") == count(result, "009") == count(result, "swine he") == 0
    assert page(result, "2001")[0][0]["sense"] is None
    assert marked(page(result, "t-cell")[0][0]) == ["T-cells"]
    assert count(result, "B-cell") == count(result, ".*") == count(result, "(") == 0


def test_command_line_filters_pages_and_counts(papers, abstracts):
    journal = "O'Neill's = Review"
    command = ("search", "papers", "swine", "--where", f"Journal={journal}", "--since", 2010)
    expected = sum(row["journal"] == journal and row["date"] > "2010" for row in abstracts)
    assert json.loads(papers(*command, "--count")) == len(papers.json(*command)) == expected
    _, out, err = papers.call(*command, "--limit", 2, "--offset", 1)
    assert len(out.splitlines()) == 2
    assert f"Hits 2 to 3 of {expected}. For the next: --offset 3" in err
    assert papers.json(*command, "--offset", 10**30) == []


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["--where", "jurnal=x"], "Its columns are 'country', 'journal'"),
        (["--where", "journal"], "COLUMN=VALUE"),
        (["--where", "journal=a", "--where", "journal=b"], "two values"),
        (["--since", "2019-13"], "2019-03-04"),
        (["--until", "yesterday"], "not a date"),
        (["--since", "2020", "--until", "2019"], "Swap"),
        (["swine"] * 20, "1 to 20"),
    ],
)
def test_bad_filter_gets_a_message(papers, arguments, expected):
    assert expected in papers.error("search", "papers", "swine", *arguments)


def test_dates_are_refused_for_a_corpus_that_has_none(finished):
    assert "date_column" in finished.error("search", "bass", "bass", "--since", 2019)


def test_walk_through_finds_only_the_influenza_sense(papers, tmp_path):
    (sense,) = {hit["sense"] for hit in papers.json("search", "papers", "swine flu")}
    home = papers.copied(tmp_path).home
    (other,) = {hit["sense"] for hit in papers.json("search", "papers", "swine barley")}
    # The capital keeps the first replacement from being replaced in its turn.
    printed = follow("search.md", home, {"swine@0": other.capitalize(), "swine@1": sense})
    hits = [line for text in printed for line in text.splitlines() if line.startswith(sense)]
    assert any('"influenza"  [flu-' in line for line in hits)
    assert not any("[farm-" in line for line in hits)
    assert "influenza" in (home / "influenza.csv").read_text("utf-8")
