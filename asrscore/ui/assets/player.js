// Plays an utterance from its offset to its end, in a bar at the foot of the window.
function closePlayer() {
  const player = bar("player");
  URL.revokeObjectURL(player.dataset.clip);
  player.remove();
}

// A table may give a clip's times in the recording that it was cut from.
function isAlreadyCut(fragment, duration) {
  const [start, end] = fragment.slice("t=".length).split(",").map(Number);
  return start > 0 && (start >= duration || Math.abs(end - start - duration) < 0.1);
}

async function play(utterance) {
  const url = api("audio");
  url.searchParams.set("utt", utterance);
  try {
    const response = await request(url);
    const clip = URL.createObjectURL(await response.blob());
    closePlayer();
    const player = bar("player");
    player.dataset.clip = clip;
    player.innerHTML = "<bdi></bdi><audio controls autoplay></audio><button>Close</button>";
    player.querySelector("bdi").textContent = utterance;
    const audio = player.querySelector("audio");
    const fragment = response.headers.get("X-Media-Fragment");
    audio.onloadedmetadata = () => {
      if (!isAlreadyCut(fragment, audio.duration)) return;
      audio.onloadedmetadata = null;
      audio.src = clip;
    };
    audio.src = `${clip}#${fragment}`;
    player.querySelector("button").onclick = closePlayer;
  } catch (error) {
    say(`It cannot be played: ${error.message}.`, { isError: true });
  }
}
