"""German sentences in which "Bank" is a bench or a bank."""

_PEOPLE = ["Der alte Mann", "Meine Tante", "Unser Nachbar", "Die junge Frau", "Ihr Bruder"]
_SENTENCES = {
    "bench": [
        "{} saß im Park auf einer Bank unter den Bäumen und las ein Buch.",
        "{} setzte sich auf die hölzerne Bank vor dem Haus und ruhte sich aus.",
        "{} schlief auf einer Bank im Garten ein, weil die Sonne so warm war.",
        "{} legte sich müde auf die Bank neben dem Ofen.",
    ],
    "money": [
        "{} hat bei der Bank einen Kredit mit niedrigen Zinsen aufgenommen.",
        "{} eröffnete ein Konto bei einer großen Bank in Frankfurt.",
        "{} schuldet der Bank viel Geld und kann die Raten nicht zahlen.",
        "{} kaufte Aktien der Bank, nachdem sie hohe Gewinne gemeldet hatte.",
    ],
}


def german_documents():
    """Rows with `id` and `text`. An id starts with the meaning."""
    return [
        {"id": f"{meaning}-{n}-{m}", "text": sentence.format(who)}
        for meaning, sentences in _SENTENCES.items()
        for n, sentence in enumerate(sentences)
        for m, who in enumerate(_PEOPLE)
    ]
