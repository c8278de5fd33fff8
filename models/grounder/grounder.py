"""Picks the object on a screen that a step means."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from emulator.screen import Screen
from models.grounder.by_id import ground_id
from models.grounder.features import Features, Vectors, contenders, features_of
from models.grounder.fit import grounder_fit
from models.grounder.grounding import Grounding
from models.grounder.names import Names
from models.grounder.other_languages import in_its_language
from models.grounder.pictures import Pictures
from models.grounder.placement import Floats
from models.grounder.query import Query, query_of
from models.grounder.second_look import SecondLook
from models.grounder.translation import Translation
from models.grounder.verdict import Thresholds, verdict
from models.icons.sights import Glimpse, Screenshot
from models.languages.judge import load_judge
from models.risk.judge import RiskJudge
from models.runtime.manifest import verify
from models.runtime.sessions import SHIPPED_WEIGHTS, Graph, Provider
from models.screen.language import is_foreign
from models.screen.objects import objects_of
from models.screen.windows import windows_of
from models.step import Step, resource_id

GROUNDER_FILE = "grounder.onnx"

Network = Callable[[Query, Features], Floats]
"""Gives the probabilities of "not on this screen" and of each object."""


class Grounder:
    def __init__(self, folder: Path = SHIPPED_WEIGHTS, provider: Provider = "auto") -> None:
        self.names = Names(folder, provider)
        verify(folder, "grounder", grounder_fit)
        self._graph = Graph(folder / GROUNDER_FILE, provider)
        self._second_look = SecondLook(folder, provider)
        self.provider = self._graph.provider
        self._judge = load_judge(folder, provider)
        self.pictures = Pictures(folder, provider)
        self.risk = RiskJudge(folder, provider)

    def ground(self, step: Step, screen: Screen, screenshot: Screenshot | None = None) -> Grounding:
        if wanted := resource_id(step):
            return ground_id(step.kind, wanted, screen)
        ground = partial(ground_with, self._probabilities, self.names.vectors, Thresholds(), screen=screen)
        grounding = in_its_language(step, screen, self.translation(screen), ground)
        return self.pictures.ground(step, grounding, Glimpse(screen, screenshot)) if screenshot else grounding

    def translation(self, screen: Screen) -> Translation:
        return Translation(is_foreign(screen), self._judge)

    def _probabilities(self, query: Query, features: Features) -> Floats:
        ranked: Floats = self._graph(**features.inputs(self.names.vectors))[0][0]
        return self._second_look.reconsidered(query, features, ranked)


def ground_with(network: Network, vectors: Vectors, thresholds: Thresholds, step: Step, screen: Screen) -> Grounding:
    query = query_of(step)
    objects = contenders(query, objects_of(screen))
    if not objects:
        return Grounding("absent", ())
    features = features_of(query, objects, windows_of(screen).display, vectors)
    return verdict(query, features, network(query, features), thresholds)
