// The twin of errdiff/messages/lookup/match.py, which explains it. One set of pastes tests both.
"use strict";

const lookup = (() => {
  const BLANK = "*";
  const BLANK_REACH = 24;
  const REACH = 3;
  const WORDS_PER_MISS = 8;
  const NOISE = /(?:\\(?:x1b|u001b|033|e))?\[[0-9;]*m|\\[nrt]|&#?[a-z0-9]{2,6};/g;
  const TOKEN = /[a-z]+(?:_[a-z]+)*|[A-Z][A-Za-z]*(?:_[A-Za-z]+)*|[0-9]+/g;
  const FRAME = /Traceback|File "|\.py\b/;

  const pairwise = (items) => items.slice(1).map((item, index) => [items[index], item]);

  function read(text) {
    const plain = text.normalize("NFKC").replace(NOISE, " ").replaceAll("\\_", "_");
    const tokens = (plain.match(TOKEN) ?? []).map((token) => token.toLowerCase());
    const words = tokens.filter((token) => !/^[0-9]/.test(token));
    const places = new Map();
    pairwise([...words, " "]).forEach(([word, following], place) => {
      for (const form of [word, word + following]) {
        if (!places.has(form)) places.set(form, []);
        places.get(form).push(place);
      }
    });
    const pairs = new Set(pairwise(tokens).map(String));
    return { words, places, pairs, spaced: ` ${words.join(" ")} `, hasFrames: FRAME.test(text) };
  }

  function phraseMisses(paste, phrase, entry) {
    const wanted = phrase.filter((word) => word !== BLANK);
    const allowed = entry.context.length ? 0 : Math.floor(wanted.length / WORDS_PER_MISS);
    if (wanted.filter((word) => !paste.places.has(word)).length > allowed) return Infinity;
    const runs = new Map();
    for (const [before, word] of pairwise([BLANK, ...phrase])) {
      const steps = Array.from({ length: before === BLANK ? BLANK_REACH : REACH }, (_, n) => n + 1);
      const reached = (place) => Math.max(...steps.map((back) => runs.get(place - back) ?? 0));
      const found = (paste.places.get(word) ?? []).map((place) => [place, 1 + reached(place)]);
      for (const [place, run] of found) runs.set(place, run);
    }
    const misses = wanted.length - [...runs.values()].reduce((a, b) => Math.max(a, b));
    return misses <= allowed ? misses : Infinity;
  }

  function entryMisses(paste, entry) {
    const lacksContext = () => !entry.context.some((words) => paste.spaced.includes(` ${words} `));
    if (entry.context.length && paste.hasFrames && lacksContext()) return Infinity;
    const asides = entry.asides.filter((aside) => 2 * aside.split(" ").length > paste.words.length);
    const phrases = [entry.key, ...asides].map((phrase) => phrase.split(" "));
    return Math.min(...phrases.map((phrase) => phraseMisses(paste, phrase, entry)));
  }

  function distance(paste, entry) {
    const pairs = pairwise(entry.details.split(" "));
    return pairs.reduce((sum, pair) => sum + (paste.pairs.has(String(pair)) ? -4 : 1), 0);
  }

  return function search(entries, text) {
    const paste = read(text);
    const fits = entries.map((entry) => ({ entry, misses: entryMisses(paste, entry) }));
    const fewest = fits.reduce((least, fit) => Math.min(least, fit.misses), Number.MAX_VALUE);
    const ranked = fits
      .filter((fit) => fit.misses === fewest)
      .map(({ entry }) => ({ entry, distance: distance(paste, entry) }))
      .sort((a, b) => a.distance - b.distance);
    const best = new Map();
    for (const { entry } of ranked) if (!best.has(entry.case)) best.set(entry.case, entry);
    return [...best.values()];
  };
})();
