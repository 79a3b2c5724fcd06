"""What the API answers with. These check each answer, and describe it in the OpenAPI document."""

from pydantic import BaseModel, Field

Span = tuple[int, int]


class Problem(BaseModel):
    error: str = Field(description="The cause and the fix.")


class Corpus(BaseModel):
    name: str
    model: str
    method: str
    has_dates: bool
    columns: list[str] = Field(description="What `where` can name.")
    groupings: list[str] = Field(description="What `by` can name.")


class Hit(BaseModel):
    """Offsets count Unicode code points in `text`, which is one passage."""

    document_id: str
    title: str | None
    date: str | None
    text: str
    start: int
    end: int
    sense: str | None
    label: str | None
    confidence: float | None
    highlights: list[Span] = Field(description="Where each term of the query is.")


class Named(BaseModel):
    sense: str = Field(examples=["bass@2"])
    label: str | None
    representatives: list[str]


class Counted(Named):
    count: int


class Sense(Counted):
    examples: list[str]
    highlights: list[Span] = Field(description="Where the word is in each example.")


class Word(BaseModel):
    word: str
    senses: list[Counted]


class Neighbour(BaseModel):
    token: str
    label: str | None
    similarity: float


class Node(BaseModel):
    word: str
    sense: str
    count: int = Field(description="How often it was proposed, in a sample of the uses.")


class Link(BaseModel):
    source: int = Field(description="A place in `nodes`.")
    target: int
    strength: float


class Graph(BaseModel):
    nodes: list[Node]
    links: list[Link]


class Share(BaseModel):
    sense: str
    count: int
    share: float


class Group(BaseModel):
    group: str
    count: int
    senses: list[Share]


class Shares(BaseModel):
    word: str
    senses: list[Sense]
    by: str
    groups: list[Group]
    left_out: int = Field(description="Uses in documents that are in no group.")


class ComparedSense(Sense):
    corpus: str
    share: float


class Meaning(BaseModel):
    shared: bool
    similarity: float = Field(description="To the nearest sense in the other corpus.")
    senses: list[ComparedSense]


class Comparison(BaseModel):
    word: str
    corpora: list[str]
    meanings: list[Meaning]
    cautions: list[str]


class Typical(Named):
    group: str
    share: float


class Difference(BaseModel):
    word: str
    difference: float = Field(description="From 0 to 1, less what chance could explain.")
    count: int
    contrast: list[Typical]


class Edit(BaseModel):
    number: int
    action: str
    senses: list[str]
    text: str | None
    time: str
    problem: str | None = Field(description="Why it no longer applies.")
