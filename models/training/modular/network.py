"""The policy network. With one module it is the paper's monolithic model, and with more its modular one."""

import torch
from torch import Tensor, nn

from models.policy.observation import ENCODED, FACTS
from models.policy.policy import MEMORY, MODULES, OPERATIONS
from models.training.grounding.network import Member
from models.training.modular.tagging import Reader

_HIDDEN, _LANGUAGE, _SCREEN, _ACTION = MEMORY // 2, 48, 48, 16
_INPUT = _ACTION + _SCREEN + _LANGUAGE


class ScreenEncoding(nn.Module):
    """A grounding network's belief in "not on this screen" and in each object, beside its encoding of them."""

    def __init__(self, member: Member) -> None:
        super().__init__()
        self.member = member

    def forward(
        self, step: Tensor, target: Tensor, measures: Tensor, cells: Tensor, names: Tensor, mask: Tensor
    ) -> Tensor:
        states, scores = self.member.encode(step, target, measures, cells, names, mask)
        return torch.cat([scores.softmax(dim=-1)[..., None], states], dim=-1)


class PerModule(nn.Module):
    """A linear layer for each module, of which each row of a batch takes its own."""

    def __init__(self, modules: int, inputs: int, outputs: int) -> None:
        super().__init__()
        self.outputs, self.linear = outputs, nn.Linear(inputs, modules * outputs)

    def forward(self, inputs: Tensor, module: Tensor) -> Tensor:
        every: Tensor = self.linear(inputs).unflatten(1, (-1, self.outputs))
        return every.gather(1, module[:, None, None].expand(-1, 1, self.outputs))[:, 0]


class PolicyNetwork(nn.Module):
    """Each module has its own attention and LSTM. The instruction encoder and the two heads are shared."""

    def __init__(self, modules: int = 1) -> None:
        super().__init__()
        self.count = modules
        self.reader = Reader(_LANGUAGE // 2, 1)
        self.action = nn.Embedding(2 * len(OPERATIONS), _ACTION)
        self.encoded = nn.Sequential(nn.Dropout(0.3), nn.Linear(ENCODED, _SCREEN // 4), nn.Tanh())
        self.facts = nn.Linear(FACTS + 2, _SCREEN - _SCREEN // 4)
        self.attention = PerModule(modules, _HIDDEN, _LANGUAGE)
        self.lstm = PerModule(modules, _INPUT + _HIDDEN, 4 * _HIDDEN)
        self.focus = nn.Parameter(torch.tensor(5.0))
        self.operation = nn.Linear(_HIDDEN + _INPUT, len(OPERATIONS))
        self.kind = nn.Linear(_HIDDEN + _INPUT, len(MODULES))
        self.pointer = nn.Linear(_HIDDEN + _INPUT, _SCREEN)

    def split_into(self, modules: int) -> "PolicyNetwork":
        """A network whose every module starts as a copy of this one's only module."""
        network = PolicyNetwork(modules)
        network.load_state_dict(
            {
                name: torch.cat([weight] * modules) if name.startswith(("attention.", "lstm.")) else weight
                for name, weight in self.state_dict().items()
            }
        )
        return network

    def see(self, rows: Tensor) -> tuple[Tensor, Tensor]:
        """An observation's objects, and its screen as a whole: their mean by the encoder's belief."""
        belief, encoded, facts = rows.split([1, ENCODED, FACTS], dim=-1)
        absence = belief[..., :1, :].expand_as(belief)
        objects = torch.cat([self.encoded(encoded), self.facts(3 * torch.cat([belief, absence, facts], dim=-1))], -1)
        return objects, (belief * objects).sum(dim=-2)

    def advance(
        self, language: Tensor, current: Tensor, module: Tensor, last: Tensor, screen: Tensor, memory: Tensor
    ) -> tuple[Tensor, Tensor]:
        """What the heads read, and the new memory. `current` is 1 at the step's own pieces, and very low at padding."""
        hidden, cell = memory.chunk(2, dim=-1)
        scores = (language * self.attention(hidden, module)[:, None]).sum(dim=-1) + self.focus * current
        attended = (scores.softmax(dim=-1)[..., None] * language).sum(dim=1)
        inputs = torch.cat([self.action(last), screen, attended], dim=-1)
        keep, admit, show, new = self.lstm(torch.cat([inputs, hidden], dim=-1), module).chunk(4, dim=-1)
        cell = keep.sigmoid() * cell + admit.sigmoid() * new.tanh()
        hidden = show.sigmoid() * cell.tanh()
        return torch.cat([hidden, inputs], dim=-1), torch.cat([hidden, cell], dim=-1)

    def point(self, state: Tensor, objects: Tensor, rows: Tensor) -> Tensor:
        """The pointer corrects the encoder's belief."""
        correction: Tensor = (objects * self.pointer(state)[:, None]).mean(dim=-1)
        return correction + (rows[..., 0] + 1e-12).log()

    def forward(
        self, vectors: Tensor, current: Tensor, module: Tensor, last: Tensor, rows: Tensor, memory: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        objects, screen = self.see(rows)
        state, memory = self.advance(self.reader(vectors), current, module, last, screen, memory)
        return self.operation(state), self.point(state, objects, rows), memory
