// The page holds no cells and no Life. It sends commands to the player, and shows the frames that come back.

import { startAnswers, updateAnswer } from "./answer.js";
import { startChrome, updateChrome } from "./chrome.js";
import { showLost, startDialogs } from "./dialogs.js";
import { byId, complain, isEmbedded } from "./dom.js";
import { offerDrafts } from "./drafts.js";
import { openEnclosed } from "./embedded.js";
import { startFiles } from "./files.js";
import { startKeys } from "./keys.js";
import { updateLesson } from "./lesson.js";
import { connect, onFrame } from "./link.js";
import { startPatterns } from "./patterns.js";
import { startPointer } from "./pointer.js";
import { startRule, updateRule } from "./rule.js";
import { followLink } from "./share.js";
import { canvas, paint, sendSize, startStage } from "./stage.js";
import { applyTheme, startTheme } from "./theme.js";
import { startTimeline, updateTimeline } from "./timeline.js";
import { updateTools } from "./tools.js";

/** Whether the first frame since the page connected is still to come. */
let isNew = false;

async function prepare() {
  showLost(null);
  applyTheme();
  sendSize();
  startPatterns().catch(complain);
  await (isEmbedded ? openEnclosed() : followLink());
  isNew = true;
}

function join() {
  connect(prepare, showLost);
}

document.documentElement.classList.toggle("embedded", isEmbedded);
for (const update of [updateAnswer, paint, updateTools, updateChrome, updateRule, updateTimeline, updateLesson]) {
  onFrame(update);
}
onFrame(() => {
  if (isNew && !isEmbedded) offerDrafts().catch(complain);
  isNew = false;
});
const starts = [startTheme, startStage, startChrome, startDialogs, startRule, startAnswers];
for (const start of [...starts, startTimeline, startFiles, startPointer, startKeys]) start();
byId("reconnect").onclick = join;
addEventListener("hashchange", followLink);
// The focus would scroll the page that this one is embedded in.
if (!isEmbedded) canvas.focus();
join();
