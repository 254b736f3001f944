// Shows HTML that Python has escaped, and reports clicks on its links and play buttons.
export default function ({ parentElement, data, setTriggerValue }) {
  const root = parentElement.querySelector(".asrscore");
  if (root.shown !== data.html) {
    const focused = root.contains(document.activeElement) && document.activeElement.textContent;
    root.innerHTML = root.shown = data.html;
    for (const link of root.querySelectorAll("[data-go]:not(button)")) link.tabIndex = 0;
    [...root.querySelectorAll("nav button")].find((button) => button.textContent === focused)?.focus();
  }

  const follow = (event) => {
    const target = event.target.closest("[data-go], [data-play]");
    if (!target || !getSelection().isCollapsed) return;
    if (target.dataset.play !== undefined) return setTriggerValue("click", { play: target.dataset.play });
    const link = JSON.parse(target.dataset.go);
    if (target.dataset.words && event.clientX) {
      const box = target.getBoundingClientRect();
      link.at = Math.floor(((event.clientX - box.left) / box.width) * target.dataset.words);
    }
    if (link.utt && !target.closest("nav")) document.querySelector('[data-testid="stMain"]')?.scrollTo(0, 0);
    setTriggerValue("click", link);
  };
  root.onclick = follow;
  root.onkeydown = (event) => {
    if (event.key === "Enter" && !event.target.matches("button")) follow(event);
  };
}
