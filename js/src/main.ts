/** The entry point: a board, or a class page with a board in it. */

import type { AnyModel, RenderProps } from "@anywidget/types";
import { mountDesk } from "./desk";
import { mountBoard } from "./game";
import { browserId, linkParameters, ownName } from "./host";
import { connect } from "./kernel";
import type { Traits } from "./messages";

function mount(model: AnyModel<Traits>, el: HTMLElement, signal: AbortSignal) {
  const kernel = connect(model, signal);
  el.classList.add("fk-host");
  if (kernel.trait("_desk")) return mountDesk(kernel, el, signal);
  kernel.ask("Hello", { browser: browserId(), name: ownName.get(), reloaded: false, ...linkParameters(kernel.host) });
  mountBoard(kernel, el, signal);
}

export default {
  render({ model, el }: RenderProps<Traits>) {
    const view = new AbortController();
    mount(model, el, view.signal);
    return () => view.abort();
  },
};
