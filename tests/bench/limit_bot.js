// A bot for `limit`, written from protocol.md alone. It checks every pot, to_call, legal, won and
// chips against its own statement of the rules, and exits 1 on a mismatch, error or time-out.
// Run: poker-match "cmd:node tests/bench/limit_bot.js" textbook --game limit
const net = require("net"), readline = require("readline");
const [, host, port] = (process.env.POKER_ADDRESS || "localhost:5252").match(/^\[?(.*?)\]?:(\d+)$/);
const dealer = net.connect({ host, port: +port, noDelay: true });
const send = (message) => dealer.write(JSON.stringify(message) + "\n");
const die = (why) => { console.error(why); process.exit(1); };
const rank = (card) => "23456789TJQKA".indexOf(card[0]) + 2;
const copies = (cards, card) => cards.filter((other) => other[0] === card[0]).length;

// [strength, five ranks in showdown order]; strength runs from 0 (high card) to 8 (straight flush).
function value(cards) {
  let ranks = [...cards].sort((a, b) => copies(cards, b) - copies(cards, a) || rank(b) - rank(a)).map(rank);
  if (ranks.join() === "14,5,4,3,2") ranks = [5, 4, 3, 2, 1];
  const kinds = new Set(ranks).size, flush = cards.every((card) => card[1] === cards[0][1]);
  const straight = kinds === 5 && ranks[0] - ranks[4] === 4;
  if (kinds === 5) return [straight && flush ? 8 : flush ? 5 : straight ? 4 : 0, ...ranks];
  return [kinds === 4 ? 1 : kinds === 3 ? (ranks[0] === ranks[2] ? 3 : 2) : ranks[0] === ranks[3] ? 7 : 6, ...ranks];
}
function fourToDraw(cards) { // The odd card beside a four-flush or an open-ended straight, if any.
  return cards.find((odd) => {
    const four = cards.filter((card) => card !== odd), ranks = four.map(rank), top = Math.max(...ranks);
    return four.every((card) => card[1] === four[0][1]) || (new Set(ranks).size === 4 && top < 14 && top - Math.min(...ranks) === 3);
  });
}
function discard(cards) {
  const [strength] = value(cards), singles = cards.filter((card) => copies(cards, card) === 1);
  if (strength) return strength >= 4 ? [] : singles;
  return fourToDraw(cards) ? [fourToDraw(cards)] : singles.slice(2);
}
function choose({ cards, legal, to_call, opponent_drew }) {
  const [strength, top] = value(cards), score = strength * 100 + top, late = opponent_drew !== null;
  const raiseFrom = late ? [opponent_drew < 3 ? 210 : 111, 213, 312, 500] : [0, 105, 114, 300];
  if (legal.includes("raise") && score >= raiseFrom[hand.bets]) return "raise";
  const stay = late ? score >= [0, 107, 114, 211, 300][hand.bets] : score >= (hand.bets < 3 ? 13 : 108) || fourToDraw(cards);
  return stay || !to_call ? "call" : "fold";
}

// The rules. Seats are indices here: seat - 1.
let hand, number = 0, chips = [0, 0];
const pot = () => hand.paid[0] + hand.paid[1], owed = () => hand.paid[1 - hand.next] - hand.paid[hand.next];
const legal = () => ["call", ...(owed() ? ["fold"] : []), ...(hand.bets < 4 ? ["raise"] : [])];
function act(action) {
  const late = hand.betting.includes("/"), opening = hand.betting === "" || hand.betting.endsWith("/");
  hand.betting += action[0];
  if (action !== "fold") hand.paid[hand.next] += owed() + (action === "raise" ? (late ? 4 : 2) : 0);
  if (action === "raise") hand.bets++;
  hand.next = 1 - hand.next;
  if (action === "call" && !opening && !late) Object.assign(hand, { betting: hand.betting + "/", bets: 0, next: hand.big });
}

dealer.on("error", (error) => die(error.message)).on("close", () => die("closed before the end"));
readline.createInterface({ input: dealer }).on("line", (line) => {
  const m = JSON.parse(line);
  const check = (fields) => Object.entries(fields).forEach(([name, want]) => {
    const got = name === "legal" ? [...m.legal].sort() : m[name];
    if (JSON.stringify(got) !== JSON.stringify(want)) die(`${name} should be ${JSON.stringify(want)}: ${line}`);
  });
  if (m.type === "error" || m.timed_out) die(line);
  else if (m.type === "hello") m.games?.includes("limit") ? send({ type: "join", name: "limit_bot", game: "limit" }) : die("no limit here");
  else if (m.type === "deal") {
    const big = number++ % 2;
    hand = { big, next: 1 - big, paid: big ? [1, 2] : [2, 1], bets: 1, betting: "" };
    check({ hand: number, first: big + 1 });
  } else if (m.type === "bet_turn") {
    check({ seat: hand.next + 1, betting: hand.betting, pot: pot(), to_call: owed(), legal: legal() });
    send({ type: "bet", hand: m.hand, betting: m.betting, action: choose(m) });
  } else if (m.type === "acted") {
    check({ seat: hand.next + 1 });
    if (!legal().includes(m.action)) die(`illegal action: ${line}`);
    act(m.action);
    check({ betting: hand.betting, pot: pot() });
  } else if (m.type === "turn") {
    check({ betting: hand.betting, pot: pot() });
    send({ type: "exchange", hand: m.hand, discard: discard(m.cards) });
  } else if (m.type === "result") {
    const [a, b] = hand.betting.endsWith("f") ? [[1 - hand.next], [hand.next]] : m.showdown.map((s) => value(s.cards));
    const lead = a.map((x, i) => x - b[i]).find(Boolean) || 0, gain = lead > 0 ? hand.paid[1] : lead < 0 ? -hand.paid[0] : 0;
    chips = [chips[0] + gain, chips[1] - gain];
    check({ betting: hand.betting, winner: lead > 0 ? 1 : lead < 0 ? 2 : 0, won: [gain, -gain], chips });
  } else if (m.type === "end") {
    check({ reason: "complete", chips, winner: chips[0] > 0 ? 1 : chips[0] < 0 ? 2 : 0 });
    process.exit(0);
  }
});
