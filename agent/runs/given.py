"""What a run's record keeps of its inputs: the sort of answer that each step had, and never a value."""

from agent.runs.inputs import answers_in, bind
from agent.runs.request import Request
from models.english.instructions import reply_in


def given_of(request: Request) -> dict[int, str]:
    bound = bind(answers_in(request), request.steps)
    own = {
        index: (key not in request.secrets and reply_in(request.inputs[key])) or "value" for index, key in bound.items()
    }
    return {**(request.resumed.given if request.resumed else {}), **own}
