/** Following the widget's `layout`. Below its usual width the board folds, by CSS; above it, it is scaled up whole. */

const [USUAL_WIDTH, USUAL_HEIGHT] = [720, 510];

export function fitInto(el: HTMLElement, root: HTMLElement, signal: AbortSignal) {
  function fit() {
    const height = el.style.height ? el.clientHeight : parseFloat(getComputedStyle(el).maxHeight) || Infinity;
    const scale = Math.max(1, Math.min(el.clientWidth / USUAL_WIDTH, height / USUAL_HEIGHT));
    root.style.setProperty("--fk-scale", scale.toFixed(3));
  }
  // In the next frame, since a change of size from within the observer would call it again.
  const observer = new ResizeObserver(() => requestAnimationFrame(fit));
  observer.observe(el);
  signal.addEventListener("abort", () => observer.disconnect());
}
