import { startAnswer } from "./frame/answer.js";
import { startHeader } from "./frame/header.js";
import { startShare } from "./frame/share.js";
import { startSketchpad } from "./frame/sketchpad.js";
import { language, translate } from "./i18n.js";
import { startViews } from "./views.js";

document.documentElement.lang = language;
translate(document);
startHeader();
startShare();
startSketchpad();
startAnswer();
startViews();
document.documentElement.toggleAttribute("data-ready", true);
