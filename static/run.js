// Puts the stream's output into each row's log, and follows the end until the reader scrolls.
// A log's children are lines and gaps, which together cover its line numbers in order, each once.
"use strict";

const MOST_LINES = 2000;
const results = document.getElementById("results");
const connection = document.getElementById("connection");
const follow = document.getElementById("follow");
const offline = document.getElementById("offline");
const opened = new WeakSet();
let live = "live" in results.dataset;
let following = live;
let ended = false;
let caughtUp = 0;
let latestLog;
let offlineTimer;

const firstOf = (element) => Number(element.dataset.line);
const lastOf = (element) => Number(element?.dataset.last ?? element?.dataset.line ?? 0);
const isAtEnd = (log) => log.scrollHeight - log.scrollTop - log.clientHeight < 24;
const scrollToEnd = (log) => (log.scrollTop = log.scrollHeight);

function parse(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  return [...template.content.children];
}

/** `lines`, led by a gap for those from `first` on that they lack. */
function withGap(first, lines, next) {
  const last = (lines.length ? firstOf(lines[0]) : next) - 1;
  if (last < first) return lines;
  const gap = Object.assign(document.createElement("button"), { type: "button", className: "gap" });
  Object.assign(gap.dataset, { line: first, last });
  gap.textContent = `Show earlier lines (${(last - first + 1).toLocaleString("en")} more)`;
  return [gap, ...lines];
}

function replaceFrom(log, first, lines) {
  const stick = isAtEnd(log);
  while (log.lastChild && (lastOf(log.lastChild) >= first || log.lastChild.matches(".gap"))) log.lastChild.remove();
  log.append(...withGap(lastOf(log.lastChild) + 1, lines, first));
  if (!stick) return;
  if (log.childElementCount > MOST_LINES) {
    const kept = [...log.children].slice(-MOST_LINES / 2);
    log.replaceChildren(...withGap(1, kept));
  }
  scrollToEnd(log);
}

function showOutput(html) {
  for (const part of parse(html)) {
    const log = document.getElementById(`log-${part.dataset.position}`);
    // In a live run, printing opens a row, but only once, so that the reader can close it again.
    if (live) open(log.closest("details"));
    replaceFrom(log, Number(part.dataset.first), [...part.children]);
    latestLog = log;
  }
  if (following && latestLog?.closest("[open]")) latestLog.scrollIntoView({ block: "nearest" });
}

function open(row) {
  if (!opened.has(row)) row.open = true;
  opened.add(row);
}

async function fillGap(gap) {
  const log = gap.parentElement;
  const answer = await fetch(`${log.dataset.url}?first=${gap.dataset.line}&last=${gap.dataset.last}`);
  if (!answer.ok || answer.redirected) return location.reload();
  const lines = parse(await answer.text());
  if (!gap.isConnected) return;
  const below = log.scrollHeight - log.scrollTop;
  gap.replaceWith(...withGap(firstOf(gap), lines, lastOf(gap) + 1));
  log.scrollTop = log.scrollHeight - below;
  log.focus({ preventScroll: true });
}

/** After a failure, the rows that merely printed close again, so that its verdict is in view. */
function showOutcome() {
  if (results.querySelector(".verdict")) {
    for (const row of results.querySelectorAll(".result")) row.open &&= Boolean(row.querySelector(".notice"));
  }
  scrollTo({ top: 0 });
}

function setFollowing(value) {
  following = value && live;
  follow.hidden = value || !live;
}

function listen() {
  const source = connection.innerHTML;

  connection.addEventListener("htmx:sseBeforeMessage", (event) => {
    const { type, data, lastEventId } = event.detail;
    if (type === "results") return;
    event.preventDefault();
    if (type === "output") showOutput(data);
    else caughtUp = lastEventId;
  });
  connection.addEventListener("htmx:sseMessage", () => {
    for (const sign of results.querySelectorAll(".verdict, .status .icon-spinner")) open(sign.closest("details"));
  });
  connection.addEventListener("htmx:sseError", () => {
    offlineTimer ??= setTimeout(() => (offline.hidden = false), 1500);
  });
  connection.addEventListener("htmx:sseOpen", () => {
    clearTimeout(offlineTimer);
    [offlineTimer, offline.hidden] = [undefined, true];
  });
  connection.addEventListener("htmx:sseClose", ({ detail }) => {
    if (detail.type !== "message") return;
    if (following) showOutcome();
    [ended, live] = [true, false];
    setFollowing(false);
  });

  // Over HTTP/1.1 a browser has six connections to a site, so a hidden tab gives its own up.
  const connectIfSeen = () => {
    if (ended) return;
    const html = document.hidden ? "" : source.replace("?drawn=", `?after=${Number(caughtUp)}&drawn=`);
    htmx.swap(connection, html, { swapStyle: "innerHTML" });
  };
  document.addEventListener("visibilitychange", connectIfSeen);
  if (document.hidden) connection.replaceChildren();

  for (const name of ["wheel", "touchmove"]) addEventListener(name, () => setFollowing(false), { passive: true });
  addEventListener("pointerdown", ({ target }) => target === follow || setFollowing(false));
  addEventListener("keydown", ({ key }) => /^(Arrow|Page|Home|End|Tab| )/.test(key) && setFollowing(false));
  follow.addEventListener("click", () => {
    setFollowing(true);
    if (!latestLog) return;
    latestLog.closest("details").open = true;
    scrollToEnd(latestLog);
    latestLog.scrollIntoView({ block: "nearest" });
  });
}

if (connection) listen();
results.addEventListener("click", ({ target }) => target.matches(".gap") && fillGap(target));
// A closed row has no height, so its log could not be scrolled before.
results.addEventListener("toggle", ({ target }) => target.querySelectorAll(".log").forEach(scrollToEnd), true);
document.querySelector(".result:target")?.toggleAttribute("open", true);
