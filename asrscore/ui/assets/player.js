// Plays an utterance in a bar at the foot of the window, and marks the word being spoken. Python has no part in it.
const LEAD_IN_SECONDS = 0.3;
// After so long, the last word that began is no longer being spoken.
const LONGEST_WORD_SECONDS = 2;

// What is in the player: `start` and `end` are the utterance's seconds in its file, and `until` is where to pause.
let playing;

function closePlayer() {
  playing?.audio.removeAttribute("src");
  playing?.audio.load();
  playing = undefined;
  bar("player").remove();
  markSpoken();
}

// A table may give a clip's times in the recording that it was cut from.
function isAlreadyCut({ start, end }, duration) {
  return start > 0 && (start >= duration || Math.abs(end - start - duration) < 0.1);
}

function audioOf(card) {
  const url = api("audio");
  for (const name of [...url.searchParams.keys()]) if (!["project", "set", "set_by"].includes(name)) url.searchParams.delete(name);
  url.searchParams.set("utt", card.dataset.utt);
  return url.href;
}

async function explainFailure(url) {
  const problem = await request(url, { headers: { Range: "bytes=0-0" } }).then(
    () => "this browser cannot read its audio file, or finds no sound device",
    (error) => error.message,
  );
  closePlayer();
  say(`It cannot be played: ${problem}.`, { isError: true });
}

function load(card) {
  closePlayer();
  const player = bar("player");
  player.innerHTML = "<bdi></bdi><audio controls></audio><button>Close</button>";
  player.querySelector("bdi").textContent = card.dataset.utt;
  player.querySelector("button").onclick = closePlayer;
  const [start, end] = JSON.parse(card.dataset.clip);
  const audio = player.querySelector("audio");
  const own = { url: audioOf(card), utterance: card.dataset.utt, audio, start, end };
  own.ready = new Promise((resolve) => {
    audio.onloadedmetadata = () => resolve(isAlreadyCut(own, audio.duration) && Object.assign(own, { start: 0, end: null }));
  });
  audio.onerror = () => own === playing && explainFailure(own.url);
  // Frames stop in a tab that is hidden, and these events do not.
  audio.ontimeupdate = pauseAtEnd;
  audio.onplay = audio.onseeked = followSpeech;
  audio.src = own.url;
  return own;
}

// `from` and `to` are seconds from the utterance's start.
async function play(card, from, to) {
  if (playing?.url !== audioOf(card)) playing = load(card);
  const own = playing;
  await own.ready;
  if (own !== playing) return;
  own.audio.currentTime = own.start + Math.max(from ?? 0, 0);
  own.until = Math.min(own.end ?? Infinity, to == null ? Infinity : own.start + to);
  // Pausing at once is no failure, and a real one has its own event.
  own.audio.play().catch(() => {});
}

function playFrom(button) {
  play(button.closest("[data-clip]"), ...JSON.parse(button.dataset.play));
}

function playWord(column) {
  play(column.closest("[data-clip]"), column.dataset.t - LEAD_IN_SECONDS);
}

// Pauses, goes on with what was paused in this card, or else starts it.
function togglePlaying(card) {
  const button = card?.querySelector("[data-play]");
  if (playing && !playing.audio.paused) return playing.audio.pause();
  if (!button) return playing?.audio.play();
  const word = card.querySelector(".current[data-t]");
  const asked = word ? JSON.stringify([word.dataset.t - LEAD_IN_SECONDS, null]) : button.dataset.play;
  const isOwn = playing?.url === audioOf(card) && playing.until !== undefined && !playing.audio.ended;
  const hasMoved = (word || card.matches(".suspect")) && playing?.offered !== asked;
  if (isOwn && !hasMoved) return playing.audio.play();
  play(card, ...JSON.parse(asked));
  playing.offered = asked;
}

function pauseAtEnd() {
  if (!(playing?.audio.currentTime >= playing?.until)) return;
  playing.until = undefined;
  playing.audio.pause();
}

function isInView(element) {
  const { top, bottom } = element.getBoundingClientRect();
  return bottom > 0 && top < innerHeight;
}

function markSpoken() {
  const now = playing && playing.audio.currentTime - playing.start;
  const card = playing && [...document.querySelectorAll("[data-clip]:not(.suspect)")].find((each) => each.dataset.utt === playing.utterance);
  let word;
  for (const each of card?.querySelectorAll("[data-t]") ?? [])
    if (+each.dataset.t <= now && now - each.dataset.t < LONGEST_WORD_SECONDS && !(+each.dataset.t < word?.dataset.t)) word = each;
  const earlier = document.querySelector(".words .spoken");
  if (word !== earlier) {
    earlier?.classList.remove("spoken");
    word?.classList.add("spoken");
  }
  if (!card?.matches(".opened") || playing.audio.paused) return;
  // The page follows the speech for a reader who is following it, and leaves alone one who has scrolled away or types.
  if (earlier) playing.isFollowed = isInView(earlier) && !card.querySelector("form:not([hidden])");
  if (!playing.isFollowed) return;
  if (word && word !== earlier) word.scrollIntoView({ block: "nearest" });
  const next = card.querySelector("[data-follows-at]");
  if (next && now >= next.dataset.followsAt && now - next.dataset.followsAt < LONGEST_WORD_SECONDS) {
    delete next.dataset.followsAt;
    visit(destination(next), { replace: true });
  }
}

function followSpeech() {
  pauseAtEnd();
  markSpoken();
  cancelAnimationFrame(followSpeech.frame);
  if (playing && !playing.audio.paused) followSpeech.frame = requestAnimationFrame(followSpeech);
}
