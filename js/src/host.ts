/** What differs from one page to the next: the theme, the link, storage and the clipboard. */

import { h } from "./dom";

/** The widget's outermost element. It follows the host's theme, which prefers-color-scheme does not. */
export function themedRoot(className: string, label: string, signal: AbortSignal) {
  // The "ignore" classes keep MathJax away from a name with dollar signs.
  const classes = `fk ${className} tex2jax_ignore mathjax_ignore`;
  const root = h("div", { class: classes, role: "group", "aria-label": label, tabindex: -1, lang: "en" });
  const { body } = document;
  const follow = () => {
    const dark =
      body.matches('[data-jp-theme-light="false"], .vscode-dark, .dark') ||
      body.matches(".vscode-high-contrast:not(.vscode-high-contrast-light)");
    root.dataset.theme = dark ? "dark" : "light";
  };
  const observer = new MutationObserver(follow);
  observer.observe(body, { attributeFilter: ["class", "data-jp-theme-light"] });
  signal.addEventListener("abort", () => observer.disconnect());
  follow();
  return root;
}

/** Only our own parameters, since the rest of the address can hold the server's token. */
export function linkParameters() {
  const query = new URLSearchParams(location.search);
  return { daily: query.get("daily"), seed: query.get("seed"), projector: query.get("projector") };
}

/** A setting kept in this browser, or only in memory where storage is blocked. */
export function remembered(key: string, where: "localStorage" | "sessionStorage") {
  let value: string | null = null;
  const attempt = (use: (storage: Storage) => void) => {
    try {
      use(window[where]);
    } catch {
      // A sandboxed frame throws on any use of storage.
    }
  };
  attempt((storage) => (value = storage.getItem(key)));
  return {
    get: () => value,
    set(next: string) {
      value = next;
      attempt((storage) => storage.setItem(key, next));
    },
  };
}

/** Copies a text box's contents. On failure they are left selected, to be copied by hand. */
export async function copyFrom(box: HTMLTextAreaElement) {
  try {
    await navigator.clipboard.writeText(box.value);
    return true;
  } catch {
    box.hidden = false;
    box.focus();
    box.select();
    return document.execCommand("copy");
  }
}

export function downloadCsv(name: string, text: string) {
  // Without a byte-order mark, Excel garbles accents.
  const href = URL.createObjectURL(new Blob(["\ufeff", text], { type: "text/csv" }));
  h("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}
