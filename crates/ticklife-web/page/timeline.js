// The footer: the generation, the population and its graph, the slider, and the speed.

import { byId, fitText, setAttribute, setText } from "./dom.js";
import { holdStill, send, shown } from "./link.js";
import { inBrief, inFull } from "./numbers.js";
import { canvas as stage, contextOf } from "./stage.js";

/** @import { Frame, Graph, Scene } from "./link.js" */

/** Within so many CSS pixels of where the pointer was still for so many milliseconds, a pixel is one generation. */
const FINE = { reach: 16, rest: 300 };

const figures = ["generation", "generation-label", "population", "caption"].map((id) => byId(id));
const canvas = byId("graph", HTMLCanvasElement);
const context = contextOf(canvas, {});
const [generation, scrubber, speed] = ["generation", "scrubber", "speed"].map((id) => byId(id, HTMLInputElement));
/** @type {?HTMLInputElement} The slider that the pointer holds, which frames must not move. */
let held = null;
/** Read only when it may have changed, since that costs a layout. */
let colour = "";
/** Whether the field of the generation holds what the user has typed. */
let isTyped = false;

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

function showGeneration() {
  if (isTyped) return;
  const hasFocus = document.activeElement === generation;
  generation.value = (hasFocus ? inFull : inBrief)(shown?.scene.generation ?? 0n);
  fitText(generation);
  if (hasFocus) generation.select();
}

/** @param {Scene} scene @param {Scene | undefined} previous */
function showScene(scene, previous) {
  const { graph, target } = scene;
  if (scene.generation !== previous?.generation) showGeneration();
  if (held !== scrubber) scrubber.valueAsNumber = graph.now;
  setAttribute(scrubber, "aria-valuetext", `generation ${inBrief(scene.generation)}`);
  setText("generation-label", target === null ? "Generation" : `Going to ${inBrief(target)}…`);
  setText("population-label", scene.isInverted ? "Dead cells (B0)" : "Population");
  setText("population", inBrief(scene.population));
  setText("first", inBrief(graph.first));
  setText("last", inBrief(graph.last));
  const peak = `${graph.isSampled ? "sampled peak" : "peak population"} ${inBrief(graph.peak)}`;
  setText("caption", graph.points.length > 2 ? peak + (graph.isLogarithmic ? " · log" : "") : "");
  for (const figure of figures) fitText(figure);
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
  for (const figure of figures) fitText(figure, true);
}

function startGeneration() {
  generation.onfocus = () => (holdStill(), showGeneration());
  generation.oninput = () => ((isTyped = true), fitText(generation));
  generation.onblur = () => ((isTyped = false), showGeneration());
  generation.onkeydown = (event) => {
    if (event.key !== "Enter" && event.key !== "Escape") return;
    if (event.key === "Enter") send({ goTo: generation.value });
    event.preventDefault();
    stage.focus();
  };
}

/** The slider only shows the place. Its own dragging could be no finer than a pixel, which may span many generations. */
function startScrubbing() {
  const timeline = byId("timeline");
  /** Where the pointer last was and when, and the middle of the fine zone if it is in one. */
  let [lastX, lastTime, anchor] = [NaN, 0, NaN];
  /** @param {PointerEvent} event */
  const scrub = ({ type, clientX, timeStamp }) => {
    if (!shown || held !== scrubber) return;
    const [{ left, width }, graph, x] = [canvas.getBoundingClientRect(), shown.scene.graph, Math.round(clientX)];
    const [place, isPress] = [(clientX - left) / width, type === "pointerdown"];
    if (isPress) anchor = Math.abs(place - graph.now) * width <= FINE.reach ? lastX : NaN;
    else if (x === lastX) return;
    else if (timeStamp - lastTime > FINE.rest) anchor = lastX;
    if (graph.last - graph.first > width && Math.abs(x - anchor) <= FINE.reach && place > 0 && place < 1) {
      send({ step: BigInt(x - lastX) });
    } else {
      anchor = isPress ? x : NaN;
      scrubber.valueAsNumber = place;
      send({ scrub: scrubber.valueAsNumber });
    }
    [lastX, lastTime] = [x, timeStamp];
  };
  timeline.onpointerdown = (event) => {
    if (event.button !== 0) return;
    timeline.setPointerCapture(event.pointerId);
    held = scrubber;
    scrub(event);
  };
  timeline.onpointermove = scrub;
  scrubber.oninput = () => send({ scrub: scrubber.valueAsNumber });
  scrubber.onkeydown = (event) => {
    const by = { ArrowLeft: -1n, ArrowDown: -1n, ArrowRight: 1n, ArrowUp: 1n }[event.key];
    if (!by) return;
    event.preventDefault();
    send({ step: by });
  };
}

export function startTimeline() {
  startGeneration();
  startScrubbing();
  speed.oninput = () => send({ speed: speed.valueAsNumber });
  speed.onpointerdown = () => (held = speed);
  for (const control of [byId("timeline"), speed]) {
    control.onpointercancel = control.onpointerup = () => {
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
