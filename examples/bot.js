// A bot in JavaScript: dominosim run muggins "exec:node examples/bot.js" random
// It plays doubles and heavy tiles first, and leaves showing a number that it can follow.
const readline = require("node:readline");

const numbers = (text) => text.match(/\d+/g).map(Number);

function worth(move, hand) {
  const [touching, showing] = numbers(move);
  const followers = hand.filter((tile) => numbers(tile).includes(showing)).length - 1;
  return touching + showing + (touching === showing ? 6 : 0) + 3 * followers;
}

function choose({ moves, hand, seed }) {
  const most = Math.max(...moves.map((move) => worth(move, hand)));
  const best = moves.filter((move) => worth(move, hand) === most);
  // All its luck comes from the request, so a run can be repeated.
  return best[seed % best.length];
}

// Standard output is for replies alone. Use console.error for anything else.
readline.createInterface({ input: process.stdin }).on("line", (line) => {
  console.log(JSON.stringify({ move: choose(JSON.parse(line)) }));
});
