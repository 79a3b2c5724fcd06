import sys

from wsi_assets.cli.asking import print_senses
from wsi_assets.cli.terminal import bold, listed


def test_one_of_a_thing_is_singular():
    counts = {"lemmas": 1, "sense_vectors": 1, "senses_split": 1, "no_substitutes": 1, "files": 21}
    assert listed(counts) == "1 lemma, 1 sense vector, 1 sense split, 1 no substitutes, 21 files"


def test_example_shows_which_use_of_the_word_it_means(capsys, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    sense = {"sense": "bank@0", "label": None, "count": 1, "representatives": ["shore"]}
    print_senses([sense | {"examples": ["A bank on the bank."], "highlights": [[14, 18]]}])
    assert f"A bank on the {bold('bank')}." in capsys.readouterr().out
