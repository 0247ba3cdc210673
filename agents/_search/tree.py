"""A search tree of public plays, in memory that the agent's set-up provides."""

from typing import Annotated

from dominosim._jit.decorators import inline
from dominosim._jit.fields import I16, I32
from dominosim._jit.intrinsics import at_address, clear
from dominosim._jit.records import Record

MAX_NODES = 1 << 20
ROOT = ABSENT = 0  # the root is nobody's child or sibling


class TreeNode(Record):
    total: float  # of the searcher's worth
    own_total: float  # of the worth to the seat that made its play
    visits: I32
    offered: I32  # descents in which its play was legal
    first_child: I32
    sibling: I32
    move: I16
    seat: I16


class Tree(Record):
    size: int
    capacity: int  # only so many of the nodes exist
    node: Annotated[list[TreeNode], MAX_NODES]


tree_at = at_address(Tree)


@inline
def plant(tree: Tree, capacity: int) -> None:
    clear(tree.node[ROOT])
    tree.size, tree.capacity = 1, capacity


@inline
def find_child(tree: Tree, parent: int, seat: int, move: int) -> int:
    child = tree.node[parent].first_child
    while child != ABSENT and (tree.node[child].move != move or tree.node[child].seat != seat):
        child = tree.node[child].sibling
    return child


@inline
def add_child(tree: Tree, parent: int, seat: int, move: int) -> int:
    """The new node, or ABSENT if the tree is full."""
    if tree.size == tree.capacity:
        return ABSENT
    node = tree.node[tree.size]
    clear(node)
    node.move, node.seat, node.offered = move, seat, 1
    node.sibling, tree.node[parent].first_child = tree.node[parent].first_child, tree.size
    tree.size += 1
    return tree.size - 1


@inline
def mean_worth(node: TreeNode) -> float:
    return node.total / max(node.visits, 1)
