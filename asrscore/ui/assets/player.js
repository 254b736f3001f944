// Plays an utterance from its offset to its end, in a bar at the foot of the window.
function closePlayer() {
  const player = bar("player");
  URL.revokeObjectURL(player.dataset.clip);
  player.remove();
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
    player.querySelector("audio").src = `${clip}#${response.headers.get("X-Media-Fragment")}`;
    player.querySelector("button").onclick = closePlayer;
  } catch (error) {
    say(`It cannot be played: ${error.message}.`, { isError: true });
  }
}
