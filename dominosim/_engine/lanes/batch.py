"""The batch loop in lanes. A lane whose game is over takes the next one between rounds."""

from dominosim._engine.batch import Schedule, book_round, next_fixture
from dominosim._engine.game import round_key
from dominosim._engine.lanes.table import LaneGames, LaneTable, begin_round, unload
from dominosim._engine.records import new_leftovers
from dominosim._engine.rng import subkey
from dominosim._engine.rules import MAX_PLAYERS
from dominosim._jit.decorators import inline, kernel
from dominosim._jit.intrinsics import at_address, call_at, read_flag
from dominosim._jit.lanes import WIDTH, Words, by_lane
from dominosim._jit.records import Record


class LaneShard(Record):
    """All that playing a schedule in lanes needs."""

    deal_id: Words
    round_id: Words
    schedule: Schedule
    games: LaneGames
    agent_key: int
    random: int  # a bit for each entry of the line-up that plays `random`
    stop_flag: int
    # The addresses of the family's record, which starts with a `LaneTable`, and of its routine:
    state: int
    play_round: int


_shard_at, _table_at = at_address(LaneShard), at_address(LaneTable)


@inline
def _fill_lanes(shard: LaneShard, lanes: LaneTable) -> bool:
    """Get each lane ready for its next round, and say whether any has one."""
    plain, busy = by_lane(shard), False
    for lane in range(WIDTH):
        game = shard.games.lane[lane]
        table = game.table
        if table.round == 0:
            game.playing = next_fixture(shard.schedule, table, game.fixture)
            plain.deal_id[lane], plain.games.idle[lane] = game.fixture.deal_id, game.playing - 1
            for seat in range(table.rules.players):
                by_lane(lanes).random[seat, lane] = -(shard.random >> game.fixture.player[seat] & 1)
        plain.round_id[lane] = table.round
        begin_round(lanes, lane, game)
        busy |= game.playing
    return busy


@kernel
def play_deals_in_lanes(address: int) -> bool:
    """As `play_deals`, but the rows of the rounds table come in the order in which they end."""
    shard, left = _shard_at(address), new_leftovers()
    lanes, schedule = _table_at(shard.state), shard.schedule
    while True:
        log = schedule.log
        if 0 < log.rounds_room < log.rounds_filled + WIDTH * MAX_PLAYERS or read_flag(
            shard.stop_flag
        ):
            return False
        if not _fill_lanes(shard, lanes):
            return True
        agents_key = round_key(shard.agent_key, shard.deal_id, shard.round_id)
        for seat in range(lanes.rules.players):
            lanes.streams[seat] = subkey(agents_key, seat)
        shard.games.tiles_key = round_key(schedule.deal_key, shard.deal_id, shard.round_id)
        call_at(shard.play_round, shard.state, shard.games, True)
        for lane in range(WIDTH):
            game = shard.games.lane[lane]
            if game.playing:
                unload(lanes, lane, game.table, left)
                book_round(schedule, game.fixture, game.table, game.before, left)


@kernel
def order_by_game(game_id: list[int], first_game: int, starts: list[int], order: list[int]) -> None:
    """Fill `order` with the rows in the order of their games. `starts` is zeros, one to a game."""
    for row in range(len(game_id)):
        starts[game_id[row] - first_game] += 1
    start = 0
    for game in range(len(starts)):
        start, starts[game] = start + starts[game], start
    for row in range(len(game_id)):
        game = game_id[row] - first_game
        order[starts[game]] = row
        starts[game] += 1
