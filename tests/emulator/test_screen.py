from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from emulator.errors import BadScreenError, ScreenTooLargeError
from emulator.geometry import Box, Point
from emulator.screen import MAX_DEPTH, MAX_NODES, Screen
from emulator.virtual import VirtualPhone

quick = settings(max_examples=100, deadline=None, derandomize=True)
boxes = st.builds(Box, *[st.integers(-3000, 3000)] * 4)
texts = st.text(st.characters(exclude_categories=["Cs", "Cc", "Cn"]), max_size=8)
trees = st.recursive(st.tuples(texts, boxes, st.just([])), lambda t: st.tuples(texts, boxes, st.lists(t)), max_leaves=8)


def write(parent, forest):
    for text, box, children in forest:
        write(etree.SubElement(parent, "node", text=text, bounds="[{},{}][{},{}]".format(*box)), children)
    return parent


def read(nodes):
    return [(node.text, node.bounds, read(node.children)) for node in nodes]


def ancestors(node):
    return [node, *ancestors(node.parent)] if node else []


@quick
@given(st.lists(trees, max_size=3))
def test_any_tree_reads_back_with_its_structure(forest):
    screen = Screen(etree.tostring(write(etree.Element("hierarchy"), forest), encoding="unicode"))
    assert read(screen.windows) == forest
    for number, node in enumerate(screen.nodes):
        assert (node.number, node.depth) == (number, len(ancestors(node)) - 1)
        assert screen.subtree(node) == [other for other in screen.nodes if node in ancestors(other)]
        assert screen.subtree(node) == [other for other in screen.nodes if node.holds(other)]


DUMP = VirtualPhone().dump()


@quick
@given(st.integers(0, len(DUMP)), st.integers(0, 40), st.text(st.characters(), max_size=6))
def test_a_damaged_dump_is_read_or_refused_with_a_clear_error(at, cut, insert):
    with suppress(BadScreenError):
        assert Screen(DUMP[:at] + insert + DUMP[at + cut :]).bounds.area > 0


@quick
@given(boxes, boxes, st.builds(Point, st.integers(-3000, 3000), st.integers(-3000, 3000)))
def test_an_overlap_holds_what_both_boxes_hold(one, other, point):
    assert one.overlap(other).holds(point) == (one.holds(point) and other.holds(point))
    assert one.holds(one.centre) == (one.area > 0)


@pytest.mark.parametrize(
    "xml",
    [
        "",
        "<hierarchy>",
        "<html/>",
        "<hierarchy><view/></hierarchy>",
        '<hierarchy><node bounds="wide"/></hierarchy>',
        '<hierarchy><node text="&undefined;"/></hierarchy>',
        '<!DOCTYPE hierarchy [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;">]><hierarchy><node text="&b;"/></hierarchy>',
    ],
)
def test_bad_xml_names_the_way_out(xml):
    with pytest.raises(BadScreenError, match="uiautomator dump"):
        Screen(xml)


def test_an_external_entity_is_never_read(tmp_path):
    (file := tmp_path / "private").write_text("<node text='private'/>")
    with pytest.raises(BadScreenError, match="never expanded"):
        Screen(f'<!DOCTYPE hierarchy [<!ENTITY e SYSTEM "{file.as_uri()}">]><hierarchy>&e;</hierarchy>')


def test_the_limits_are_exact():
    def deep(count):
        return f"<hierarchy>{'<node>' * count}{'</node>' * count}</hierarchy>"

    def wide(count):
        return f"<hierarchy>{'<node/>' * count}</hierarchy>"

    assert (len(Screen(deep(MAX_DEPTH)).nodes), len(Screen(wide(MAX_NODES)).nodes)) == (MAX_DEPTH, MAX_NODES)
    for xml in (deep(MAX_DEPTH + 1), deep(50_000), wide(MAX_NODES + 1)):
        with pytest.raises(ScreenTooLargeError):
            Screen(xml)


def test_attributes_are_optional_and_a_shown_hint_is_no_content():
    field = '<node class="android.widget.EditText" text="Phone" hint="Phone"/>'
    bare, empty = Screen(f"\ufeff<?xml version='1.0' encoding='UTF-8'?><hierarchy><node/>{field}</hierarchy>").nodes
    assert (bare.enabled, bare.visible, bare.clickable, bare.editable) == (True, True, False, False)
    assert (empty.editable, empty.content) == (True, "")


def test_half_a_surrogate_pair_can_be_hashed_and_stored():
    screen = Screen('<hierarchy><node text="a\ud83d"/></hierarchy>')
    assert (screen.nodes[0].text, screen.id) == ("a?", Screen(screen.xml.encode().decode()).id)
