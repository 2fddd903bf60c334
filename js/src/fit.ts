/** Following the widget's `layout`. Below its usual width the board folds, by CSS; above it, it is scaled up whole. */

const [USUAL_WIDTH, MARGINS] = [722, 4];

export function fitInto(el: HTMLElement, root: HTMLElement, signal: AbortSignal) {
  function fit() {
    const height = el.style.height ? el.clientHeight : parseFloat(getComputedStyle(el).maxHeight) || Infinity;
    const scale = Math.max(1, Math.min(el.clientWidth / USUAL_WIDTH, height / (root.offsetHeight + MARGINS)));
    root.style.setProperty("--fk-scale", String(Math.floor(200 * scale) / 200));
  }
  // In the next frame, since a change of size from within the observer would call it again.
  const observer = new ResizeObserver(() => requestAnimationFrame(fit));
  observer.observe(el);
  observer.observe(root);
  signal.addEventListener("abort", () => observer.disconnect());
}
