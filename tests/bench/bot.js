// A player for Node 20, written from protocol.md alone, that audits the deal.
// Usage: POKER_ADDRESS=HOST:PORT node bot.js
// Plays one match and prints one line. Exits 1 on a mismatch, 2 if the match has no `end`.
"use strict";
const crypto = require("node:crypto");
const net = require("node:net");
const readline = require("node:readline");

const CARDS = [..."SCDH"].flatMap((suit) => [..."23456789TJQKA"].map((rank) => rank + suit));
const bytes = (hex) => Buffer.from(hex, "hex");
const sha256 = (...parts) => crypto.createHash("sha256").update(Buffer.concat(parts)).digest();
const hashOf = (hex) => sha256(bytes(hex)).toString("hex");
const sameCards = (a, b) => [...a].sort().join() === [...b].sort().join();

function chooseDiscard(cards) {
  const ranks = cards.map((card) => CARDS.indexOf(card) % 13);
  const singles = cards.filter((_, i) => ranks.indexOf(ranks[i]) === ranks.lastIndexOf(ranks[i]));
  if (singles.length < 5) return singles;
  // Cards come in showdown order, so the ends give the span; 5-4-3-2-A has its ace last.
  if (ranks[0] - ranks[4] === 4 || ranks.join() === "3,2,1,0,12") return [];
  for (const suit of "SCDH") {
    const others = cards.filter((card) => card[1] !== suit);
    if (others.length <= 1) return others; // a flush, or one card from it
  }
  return cards.slice(2);
}

function shuffle(key, hand) {
  const number = Buffer.alloc(8);
  number.writeBigUInt64BE(BigInt(hand));
  // Node wants the stream's length up front; a shuffle reads about 55 bytes.
  const stream = crypto.createHash("shake256", { outputLength: 256 }).update(key).update(number).digest();
  const deck = [...CARDS];
  for (let i = 0, at = 0; i <= 50; i++) {
    const n = 52 - i;
    while (stream[at] >= 256 - (256 % n)) at++;
    const j = i + (stream[at++] % n);
    [deck[i], deck[j]] = [deck[j], deck[i]];
  }
  return deck;
}

// Returns the first thing that does not fit, or null.
function audit(start, hands, end) {
  const me = start.seat - 1;
  if (hashOf(end.secret) !== start.commitment) return "the secret does not fit the commitment";
  if (!start.seeded && start.entropy_hashes[me] !== hashOf(entropy)) return "our entropy was left out";
  for (const seat of [0, 1]) {
    const value = end.entropy[seat];
    // A match can end before a promised value is in, but then no card may have been dealt.
    if (value === null && hands.length === 0) continue;
    if ((value && hashOf(value)) !== start.entropy_hashes[seat]) return `seat ${seat + 1}'s entropy`;
  }
  if (end.reason === "complete" && hands.filter((hand) => hand.showdown).length !== start.hands) {
    return "the number of hands";
  }
  const key = sha256(bytes(end.secret), ...end.entropy.map((hex) => (hex ? bytes(hex) : Buffer.alloc(32))));
  for (const [index, hand] of hands.entries()) {
    // Our own count fixes the deck and the order: a dealer free to name them could pick the cards.
    const deck = shuffle(key, index + 1);
    for (const seat of [0, 1]) {
      const order = (seat + index) % 2; // 0 for the first player
      const dealt = [0, 2, 4, 6, 8].map((position) => deck[position + order]);
      const drawn = hand.drawn[seat];
      const fresh = deck.slice(10 + 5 * order).slice(0, drawn?.count ?? 0);
      const where = `hand ${index + 1}, seat ${seat + 1}`;
      if (seat === me && !sameCards(hand.cards, dealt)) return `${where}: the deal`;
      if (seat === me && drawn && drawn.new.join() !== fresh.join()) return `${where}: the replacements`;
      if (!hand.showdown) continue; // cut short by a forfeit or a shutdown
      // The opponent's discards are never shown, so any of their deal may have stayed.
      const shown = hand.showdown[seat].cards;
      const stayed = (card) => (seat === me ? drawn.timed_out || !hand.discard.includes(card) : shown.includes(card));
      if (!sameCards(shown, [...dealt.filter(stayed), ...fresh])) return `${where}: the showdown`;
    }
  }
  return null;
}

const [, host, port] = (process.env.POKER_ADDRESS ?? "localhost:5252").match(/^\[?(.*?)\]?:(\d+)$/);
const dealer = net.connect({ host, port: Number(port), noDelay: true });
const send = (message) => dealer.write(JSON.stringify(message) + "\n");
const entropy = crypto.randomBytes(32).toString("hex");
const hands = [];
let start;

function finish(status, line) {
  if (process.exitCode !== undefined) return; // closing the socket calls this again
  process.exitCode = status;
  console.log(line);
  dealer.destroy();
}

function receive(message) {
  const hand = hands.at(-1);
  if (message.type === "start") {
    start = message;
    // A seeded dealer takes no entropy, and shows that by leaving our hash out.
    if (start.entropy_hashes[start.seat - 1]) send({ type: "entropy", value: entropy });
  } else if (message.type === "deal") {
    hands.push({ cards: message.cards, discard: [], drawn: [] });
  } else if (message.type === "turn") {
    hand.discard = chooseDiscard(message.cards);
    send({ type: "exchange", hand: message.hand, discard: hand.discard });
  } else if (message.type === "drawn") {
    hand.drawn[message.seat - 1] = message;
  } else if (message.type === "result") {
    hand.showdown = message.showdown;
  } else if (message.type === "error") {
    // Before `start` it is the join that was refused, and nothing more would come.
    if (message.fatal || !start) finish(2, `refused: ${message.code}: ${message.message}`);
  } else if (message.type === "end") {
    const mismatch = audit(start, hands, message);
    const note = start.seeded ? " (seeded, which proves nothing)" : "";
    if (mismatch) finish(1, `mismatch: ${mismatch}`);
    else finish(0, `verified ${hands.length} hands${note}; ${message.reason}, wins ${message.wins.join("-")}`);
  }
}

const lines = readline.createInterface({ input: dealer });
lines.on("line", (line) => receive(JSON.parse(line)));
lines.on("error", (error) => finish(2, `connection failed: ${error.code}`));
lines.on("close", () => finish(2, "the dealer closed the connection before the end"));
send({ type: "join", name: "node", protocol: 1, entropy_hash: hashOf(entropy) });
