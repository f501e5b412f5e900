// The page holds no cells and no Life. It sends commands to the player, and shows the frames that come back.

import { startChrome, updateChrome } from "./chrome.js";
import { closeDialogs, showLost, startDialogs } from "./dialogs.js";
import { byId, complain } from "./dom.js";
import { startFiles } from "./files.js";
import { updateIdentity } from "./identity.js";
import { startKeys } from "./keys.js";
import { updateLesson } from "./lesson.js";
import { connect, onFrame } from "./link.js";
import { startPatterns } from "./patterns.js";
import { startPointer } from "./pointer.js";
import { canvas, paint, sendSize, startStage } from "./stage.js";
import { applyTheme, startTheme } from "./theme.js";
import { startTimeline, updateTimeline } from "./timeline.js";
import { updateTools } from "./tools.js";

function join() {
  connect(() => (closeDialogs(), applyTheme(), sendSize()), showLost);
}

for (const update of [paint, updateTools, updateChrome, updateIdentity, updateTimeline, updateLesson]) onFrame(update);
for (const start of [
  startTheme,
  startStage,
  startChrome,
  startDialogs,
  startTimeline,
  startFiles,
  startPointer,
  startKeys,
]) {
  start();
}
startPatterns().catch(complain);
byId("reconnect").onclick = join;
canvas.focus();
join();
