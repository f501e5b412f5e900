// <tick-life> shows the pattern that it encloses in a small player. docs/web.md has its attributes.
//
// The player is the viewer itself, in a frame. This is no module, so that another site can load it with no CORS header.

{
  const viewer = new URL("index.html?embed", /** @type {HTMLScriptElement} */ (document.currentScript).src);
  const parsed = new Promise((resolve) => {
    if (document.readyState === "loading") addEventListener("DOMContentLoaded", resolve);
    else resolve(null);
  });

  /** A blog's editor may end lines with tags. @param {Node} node @returns {string} */
  const textOf = (node) => {
    if (node instanceof Text) return node.data;
    const endsLine = /^(BR|P|DIV)$/.test(node.nodeName) && !/^ *\n/.test(node.nextSibling?.textContent ?? "");
    return [...node.childNodes].map(textOf).join("") + (endsLine ? "\n" : "");
  };

  class TickLife extends HTMLElement {
    connectedCallback() {
      if (this.shadowRoot) return;
      const [frame, sheet] = [document.createElement("iframe"), new CSSStyleSheet()];
      sheet.replaceSync(`
        :host { display: block; height: 340px; margin: 1em 0; overflow: hidden; border: 1px solid #8886; border-radius: 8px; }
        :host([hidden]) { display: none; }
        iframe { display: block; width: 100%; height: 100%; border: 0; }`);
      frame.loading = "lazy";
      frame.title = this.title || "A pattern of the Game of Life";
      frame.src = `${viewer}&theme=${encodeURIComponent(this.getAttribute("theme") ?? "")}`;
      frame.onload = async () => {
        await parsed;
        const [generation, plays] = [this.getAttribute("generation"), this.hasAttribute("autoplay")];
        frame.contentWindow?.postMessage({ pattern: textOf(this), generation, plays }, viewer.origin);
      };
      const root = this.attachShadow({ mode: "open" });
      root.adoptedStyleSheets = [sheet];
      root.append(frame);
    }
  }

  if (!customElements.get("tick-life")) customElements.define("tick-life", TickLife);
}
