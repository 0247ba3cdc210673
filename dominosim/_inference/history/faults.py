"""What can be wrong with a step of a history. `_game/history/causes.py` has the words for each."""

(
    SOUND,
    IMPLIED,  # no fault: something that goes unsaid came first, so give the step again
    # Of any step:
    NO_SUCH_SEAT,
    NO_SUCH_TILE,
    MISPLACED,
    # Of a round's start:
    WRONG_DEAL,
    NO_SCORES,
    WRONG_SCORE,
    PARTNERS_DIFFER,
    TARGET_PASSED,
    NO_ENGINE,
    NO_DOUBLE,
    WRONG_ENGINE,
    ENGINE_HELD,
    NO_LEAD,
    WRONG_LEADER,
    LEAD_NOT_AS_TOLD,
    # Of a turn:
    ROUND_OVER,
    WRONG_TURN,
    ON_TABLE,
    IN_A_HAND,
    ILLEGAL,
    WRONG_POINTS,
    MUST_PLAY,
    WRONG_ACTION,
    UNNAMED_DRAW,
    NOT_IN_BONEYARD,
    NO_DEAL_FITS,
    # Of the order of rounds:
    ROUND_UNFINISHED,
    ROUND_MISSING,
    GAME_UNFINISHED,
    GAME_OVER,
    # Of a request as a whole:
    LEAD_IN_DOUBT,
    WRONG_HAND_SIZE,
    SCORES_TOO_LOW,
    SCORES_IN_DOUBT,
    SCORES_DIFFER,
    OUTS_TOO_LOW,
    CHAIN_GOES_ON,
    TURN_DIFFERS,
) = range(40)
