"""The real bundle in a plain page, wired to a widget in this process.

It starts in a moment, and lets a test hold up the kernel, lose messages, count listeners or dress as VS Code does.
"""

import json

PAGE = """<!doctype html><html lang="en"><title>Farkle</title><meta charset="utf-8">
<meta name="viewport" content="width=device-width"><style>%s</style>
<body style="margin:0" %s><main><h1 style="position:absolute;left:-9999px">Notebook</h1>
<div class="cell-output-ipywidget-background" style="background:white"></div></main>"""

MODEL = """async ([source, state]) => {
  const listeners = [];
  const emit = (name, ...data) => listeners.filter(([event]) => event === name).forEach(([, run]) => run(...data));
  window.kernel = {
    busy: false, dead: false, loseRequests: 0, loseAnswers: 0,
    waiting: [], sent: [], listeners, line: Promise.resolve(),
    receive(messages) {
      for (const message of messages) {
        if (message.method === "custom") emit("msg:custom", message.content);
        Object.assign(state, message.state);
        for (const name of Object.keys(message.state ?? {})) emit(`change:${name}`);
      }
    },
    deliver(content) {
      if (this.loseRequests-- > 0) return;
      this.line = this.line.then(async () => {
        const answer = await window.toPython(content);
        if (!(this.loseAnswers-- > 0)) this.receive(answer);
      });
    },
    resume() { this.busy = false; this.waiting.splice(0).forEach((content) => this.deliver(content)); },
  };
  const model = {
    get: (name) => state[name],
    on: (event, run) => listeners.push([event, run]),
    off: (event, run) => listeners.splice(listeners.findIndex(([e, r]) => e === event && r === run), 1),
    send(content) {
      if (kernel.dead) throw new Error("Cannot send");
      kernel.sent.push(content);
      kernel.busy ? kernel.waiting.push(content) : kernel.deliver(content);
    },
  };
  const widget = (await import(URL.createObjectURL(new Blob([source], { type: "text/javascript" })))).default;
  const output = document.querySelector(".cell-output-ipywidget-background");
  window.addView = () => widget.render({ model, el: output.appendChild(document.createElement("div")) });
  window.removeView = addView();
}"""


class PlainPage:
    def __init__(self, page, widget, body="", query="", host="127.0.0.1"):
        self.page, self._widget, self._outbox = page, widget, []
        widget._send = lambda message, buffers=None: self._outbox.append(json.loads(json.dumps(message)))
        state = json.loads(json.dumps(widget.get_state()))
        html = PAGE % (state["_css"], body)
        page.route("**/*", lambda route: route.fulfill(body=html, content_type="text/html"))  # Nothing is listening.
        page.expose_function("toPython", self._receive)
        page.goto(f"http://{host}/{query}")
        page.evaluate(MODEL, [state["_esm"], state])
        self.settle()

    def settle(self):
        """Delivers what Python has changed, and waits until the browser's requests have been answered."""
        script = """async (messages) => {
          kernel.receive(messages);
          for (let line; line !== kernel.line; await null) await (line = kernel.line);
        }"""
        self.page.evaluate(script, self._take())

    def _receive(self, content):
        self._widget._handle_custom_msg(content, [])
        return self._take()

    def _take(self):
        taken, self._outbox = self._outbox, []
        return taken
