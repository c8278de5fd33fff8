"""A feed that grows without a sign."""

from tests.agent.controls.phones import Button, Scrolling
from tests.conftest import SUCCEEDED, ending


class Feed(Scrolling):
    """Its next rows arrive during the first drag that moves nothing."""

    def draw(self, phone):
        [view] = super().draw(phone)
        drag = view.drag

        def drag_and_fetch(start, end):
            before = self.offset
            drag(start, end)
            self.height = 7000 if self.offset == before > 0 else self.height

        view.drag = drag_and_fetch
        return [view]


def test_a_long_list_gets_a_second_drag_at_its_end(on_page):
    rows = [Button(f"Track {n}", (0, 252 + 168 * n, 1080, 420 + 168 * n)) for n in range(40)]
    t = on_page(Feed(rows, height=252 + 168 * 28))
    assert (ending(t.do("Tap Track 35.")), t.phone.pressed) == (SUCCEEDED, ["Track 35"])
