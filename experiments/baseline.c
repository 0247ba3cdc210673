/* A speed yardstick: two presets of docs/reference/rules.md, hard-wired, greedy self-play, one thread, no log.
 *   cc -O3 -march=native baseline.c -o baseline && ./baseline muggins 1000000
 *   ./baseline mexican-train 1000000        (four players)
 * Prints games per CPU second first. `make bench` times it beside dominosim. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* A hand holds one mask per suit: bit b of suit[a] is the tile a-b. */
typedef struct { uint16_t suit[16]; int tiles, pips; } Hand;

static uint64_t seed = 1;
static uint8_t pile[91];
static int left;
static long placed, rounds;

static inline int below(int n) {
    uint64_t z = seed += 0x9E3779B97F4A7C15u;
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9u;
    z = (z ^ z >> 27) * 0x94D049BB133111EBu;
    return (z >> 32) * n >> 32;
}

static inline void draw(Hand *h) {
    int j = below(left--), t = pile[j], a = t >> 4, b = t & 15;
    pile[j] = pile[left], pile[left] = t;
    h->suit[a] |= 1 << b, h->suit[b] |= 1 << a, h->tiles++, h->pips += a + b;
}

static inline void lay(Hand *h, int a, int b) {
    h->suit[a] &= ~(1 << b), h->suit[b] &= ~(1 << a), h->tiles--, h->pips -= a + b, placed++;
}

static inline void deal(Hand *h, int players, int size, int tiles) {
    memset(h, 0, players * sizeof *h), left = tiles;
    for (int p = 0; p < players; p++)
        for (int i = 0; i < size; i++) draw(h + p);
}

/* Keeps the move with the highest key; ties are broken uniformly. */
typedef struct { int key, ties, move; } Best;
static inline void offer(Best *best, int key, int move) {
    if (key > best->key) *best = (Best){key, 1, move};
    else if (key == best->key && !below(++best->ties)) best->move = move;
}

static inline int fives(int count) { return count % 5 ? 0 : count; }

/* Returns the first mover's share of the win. */
static double muggins(void) {
    int score[2] = {0, 0};
    for (int p = 0;; p = below(2)) {
        Hand h[2];
        deal(h, 2, 7, 28), rounds++;
        Best best = {-1};
        for (int a = 0; a < 7; a++)
            for (unsigned m = h[p].suit[a] & ((2 << a) - 1); m; m &= m - 1) {
                int b = __builtin_ctz(m);
                offer(&best, fives(a + b) << 4 | (a + b), a << 4 | b);
            }
        int a = best.move >> 4, b = best.move & 15, count = a + b, passes = 0;
        int end[4] = {a, b, 15, 15}, worth[4] = {a, b, 0, 0};
        int spinner = a == b ? a : -1, bare = a == b ? 3 : 0;
        lay(h + p, a, b);
        if ((score[p] += fives(count)) >= 250) return p == 0;
        if (a == b) worth[0] = worth[1] = 0;
        while (h[p].tiles && passes < 2) {
            Hand *me = h + (p ^= 1);
            uint64_t moves;
            for (int drawn = 0;; drawn++) {
                moves = me->suit[end[0]] | me->suit[end[1]] << 8 | me->suit[end[2]] << 16 |
                        (uint64_t)me->suit[end[3]] << 24;
                if (moves || drawn == 2 || !left) break;
                draw(me);
            }
            if (!moves) { passes += !left; continue; }
            for (best.key = -1; moves; moves &= moves - 1) {
                int m = __builtin_ctzll(moves), e = m >> 3, b = m & 7;
                int after = count - worth[e] + (b << (b == end[e]));
                offer(&best, fives(after) << 4 | (end[e] + b), m);
            }
            int e = best.move >> 3;
            a = end[e], b = best.move & 7, passes = 0;
            lay(me, a, b);
            count += (b << (a == b)) - worth[e], end[e] = b, worth[e] = b << (a == b);
            if (bare == 3) worth[1 - e] = 2 * spinner;
            if (bare >> e & 1) { if (!(bare ^= 1 << e)) end[2] = end[3] = spinner; }
            else if (a == b && spinner < 0) spinner = a, bare = 1 << e;
            if ((score[p] += fives(count)) >= 250) return p == 0;
        }
        int gap = h[1].pips - h[0].pips;
        if ((score[gap < 0] += (abs(gap) + 2) / 5 * 5) >= 250) return gap > 0;
    }
}

static double mexican_train(void) {
    Hand h[4];
    int hub = -1, first = 0;
    while (hub < 0) {
        deal(h, 4, 15, 91);
        for (int p = 0; p < 4; p++)
            for (int a = hub + 1; a < 13; a++)
                if (h[p].suit[a] >> a & 1) hub = a, first = p;
    }
    int end[4] = {hub, hub, hub, hub}, shown[13] = {0}, marked = 0, passes = 0;
    int doubles[16], head = 0, tail = 0;
    lay(h + first, hub, hub), rounds++, shown[hub] = 1;
    for (int turn = 0, p = first; passes < 8; turn++, p = (p + 1) & 3) {
        Hand *me = h + p;
        while (turn >= 4 && head < tail && shown[end[doubles[head]]] == 13) head++;
        int due = turn >= 4 && head < tail;
        int trains = turn < 4 ? 1 << p : due ? 1 << doubles[head] : marked | 1 << p;
        for (int laid = 0, drawn = 0;;) {
            Best best = {-1};
            for (int m = trains; m; m &= m - 1) {
                int k = __builtin_ctz(m), fits = me->suit[end[k]];
                int b = 31 - __builtin_clz(fits | 1);
                if (fits) offer(&best, end[k] + b, b << 4 | k);
            }
            if (best.key < 0) {
                if (laid) break;
                if (left && !drawn++) { draw(me); continue; }
                marked |= 1 << p, passes += !left;
                break;
            }
            int k = best.move & 3, a = end[k], b = best.move >> 4;
            lay(me, a, b), end[k] = b, shown[a]++, shown[b] += a != b, laid = 1, passes = 0;
            if (!me->tiles) return p == first;
            if (k == p) marked &= ~(1 << p);
            if (due) head++;
            else if (head < tail && doubles[tail - 1] == k) tail--;
            if (a == b) doubles[tail++] = k;
            if (turn >= 4) break;
        }
    }
    int tied = 0;
    for (int p = 0; p < 4; p++) {
        if (h[p].pips < h[first].pips) return 0;
        tied += h[p].pips == h[first].pips;
    }
    return 1.0 / tied;
}

int main(int argc, char **argv) {
    if (argc != 3) return fputs("usage: baseline muggins|mexican-train GAMES\n", stderr), 2;
    int line = !strcmp(argv[1], "muggins");
    long games = atol(argv[2]);
    double wins = 0;
    for (int a = 0, i = 0; a < 13; a++)
        for (int b = 0; b <= a; b++) pile[i++] = a << 4 | b;
    for (long g = 0; g < games; g++) wins += line ? muggins() : mexican_train();
    printf("%.0f games/s, first mover wins %.4f, %.3f rounds a game, %.2f tiles a round\n",
           games / ((double)clock() / CLOCKS_PER_SEC), wins / games, (double)rounds / games,
           (double)placed / rounds);
}
