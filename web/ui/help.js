/** The way into the manual, which loads on first use. */

import { toast } from "./notices.js";

/** @param {string} [place] A page of `docs/` and maybe a heading, such as `exact#limits`. */
export async function showHelp(place) {
  const manual = await import("../help/dialog.js").catch(() => undefined);
  if (manual) manual.showManual(place);
  else toast("The manual could not be fetched. Check the connection.");
}
