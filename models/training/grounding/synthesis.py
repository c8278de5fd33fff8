"""Commands for real screens, and harder screens for them: look-alikes, removed targets, twins, stripped labels."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from models.english.numbers import ORDINAL_WORDS
from models.english.synonyms import groups
from models.english.targets import THINGS
from models.step import SWITCH_KINDS, Kind, Step, words
from models.training.grounding import ricosca
from models.training.grounding.ricosca import TYPE_WORDS, is_named
from models.training.grounding.staging import Command, Stage, relabelled, span_of
from models.wording import wording

_ORDINALS = ORDINAL_WORDS[:6]
_THINGS = sorted(THINGS)


class Synthesiser(Stage):
    """Makes commands for one screen. Each rule gives one, or None where the screen does not lend itself to it."""

    def commands(self, count: int) -> Iterator[Command]:
        rules: dict[Callable[[], Command | None], float] = {
            self.exact: 2,
            self.reworded: 3,
            self.planted_synonym: 1.2,
            self.shortened: 2.5,
            self.look_alike: 1.5,
            self.removed: 2,
            self.elsewhere: 1.5,
            self.paper: 1.5,
            self.counted: 1.5,
            self.twins: 1.5,
            self.stripped: 1.5,
            self.field: 2.5,
            self.switch: 1.5,
            self.intent: 0.8,
            self.blank: 1,
            self.beside: 1,
        }
        for _ in range(4 * count if self.targets else 0):
            if count and (command := self.random.choices(list(rules), list(rules.values()))[0]()):
                count -= 1
                yield command

    def exact(self) -> Command | None:
        if not (found := self.pick(self.named)):
            return None
        name = found.label
        if self.chance(0.12):
            name = name.removesuffix("s") if name.endswith("s") else f"{name}s"
        elif self.chance(0.04) and len(name) > 6:
            slip = self.random.randrange(2, len(name) - 1)
            name = name[:slip] + name[slip + 1 :] if name[slip].isalpha() else name
        return Command(self.say(name, found), self.objects, found)

    def reworded(self) -> Command | None:
        known = [(found, names) for found in self.targets if (names := self.vocabulary.other_names(found))]
        if not known:
            return None
        found, names = self.random.choice(known)
        name = (self.chance(0.15) and self.vocabulary.intent(found.label)) or self.random.choice(names)
        if any(
            o is not found and wording(o.label).key in (wording(name).key, wording(found.label).key)
            for o in self.targets
        ):
            return None
        return self.perhaps_removed(self.say(name, found), self.objects, found, 0.12)

    def planted_synonym(self) -> Command | None:
        if not (old := self.pick([found for found in self.named if found.role in ("row", "button", "switch")])):
            return None
        if self.vocabulary.wordings and self.chance(0.5):
            row = self.random.choice(self.vocabulary.wordings)
            names = [row["label"], *row["same"]]
        else:
            names = list(self.random.choice([group for group in groups() if group.section == "names"]).names)
        if len(names) < 2:
            return None
        name, label = self.random.sample(names, 2)
        if any(wording(found.label).key in (wording(name).key, wording(label).key) for found in self.objects):
            return None
        found = relabelled(old, label)
        return Command(self.say(name, found), self.swapped(old, found), found)

    def shortened(self) -> Command | None:
        """Part of a long label, or a label with a word on what it is or with words of its summary."""
        if not (found := self.pick(self.named)):
            return None
        parts = found.label.split()
        halves = re.split(r" & | and |, | \(|: | - ", found.label)
        if len(halves) > 1 and self.chance(0.6):
            name = self.random.choice((halves[0], halves[0], halves[1].strip(")")))
        elif len(parts) > 2 and self.chance(0.7):
            start = self.random.choice((0, 0, 1))
            kept = parts[start : start + self.random.randint(2, min(len(parts) - 1, 4))]
            dropped = self.random.sample(range(1, len(parts) - 1), (len(parts) - 1) // 2)
            gapped = [part for index, part in enumerate(parts) if index not in dropped]
            name = " ".join(kept if self.chance(0.55) or len(parts) > 7 else gapped)
        elif len(parts) == 2 and found.role == "row" and parts[1].lower() in THINGS:
            name = parts[0]
        elif len(parts) == 2 and found.role in ("icon", "field", "button") and self.chance(0.7):
            name = parts[found.role == "field" and self.chance(0.7)]
        elif found.details and self.chance(0.6):
            detail = " ".join(self.random.choice(found.details).split()[: self.random.choice((3, 8))])
            name = self.random.choice((detail, f"{found.label}, {detail}", f"{found.label} by {detail}"))
        else:
            form = self.random.choice(("{0} {1}", "{0} {1}", "{0} {1}", "{1} with {0}", "{1} named {0}", "new {0} {1}"))
            name = form.format(" ".join(parts[:5]), self.random.choice(_THINGS))
        stems = set(wording(name).stems)
        if any(o is not found and stems <= set(wording(o.label).stems) for o in self.targets):
            return None
        return self.perhaps_removed(self.say(name, found), self.objects, found, 0.1)

    def look_alike(self) -> Command | None:
        short = [found for found in self.named if len(found.label) < 30]
        if len(short) < 2:
            return None
        found, other = self.random.sample(short, 2)
        label = self.vocabulary.look_alike(found.label, self.random)
        if wording(label).key == wording(found.label).key:
            return None
        if self.chance(0.25) and all(wording(o.label).key != wording(label).key for o in self.objects):
            return Command(self.say(label, found), self.objects, None)
        if other.role != found.role:
            planted = relabelled(found, label)
            return Command(self.say(found.label, found), self.swapped(found, planted), None)
        return self.perhaps_removed(
            self.say(found.label, found), self.swapped(other, relabelled(other, label)), found, 0.6
        )

    def removed(self) -> Command | None:
        found = self.pick([found for found in self.named if found.role != "field"])
        return Command(self.say(found.label, found), self.swapped(found, None), None) if found else None

    def elsewhere(self) -> Command | None:
        """A target of another page of the app, or of a how-to."""
        if self.vocabulary.steps and self.chance(0.5):
            step = self.random.choice(self.vocabulary.steps)
        else:
            step = self.say(self.random.choice(self.app_labels), self.random.choice(self.targets))
        asked = wording(words(step.target))
        for found in self.targets:
            names = [found.label, *self.vocabulary.other_names(found)]
            if any(wording(name).words and set(wording(name).stems) <= set(asked.stems) for name in names):
                return None
        return Command(step, self.objects, None)

    def paper(self) -> Command | None:
        found = self.random.choice(self.targets)
        if not self.placed or self.chance(0.1):
            name = ricosca.by_name(found, self.objects, self.random)
        elif self.chance(0.4):
            name = ricosca.by_cell(found, self.objects, self.display, self.random)
        else:
            name = ricosca.by_neighbour(found, self.objects, self.random)
        return Command(Step("tap", target=span_of(name)), self.objects, found) if name else None

    def counted(self) -> Command | None:
        chosen = self.random.choice(self.targets)
        build = (chosen.role, chosen.node.resource_id, chosen.node.depth, chosen.bounds.width)
        alike = [o for o in self.targets if (o.role, o.node.resource_id, o.node.depth, o.bounds.width) == build]
        if len(alike) < 2:
            return None
        index = self.random.choice((0, 0, -1, self.random.randrange(min(len(alike), len(_ORDINALS)))))
        found, ordinal = alike[index], "last" if index < 0 else _ORDINALS[index]
        same_role = [o for o in self.targets if o.role == found.role]
        if found.label and all(o.label == found.label for o in alike):
            name = self.random.choice([found.label, *self.vocabulary.other_names(found)[:3]])
        elif found.role == "row" and len(alike) * 2 > len(same_role):
            name = self.random.choice(
                ("result", "result", "item", "option", "suggestion", *self.random.sample(_THINGS, 4))
            )
            name += f", {ricosca.short_name(found)}" if self.chance(0.15) else ""
        elif len(same_role) > max(index, 0) and same_role[index] is found:
            name = self.random.choice(TYPE_WORDS[found.role])
        else:
            return None
        if found.role != "row" and 8 * found.bounds.width > self.display.width < 8 * found.bounds.height:
            name = self.random.choice((name, "photo", "picture", "image", "thumbnail", "card"))
        context = self.random.choice(("", "", "", "in the list", "in the results"))
        return Command(Step("tap", target=span_of(f"{ordinal} {name}"), context=span_of(context)), self.objects, found)

    def twins(self) -> Command | None:
        """One of several objects of one name, told apart by its row or place. The row may have gone."""
        objects = self.objects
        repeated = [o for o in self.targets if o.label and o not in self.named and o.role in ("icon", "button")]
        repeated = repeated or [o for o in self.named if o.role == "icon" and o.listed]
        if not (found := self.pick(repeated)) or self.chance(0.2):
            if len(self.named) < 2:
                return None
            found, other = self.random.sample(self.named, 2)
            objects = self.swapped(other, relabelled(other, found.label))
        twins = [o for o in objects if o is not found and o.label == found.label]
        name = self.random.choice([found.label, found.label, *self.vocabulary.other_names(found)[:3]])
        rows = [o for o in objects if is_named(o) and o.label != found.label and o.node.holds(found.node)]
        beside = [o for side, o in ricosca.neighbours(found, objects) if side.startswith("to") and self.placed]
        if (row := self.pick(rows[-1:] or beside)) and row.label != found.label and self.chance(0.85):
            if sum(o.label == row.label for o in objects) > 1:
                return None
            if len(twins) == 0 and self.chance(0.3):
                vague = f"Next to {self.random.choice(('your', 'the'))} {self.random.choice(_THINGS)}"
                return Command(self.say(name, found, vague), objects, found)
            context = self.random.choice(("Next to {}", "Next to {}", "beside {}", "for {}", "in the {} row"))
            step = self.say(name, found, context.format(ricosca.short_name(row)))
            if self.chance(0.25):
                gone = (found, row) if self.chance(0.7) else (found,)
                return Command(step, [o for o in objects if o not in gone], None)
            return Command(step, objects, found)
        place = ricosca.cell(found, self.display)
        if not self.placed or not twins or any(ricosca.cell(o, self.display)[:10] == place[:10] for o in twins):
            return None
        return Command(self.say(name, found, place), objects, found)

    def stripped(self) -> Command | None:
        """An icon that has lost its description, and perhaps its resource id too."""
        if not (old := self.pick([o for o in self.named if o.role == "icon"])) or not self.placed:
            return None
        name = self.random.choice([old.label, *self.vocabulary.other_names(old)[:8]])
        keep_id, bare = self.chance(0.5), {}
        for found in self.objects:
            if found is old or (found.role == "icon" and self.chance(0.5)):
                identifier = found.identifier * keep_id
                bare[id(found)] = replace(
                    relabelled(found, identifier), identifier=identifier, source="identifier" if identifier else "none"
                )
        objects = [bare.get(id(found), found) for found in self.objects]
        step = self.say(name, old, self.place(old) if self.chance(0.7) else "")
        return self.perhaps_removed(step, objects, bare[id(old)], 0.12)

    def field(self) -> Command | None:
        fields = [found for found in self.targets if found.role == "field"]
        if not (found := self.pick(fields)):
            return None
        names = [found.label, found.identifier, " ".join(found.identifier.split()[-1:]), found.caption]
        names = [re.sub(r"^(enter|type|add|your) (your |a |the )?", "", name, flags=re.I) for name in names if name]
        names += self.vocabulary.other_names(found)[:2]
        name = " ".join(self.random.choice(names).split()[:3]) if names else ""
        stems = set(wording(name).stems)
        if any(o is not found and stems <= set(wording(f"{o.label} {o.identifier}").stems) for o in fields):
            return None
        if len(fields) == 1 and self.chance(0.3):
            name = self.random.choice(("", "text", "name", "title", "search", "message"))
        name = f"{name} {self.random.choice(TYPE_WORDS['field'])}".strip() if self.chance(0.7) else name
        step = Step("type", target=span_of(name), context=span_of(self.context(found)))
        if self.chance(0.25):
            step = replace(step, kind="tap")
        if "search" in f"{found.label} {found.identifier}".lower() and self.chance(0.5):
            step = replace(step, target=span_of(f"search {self.random.choice(('bar', 'box', 'field'))}"))
        if "search" in words(step.target) and self.chance(0.4):
            # Many a search bar is a button until it is touched.
            button = replace(found, role=self.random.choice(("button", "row")), node=replace(found.node, focused=False))
            return Command(step, self.swapped(found, button), button)
        return self.perhaps_removed(step, self.objects, found, 0.2)

    def intent(self) -> Command | None:
        """What is to be done, and to what, with no word on the button: "Confirm the deletion"."""
        verbs = self.random.choice([group.names for group in groups() if group.section == "verbs"])
        able = [o for o in self.named if o.role in ("button", "icon") and set(wording(o.label).words[:1]) & set(verbs)]
        if len(able) != 1:
            return None
        titles = [found.label for found in self.objects if not found.touchable and is_named(found)]
        about = " ".join(titles[0].split()[-2:]) if titles and self.chance(0.5) else self.random.choice(_THINGS)
        verb = self.random.choice((*verbs[:3], *wording(able[0].label).words[:1]))
        thing = self.random.choice(("", "", "new ", "selected ", "current ")) + about
        whole, parted = (
            Step("tap", target=span_of(f"{verb} the {thing}")),
            Step("tap", verb=span_of(verb), target=span_of(thing)),
        )
        return Command(self.random.choice((whole, parted)), self.objects, able[0])

    def beside(self) -> Command | None:
        """A row's switch or arrow, known only by the row."""
        switches = [found for found in self.named if found.switch]
        rows = [
            o for o in self.named if o.role == "row" and sum(o.node.holds(other.node) for other in self.targets) == 1
        ]
        if not (found := self.pick(switches or rows)) or (not switches and self.chance(0.7)):
            return None
        nouns = (*TYPE_WORDS[found.role], "box", "slider", "button", "circle") if switches else ("arrow", "right arrow")
        kind: Kind = self.random.choice(("tap", *SWITCH_KINDS)) if switches else "tap"
        context = f"{self.random.choice(('next to', 'next to', 'beside', 'for', 'to the right of'))} {found.label[:40]}"
        step = Step(kind, target=span_of(self.random.choice(nouns)), context=span_of(context))
        return self.perhaps_removed(step, self.objects, found, 0.25)

    def blank(self) -> Command | None:
        """The page itself, where it takes a long press, as a home screen does."""
        pages = [
            o
            for o in self.targets
            if (o.node.long_clickable or o.node.scrollable) and 2 * o.bounds.area > self.display.area
        ]
        if not pages or pages[0].role == "field":
            return None
        name = f"{self.random.choice(('empty', 'blank'))} {self.random.choice(('space', 'area', 'spot'))}"
        return Command(Step("hold", target=span_of(name)), self.objects, pages[0])

    def switch(self) -> Command | None:
        """The main switch of a page: the title has the setting's name, and the switch says "Use" or only "On"."""
        old = self.pick([found for found in self.named if found.role == "switch"][:1])
        title = self.pick([o for o in self.objects if not o.touchable and is_named(o)][:1])
        if not old or not title:
            return None
        name = self.random.choice(self.app_labels)[:30]
        found = relabelled(old, self.random.choice((f"Use {name}", f"Use {name}", f"Enable {name}", name, "On", "Off")))
        objects = self.swapped(title, relabelled(title, name), self.swapped(old, found))
        step = Step(self.random.choice(SWITCH_KINDS), target=span_of(name))
        return Command(step, objects, found)
