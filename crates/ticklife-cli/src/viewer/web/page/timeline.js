// The footer: the generation, the population and its graph, the slider, and the speed.

import { byId, setAttribute, setText } from "./dom.js";
import { send, shown } from "./link.js";
import { inBrief, inFull } from "./numbers.js";
import { canvas as stage, contextOf } from "./stage.js";

/** @import { Frame, Graph, Scene } from "./link.js" */

const canvas = byId("graph", HTMLCanvasElement);
const context = contextOf(canvas, {});
const [generation, scrubber, speed] = ["generation", "scrubber", "speed"].map((id) => byId(id, HTMLInputElement));
/** @type {?HTMLInputElement} The slider that the pointer holds, which frames must not move. */
let held = null;
/** Read only when it may have changed, since that costs a layout. */
let colour = "";

/** @param {Graph} graph */
function drawGraph({ points, now }) {
  const { width, height } = canvas;
  const stroke = 1.5 * devicePixelRatio;
  const line = new Path2D();
  for (let index = 0; index < points.length; index += 2) {
    line.lineTo((points[index] / 1e4) * width, height - (points[index + 1] / 1e4) * (height - 2 * stroke));
  }
  const area = new Path2D(line);
  area.lineTo(((points.at(-2) ?? 0) / 1e4) * width, height);
  area.lineTo(0, height);
  context.clearRect(0, 0, width, height);
  Object.assign(context, { fillStyle: colour, strokeStyle: colour, lineWidth: devicePixelRatio, globalAlpha: 0.16 });
  context.fill(area);
  context.globalAlpha = 1;
  context.stroke(line);
  context.fillRect(Math.round(now * (width - stroke)), 0, Math.round(stroke), height);
}

/** @param {Scene} scene @param {Scene | undefined} previous */
function showScene(scene, previous) {
  const { graph, target } = scene;
  if (document.activeElement !== generation) generation.value = inBrief(scene.generation);
  // On a logarithmic scale a key may have to move the slider several times before the generation changes.
  if (held !== scrubber && graph.now !== previous?.graph.now) scrubber.valueAsNumber = graph.now;
  setAttribute(scrubber, "aria-valuetext", `generation ${inBrief(scene.generation)}`);
  setText("generation-label", target === null ? "Generation" : `Going to ${inBrief(target)}…`);
  setText("population-label", scene.isInverted ? "Dead cells (B0)" : "Population");
  setText("population", inBrief(scene.population));
  setText("first", inBrief(graph.first));
  setText("last", inBrief(graph.last));
  const scale = graph.isLogarithmic ? ", on logarithmic scales" : "";
  setText("caption", graph.points.length > 2 ? `population, up to ${inBrief(graph.peak)}${scale}` : "");
  drawGraph(graph);
}

/** @param {Frame} frame @param {?Frame} previous */
export function updateTimeline(frame, previous) {
  if (frame.scene !== previous?.scene) showScene(frame.scene, previous?.scene);
  setAttribute(speed, "max", frame.speed.fastest);
  setAttribute(speed, "aria-valuetext", frame.speed.words);
  if (held !== speed && speed.valueAsNumber !== frame.speed.number) speed.valueAsNumber = frame.speed.number;
  setText("speed-words", frame.speed.words);
}

function restyle() {
  canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
  canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
  colour = getComputedStyle(canvas).color;
  if (shown) drawGraph(shown.scene.graph);
}

function startGeneration() {
  const write = (/** @type {typeof inFull} */ inWords) => (generation.value = inWords(shown?.scene.generation ?? 0n));
  generation.onfocus = () => (write(inFull), generation.select());
  generation.onblur = () => write(inBrief);
  generation.onkeydown = (event) => {
    if (event.key !== "Enter" && event.key !== "Escape") return;
    if (event.key === "Enter") send({ goTo: generation.value });
    event.preventDefault();
    stage.focus();
  };
}

export function startTimeline() {
  startGeneration();
  scrubber.oninput = () => send({ scrub: scrubber.valueAsNumber });
  speed.oninput = () => send({ speed: speed.valueAsNumber });
  for (const slider of [scrubber, speed]) {
    slider.onpointerdown = () => (held = slider);
    slider.onlostpointercapture =
      slider.onpointercancel =
      slider.onpointerup =
        () => {
          held = null;
          // A finger's click moves the slider only after this.
          setTimeout(() => stage.focus());
        };
  }
  const population = byId("population");
  population.onpointerenter = () => (population.title = inFull(shown?.scene.population ?? 0n));
  new ResizeObserver(restyle).observe(canvas);
  new MutationObserver(restyle).observe(document.documentElement, { attributeFilter: ["data-theme"] });
}
