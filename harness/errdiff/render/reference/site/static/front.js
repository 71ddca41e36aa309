// The front page's search box and filters. Without them, the page still shows everything.
"use strict";

const byId = (id) => document.getElementById(id);
const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

// The index is fetched when first needed, and as a script, since file:// allows no fetch().
let index;
function loadIndex() {
  index ??= new Promise((resolve, reject) => {
    const script = Object.assign(document.createElement("script"), { src: "search-index.js" });
    script.onload = () => resolve(searchIndex);
    script.onerror = () => {
      index = undefined;
      reject(new Error("The search index didn't load. Reload the page."));
    };
    document.head.append(script);
  });
  return index;
}

function matchCard(entry, { title, url, explanation }) {
  const card = byId("match").content.cloneNode(true);
  card.querySelector("li").dataset.case = entry.case;
  Object.assign(card.querySelector("a"), { href: url, textContent: title });
  card.querySelector(".id").textContent = entry.case;
  card.querySelector(".headline").textContent = entry.headline;
  card.querySelector(".common").hidden = !entry.context.length;
  card.querySelector("dl").innerHTML = explanation; // escaped when the site was built
  return card;
}

async function showMatches() {
  const status = byId("search-status");
  try {
    const { entries, cases } = await loadIndex();
    const text = byId("paste").value;
    const found = lookup(entries, text);
    byId("matches").replaceChildren(...found.map((entry) => matchCard(entry, cases[entry.case])));
    if (!text.trim()) status.textContent = "";
    else if (found.length > 1) status.textContent = `${found.length} cases fit, the closest first.`;
    else status.textContent = found.length ? "1 case fits." : status.dataset.none;
  } catch (error) {
    status.textContent = error.message;
  }
}

function setUpSearch() {
  const paste = byId("paste");
  let timer;
  paste.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(showMatches, 100);
  });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target.matches("textarea, input, select")) return;
    event.preventDefault();
    paste.focus();
  });
  // After Back, the browser restores the paste but not its matches.
  addEventListener("pageshow", () => paste.value && showMatches());
}

function applyFilters(form) {
  const { library, outcome, grade, title } = Object.fromEntries(new FormData(form));
  const cell = `td${outcome && `[data-outcome=${outcome}]`}${grade && `[data-grade=${grade}]`}`;
  const words = title.toLowerCase().split(/\s+/);
  let total = 0;
  for (const section of document.querySelectorAll(".library")) {
    let shown = 0;
    for (const row of section.querySelectorAll("tbody tr")) {
      const name = row.cells[0].textContent.toLowerCase();
      row.hidden = !(
        (!library || library === section.dataset.library) &&
        words.every((word) => name.includes(word)) &&
        (cell === "td" || row.querySelector(cell))
      );
      shown += !row.hidden;
    }
    section.hidden = !shown;
    total += shown;
  }
  byId("filter-status").textContent = total ? plural(total, "case") : "No case passes these filters.";
}

// The filters live in the address, so that a filtered grid can be linked to.
function setUpFilters() {
  const form = byId("filters");
  for (const [name, value] of new URLSearchParams(location.search)) {
    const field = form.elements.namedItem(name);
    if (field) field.value = value;
    if (field?.selectedIndex === -1) field.selectedIndex = 0;
  }
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", () => {
    const chosen = new URLSearchParams([...new FormData(form)].filter(([, value]) => value));
    history.replaceState(null, "", `${chosen.size ? `?${chosen}` : location.pathname}#cases`);
    applyFilters(form);
  });
  addEventListener("pageshow", () => applyFilters(form));
}

setUpSearch();
setUpFilters();
