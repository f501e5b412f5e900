// The viewer that `ticklife view` runs. Commands and frames go over a websocket, and requests over HTTP.

/** @import { Host } from "./link.js" */

const REPLACED = 4000;

/** @type {?WebSocket} */
let socket = null;

/** @type {Host} */
export const server = {
  connect({ onOpen, onData, onClose }) {
    if (socket && socket.readyState <= WebSocket.OPEN) return;
    socket = new WebSocket(new URL("socket", location.href).href.replace(/^http/, "ws"));
    socket.binaryType = "arraybuffer";
    socket.onopen = onOpen;
    socket.onclose = (event) => onClose(event.code === REPLACED ? "replaced" : "stopped");
    socket.onmessage = ({ data }) => onData(data);
  },

  send(command) {
    if (socket?.readyState === WebSocket.OPEN) socket.send(command);
  },

  async request(path, body, signal) {
    // The pattern may belong to another tab by now.
    if (socket?.readyState !== WebSocket.OPEN) throw new Error("this page is not connected to ticklife");
    const response = await fetch(path, { method: "POST", body, signal }).catch(() => {
      throw new Error("ticklife did not answer");
    });
    if (!response.ok) throw new Error(await response.text());
    return response;
  },

  chosenTheme: () => document.documentElement.dataset.chosenTheme ?? "",
};
