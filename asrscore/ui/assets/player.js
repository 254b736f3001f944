// Plays a clip from its offset to its end. The data is a line of JSON, then the audio file's bytes.
export default function ({ parentElement, data, setTriggerValue }) {
  const root = parentElement.querySelector(".asrscore");
  const bytes = new Uint8Array(data);
  const lineEnd = bytes.indexOf(10);
  const clip = JSON.parse(new TextDecoder().decode(bytes.subarray(0, lineEnd)));
  if (root.press !== clip.press) {
    root.press = clip.press;
    URL.revokeObjectURL(root.url);
    root.url = URL.createObjectURL(new Blob([bytes.subarray(lineEnd + 1)]));
    root.innerHTML = '<div class="player"><bdi></bdi><audio controls autoplay></audio><button>Close</button></div>';
    root.querySelector("bdi").textContent = clip.label;
    root.querySelector("audio").src = `${root.url}#t=${clip.start}${clip.end ? "," + clip.end : ""}`;
  }
  root.querySelector("button").onclick = () => setTriggerValue("close", true);
  return () => URL.revokeObjectURL(root.url);
}
