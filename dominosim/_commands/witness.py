"""Noticing a change in a user's agent, for a command that stores no games of its search."""

from dominosim._runs.match import Match
from dominosim._runs.recheck import ENOUGH_DEALS, plays_differently, users_agents
from dominosim._runs.session import Session


def check_witness(session: Session, match: Match, first_deal: int) -> None:
    """The journal keeps the scores of some deals of `match`, which must come out the same again."""
    agents = session.spec.agents
    if not (session.path and session.can_replay and users_agents(agents)):
        return
    played = session.play([(match, first_deal, ENOUGH_DEALS)], counts=False)
    scores = [int(score) for _, batch in played for score in batch.tables["games"]["score"]]
    stored = session.remember("opponent", lambda: scores)
    if stored != scores[: len(stored)]:  # release 0.2.0 kept fewer
        raise plays_differently(session.path, agents, "a test of the agents")
