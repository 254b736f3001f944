// Shows HTML that Python has escaped. The shell's script answers clicks on its links and buttons.
export default function ({ parentElement, data }) {
  const root = parentElement.querySelector(".asrscore");
  if (root.shown === data.html) return;
  const focused = root.contains(document.activeElement) && document.activeElement.textContent;
  root.innerHTML = root.shown = data.html;
  for (const link of root.querySelectorAll("[data-go]:not(button, a)")) link.tabIndex = 0;
  [...root.querySelectorAll("nav button")].find((button) => button.textContent === focused)?.focus();
}
