// Two mends to the theme's search. By this file's name, the theme loads no script from another host.

/** A page that is opened from disk may start no worker, so the search runs in a hidden frame. */
class FrameWorker extends EventTarget {
  constructor(url) {
    super();
    const frame = Object.assign(document.createElement("iframe"), { hidden: true });
    this.inside = document.body.appendChild(frame).contentWindow;
    this.inside.postMessage = (data) => this.dispatchEvent(new MessageEvent("message", { data }));
    this.loaded = new Promise((onload) =>
      this.inside.document.head.append(Object.assign(document.createElement("script"), { src: url, onload })),
    );
  }

  postMessage(data) {
    this.loaded.then(() => this.inside.dispatchEvent(new MessageEvent("message", { data })));
  }
}

// The search takes a leading hyphen to mean "without", which would hide every flag.
window.Worker = class extends (location.protocol === "file:" ? FrameWorker : Worker) {
  postMessage(message) {
    const isQuery = typeof message.data === "string";
    super.postMessage(isQuery ? { ...message, data: message.data.replace(/-+/g, " ").trim() } : message);
  }
};
