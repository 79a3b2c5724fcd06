import pytest

from wsi_assets.sources.discovery import discover
from wsi_assets.sources.document import Columns
from wsi_assets.sources.formats import read_documents


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def read():
    def read(path, **columns):
        files = discover([path]).files
        return [document for file in files for document in read_documents(file, Columns(**columns))]

    return read
