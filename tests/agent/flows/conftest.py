import pytest

from tests.conftest import SUCCEEDED, ending


@pytest.fixture
def basket(tapwise):
    """The demo phone, signed in to Basket and on its main page."""
    app = tapwise()
    app.phone.state["basket user"] = "ada@example.com"
    assert ending(app.do("Open Basket.")) == SUCCEEDED
    return app


def stored(app):
    return b"".join(file.read_bytes() for file in app.data.iterdir() if file.is_file())
