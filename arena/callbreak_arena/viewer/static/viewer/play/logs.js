// What the author's bots have printed, beside the table.

import { html } from "../elements.js";
import { redraw } from "./parts.js";

export class Logs {
  element = html("aside", { class: "pl-logs", "aria-label": "Logs", hidden: true });

  draw(logs) {
    this.element.hidden = !logs.length;
    redraw(
      this.element,
      logs.map((log) => log.name),
      () =>
        logs.map(({ name }) => [
          html("h2", {}, "Log of ", html("bdi", {}, name)),
          html("pre", { tabindex: 0, role: "group", "aria-label": `Log of ${name}` }),
        ]),
    );
    this.element.querySelectorAll("pre").forEach((box, at) => {
      const text = logs[at].text || "Nothing yet. What the bot prints to standard error shows here.";
      const follows = box.scrollHeight - box.scrollTop - box.clientHeight < 40;
      if (redraw(box, text, () => text) && follows) box.scrollTop = box.scrollHeight;
    });
  }
}
