// Estimates the bits that gzip spends on a stretch of text, by finding repeats as it does. The costs were found by trial.
import { obtain } from '../obtain.mjs';

const SHORTEST_MATCH = 4;
const LONGEST_MATCH = 258;
const WINDOW = 32_500;
const NO_MATCH = { length: 0 };

const bitsOfMatch = ({ length, distance }) => 4.2 + Math.log2(length - 2) + Math.max(Math.log2(distance), 5.5);

export class Matches {
  /** Where each piece of `SHORTEST_MATCH` characters is, or has been, in order. */
  #starts = new Map();
  #bitsOfCharacter = new Map();
  #codes;

  /** `codes` are those of the text's characters. The caller may change them, and tells `learn` of what it keeps. */
  constructor(codes) {
    this.#codes = codes;
    const counts = new Map();
    codes.forEach((code, at) => {
      counts.set(code, (counts.get(code) ?? 0) + 1);
      this.#startsLike(at).push(at);
    });
    for (const [code, count] of counts) this.#bitsOfCharacter.set(code, 2.6 - 0.72 * Math.log2(count / codes.length));
    /** For each character, how many matches copy it. */
    this.copies = new Uint16Array(codes.length);
    this.bitsIn(0, codes.length, (at) => this.copies[at]++);
  }

  /** Notes that the character at a place has changed. */
  learn(place) {
    for (let at = Math.max(place - SHORTEST_MATCH + 1, 0); at <= place; at++) {
      const starts = this.#startsLike(at);
      if (!starts.includes(at)) starts.splice(starts.findLastIndex((start) => start < at) + 1, 0, at);
    }
  }

  /** `onCopy` hears of each place that a match copies from. */
  bitsIn(start, end, onCopy) {
    let bits = 0;
    for (let at = start, match = this.#longestAt(at); at < end;) {
      const next = this.#longestAt(at + 1);
      // gzip passes over a match if the next place has a longer one.
      if (!match.length || next.length > match.length) {
        bits += this.#bitsOfCharacter.get(this.#codes[at++]) ?? 16;
        match = next;
      } else {
        for (let i = 0; onCopy && i < match.length; i++) onCopy(at - match.distance + i);
        bits += bitsOfMatch(match) * Math.min(1, (end - at) / match.length);
        match = this.#longestAt((at += match.length));
      }
    }
    return bits;
  }

  #keyAt(at) {
    const codes = this.#codes;
    return ((codes[at] << 21) ^ (codes[at + 1] << 14) ^ (codes[at + 2] << 7) ^ codes[at + 3]) & 0xfffffff;
  }

  #startsLike(at) {
    return obtain(this.#starts, this.#keyAt(at), () => []);
  }

  #longestAt(at) {
    const codes = this.#codes;
    const starts = this.#starts.get(this.#keyAt(at)) ?? [];
    const most = Math.min(LONGEST_MATCH, codes.length - at);
    let best = NO_MATCH;
    for (let i = starts.length - 1; i >= 0 && at - starts[i] <= WINDOW; i--) {
      const start = starts[i];
      if (start >= at || codes[start + best.length] !== codes[at + best.length]) continue;
      let length = 0;
      while (length < most && codes[start + length] === codes[at + length]) length++;
      if (length > best.length && length >= SHORTEST_MATCH) best = { length, distance: at - start };
    }
    return best;
  }
}
