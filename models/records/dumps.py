"""Writes views from other formats as a uiautomator dump."""

import re

from lxml import etree

from emulator.geometry import Box

Element = etree._Element

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def add_view(parent: Element, class_name: str, box: Box, attributes: dict[str, str | bool]) -> Element:
    words = {
        name: "true" if value is True else _NOT_IN_XML.sub(" ", value)
        for name, value in ({"class": class_name} | attributes).items()
        if value
    }
    return etree.SubElement(parent, "node", words, bounds="[{},{}][{},{}]".format(*box))
