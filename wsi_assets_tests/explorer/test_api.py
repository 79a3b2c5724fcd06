import re
from functools import partial
from pathlib import Path

import httpx
import pytest

from wsi_assets.explorer.ports import listen
from wsi_assets.explorer.results import Results
from wsi_assets.home import Home
from wsi_assets.query.shares import differing_words_by
from wsi_assets.store.atomic import read_json, write_json
from wsi_assets_tests.texts import documents

pytest_plugins = ["wsi_assets_tests.two_corpora"]

LABEL = "/api/corpora/bass/edits/label", {"sense": "bass@0", "text": "first"}


@pytest.mark.parametrize(
    ("route", "command"),
    [
        ("bass/search?q=bass+trout&limit=3", "search bass bass trout --limit 3"),
        ("diary/search?q=bass&where=place=indoors", "search diary bass --where place=indoors"),
        ("bass/senses?word=basses", "senses bass basses"),
        ("bass/neighbours?token=bass@1", "neighbours bass bass@1"),
        ("diary/shares?word=bass&by=year", "compare diary bass --by year"),
        ("bass/comparison?other=diary&word=bass", "compare bass diary bass"),
        ("bass/differences?other=diary", "compare bass diary"),
        ("bass/differences?by=topic", "compare bass --by topic"),
    ],
)
def test_api_answers_as_the_command_line_does(two, client, route, command):
    assert client.get(f"/api/corpora/{route}").json() == two.json(*command.split()) != []


@pytest.mark.parametrize(
    ("route", "status", "message"),
    [
        ("bass/senses?word=troutt", 400, "Did you mean trout?"),
        ("bass/search?q=bass&limit=1001", 400, "query.limit"),
        ("bass/search?q=bass&where=topic", 400, "COLUMN=VALUE"),
        ("bass/differences", 400, "either other or by"),
        ("bass/comparison?word=bass&other=../bass", 400, "query.other"),
        ("base/senses?word=bass", 404, "Did you mean bass?"),
        ("demo/senses?word=bass", 409, "wsi run demo"),
    ],
)
def test_mistakes_are_answered_with_the_fix(client, route, status, message):
    answer = client.get(f"/api/corpora/{route}")
    assert answer.status_code == status
    assert message in answer.json()["error"]


def test_graph_links_substitutes_mostly_within_their_sense(client):
    graph = client.get("/api/corpora/bass/graph?word=bass").json()
    senses = {node["word"]: node["sense"] for node in graph["nodes"]}
    assert senses["trout"] != senses["guitar"]
    own = list(senses.values())
    within = [own[link["source"]] == own[link["target"]] for link in graph["links"]]
    assert sum(within) > 0.8 * len(within)


@pytest.mark.parametrize("origin", ["http://example.test", "null", "http://127.0.0.1:1"])
def test_edits_from_other_origins_are_refused(editable, client, origin):
    route, body = LABEL
    assert client.post(route, json=body, headers={"Origin": origin}).status_code == 403
    assert client.get("/api/corpora/bass/edits").json() == []
    assert client.post(route, json=body).json() == editable.json("edit", "bass", "list")[0]


@pytest.mark.parametrize("path", ["/", "/api/corpora"])
def test_other_host_names_are_refused(client, path):
    hosts = {"localhost:9000": 200, "example.test": 403, "localhost.example.test": 403}
    assert {host: client.get(path, headers={"Host": host}).status_code for host in hosts} == hosts


def test_docs_list_every_route(client):
    page = (Path(__file__).parents[2] / "docs" / "explorer.md").read_text("utf-8")
    listed = set(re.findall(r"^\| `(?:GET|POST) (\S+)`", page, re.M))
    assert listed == set(client.get("/api/openapi.json").json()["paths"])


def test_new_result_is_served_without_a_restart(changeable, served):
    with served(changeable) as client:
        assert client.get("/api/corpora/bass/count?q=bass").json() == 80
        changeable.write([*documents(), {"id": "new", "text": "He caught a bass.", "topic": ""}])
        changeable("run", "bass")
        assert client.get("/api/corpora/bass/count?q=bass").json() == 81


def test_question_that_a_run_overtakes_is_asked_again(two):
    results, asked = Results(Home.at(two.home)), []

    def overtaken_once(result):
        asked.append(result)
        if len(asked) == 1:
            write_json(result.root / "current.json", read_json(result.root / "current.json"))
            raise FileNotFoundError
        return result

    assert results.ask("bass", overtaken_once) is results.latest("bass") is not asked[0]


def test_ranking_is_kept_until_an_edit(editable, client):
    results = Results(Home.at(editable.home))
    rank = partial(results.ask, "bass", results.remembered(differing_words_by), "topic")
    assert rank() is rank()

    route = "/api/corpora/bass/differences?by=topic"
    before = client.get(route).json()
    editable("edit", "bass", "merge", "bass@0", "bass@1")
    assert client.get(route).json() == editable.json("compare", "bass", "--by", "topic") != before


def test_serve_listens_on_loopback_without_torch_or_dagster(two):
    log = two.home / "imports.log"
    with log.open("w") as imports, two.serving("-X", "importtime", stderr=imports) as address:
        assert address.startswith("http://127.0.0.1:")
        route = "api/corpora/bass/differences?other=diary"
        assert httpx.get(address + route, trust_env=False, timeout=60).json()
    imported = set(re.findall(r"\| +(\w+)$", log.read_text(), re.M))
    assert imported & {"fastapi", "torch", "dagster"} == {"fastapi"}


@pytest.mark.parametrize("command", ["serve", "ui"])
def test_taken_port_is_explained(empty, command):
    with listen(0) as taken:
        assert "Pass another --port" in empty.error(command, "--port", taken.getsockname()[1])
