"""What a load test checks as it goes."""

from enum import Enum


class Check(Enum):
    """Each has the rule, and the words for a breach of it."""

    SAME_BOARD = "a room's racers get one board", "racers in one room got different boards"
    SAME_RESULTS = "a room's clients see one result", "clients in one room saw different results"
    STEPS = "the results have the steps sent", "the steps in the results differ from those sent"
    NO_EXTRA_STEPS = (
        "no racer is shown unsent steps",
        "a racer was shown with more steps than it sent",
    )
    PLACES = "places are 1, 2, 3…", "places are not 1, 2, 3… for those who solved"
    MOVES_SHOW = "all of a racer's moves show", "moves never showed in the standings"
    ILLEGAL_REFUSED = "an illegal move is refused", "an illegal move was not refused"

    def __init__(self, rule: str, breach: str) -> None:
        self.rule = rule
        self.breach = breach


# Too much load may make a server late, but it excuses none of these.
WRONG_RESULTS = {
    check.breach for check in Check if check not in (Check.MOVES_SHOW, Check.ILLEGAL_REFUSED)
}
