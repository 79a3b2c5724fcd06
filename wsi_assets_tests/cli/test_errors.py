import subprocess
import sys

import pytest
import transformers

from wsi_assets_tests.texts import MODEL

ROWS = [{"id": "1", "text": "The bass swam away."}]


def test_missing_file_or_column_declares_nothing(empty):
    assert "nowhere.csv" in empty.error("add", "c", empty.home / "nowhere.csv")
    message = empty.error("add", "c", empty.write(ROWS), "--text-column", "body")
    assert '"body"' in message
    assert "--text-column" in message
    assert not (empty.home / "wsi.toml").exists()


def test_a_file_cannot_command_the_terminal_through_an_error(empty):
    (empty.home / "a.csv").write_text("id,\x1b[2Jbody\n1,The bass swam away.\n")
    message = empty.error("add", "c", empty.home / "a.csv", "--text-column", "text")
    assert "Its columns are id,  [2Jbody" in message


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ('[corpus.c]\nsource = "a"\nshards = 0', "bad shards"),
        ('[corpus.c]\nsource = "a"\nmethod = "best"', "'paper'"),
        ('[corpus.c]\nsource = "a"\nshard = 2', "Did you mean shards"),
        ("[corpus.c]\nsource = [", "not valid TOML"),
        ("[corpus.c]\nmin_occurrences = 2000", "above its sample_size"),
        ("[corpus.c]", "wsi add c PATH"),
        ("shards = 2", "[corpus.NAME]"),
        ("", 'no corpus "c"'),
    ],
)
def test_bad_setting_is_named(empty, settings, expected):
    (empty.home / "wsi.toml").write_text(settings)
    assert expected in empty.error("run", "c")


def test_bad_options_are_named(empty):
    source = empty.write(ROWS)
    assert "cannot name a corpus" in empty.error("add", "../up", source)
    assert 'language "xx"' in empty.error("add", "c", source, "--language", "xx")
    assert "inverted_index" in empty.error("run", "demo", "--until", "index")
    assert "wsi add c PATH" in empty.error("add", "c")


def test_adding_again_keeps_comments_and_guards_the_source(empty):
    (empty.home / "wsi.toml").write_text("# Mine\n")
    empty("add", "c", empty.write(ROWS), "--shards", 3)
    assert empty.json("add", "c", empty.write(ROWS), "--model", MODEL)["shards"] == 3
    other = empty.write(ROWS, "other.jsonl")
    assert "--replace" in empty.error("add", "c", other)
    assert empty.json("add", "c", other, "--replace")["source"] == ["other.jsonl"]
    assert (empty.home / "wsi.toml").read_text().startswith("# Mine\n")


def test_model_that_cannot_be_fetched(empty):
    empty("add", "c", empty.write(ROWS), "--model", "not a/hub/name")
    message = empty.error("run", "c")
    assert "cannot be fetched" in message
    assert "namespace/repo_name" in message
    assert empty.states("c")["substitutes"] == "failed"


def test_model_without_a_trained_head(empty):
    config = transformers.BertConfig(hidden_size=24, num_hidden_layers=1, intermediate_size=8)
    transformers.BertModel(config).save_pretrained(empty.home / "headless")
    transformers.AutoTokenizer.from_pretrained(MODEL).save_pretrained(empty.home / "headless")
    empty("add", "c", empty.write(ROWS), "--model", empty.home / "headless")
    assert "no trained prediction head" in empty.error("run", "c")


def test_corpus_of_no_content_words(empty):
    empty("add", "c", empty.write([{"text": "1984, and the 21st"}]), "--model", MODEL)
    assert "no content words" in empty.error("run", "c")


def test_installed_command_shows_a_message_and_no_traceback(tmp_path):
    command = [sys.executable, "-m", "wsi_assets.cli", "senses", "demo", "bass"]
    ended = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert ended.returncode == 1
    assert ended.stderr == 'error: Corpus "demo" has no finished run yet. Run: wsi run demo\n'


def test_interrupt_that_lands_in_a_finaliser_still_stops_the_command():
    program = """if True:
        import signal, time, weakref
        from wsi_assets.cli import app

        signal.signal(signal.SIGINT, signal.default_int_handler)

        @app.app.command()
        def wait():
            weakref.finalize(set(), signal.raise_signal, signal.SIGINT)
            time.sleep(20)

        app.main()
    """
    assert subprocess.run([sys.executable, "-c", program, "wait"], check=False).returncode == 130
