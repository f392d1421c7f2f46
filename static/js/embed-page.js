import { openAddress } from "./address.js";
import { find } from "./dom.js";
import { followWithLink } from "./links.js";
import { mount } from "./mount.js";

const bench = mount(find(document, "[data-workbench]", HTMLElement));
const link = find(document, "[data-workbench-link]", HTMLAnchorElement);
openAddress(bench, { undoable: false }).then(() => followWithLink(bench, link));
