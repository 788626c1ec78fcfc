/** What each fragment of the page's address opens. */

import { blankContent } from "./notebook/content.js";
import { fetchNotebook, fileUrl } from "./notebook/files.js";
import { WELCOME, readExample } from "./notebook/gallery.js";
import { decodeLink } from "./notebook/link.js";
import { listNotebooks, loadNotebook } from "./storage/store.js";
import { askFetchConsent } from "./ui/dialogs.js";

/** @import { Opening } from "./session.js" */

/**
 * @param {string} fragment Such as `#example=tour`.
 * @returns {Promise<Opening | null>} Null if the user declined.
 */
export async function resolveAddress(fragment) {
  const [, kind, value] = fragment.match(/^#(\w+)=?(.*)/s) ?? [];
  switch (kind) {
    case "notebook":
      return storedNotebook(value);
    case "example":
      return galleryNotebook(value);
    case "share":
      return {
        content: await decodeLink(value.replace(/%(20|0A|0D)/gi, "")),
        address: fragment,
        published: "From a link",
      };
    case "url": {
      const url = fileUrl(/^https?%3A/i.test(value) ? decodeURIComponent(value) : value);
      return url.origin === location.origin || (await askFetchConsent(url))
        ? notebookAt(url)
        : null;
    }
    case "new":
      return newNotebook();
    default:
      return startingNotebook();
  }
}

/** @returns {Opening} */
export const newNotebook = () => ({ content: blankContent(), address: "#new" });

/** @param {URL} url @returns {Promise<Opening>} */
export async function notebookAt(url) {
  return {
    content: await fetchNotebook(url),
    address: `#url=${url.href}`,
    published: `From ${url.host}`,
  };
}

/** @param {string} id @returns {Promise<Opening>} */
export async function storedNotebook(id) {
  const stored = await loadNotebook(id);
  if (!stored) {
    throw new Error(
      "It is not in this browser: it was erased, or written in another. To pass a notebook on, use Share.",
    );
  }
  return { ...stored, address: `#notebook=${id}` };
}

/** The notebook last edited, or on a first visit the welcome. @returns {Promise<Opening>} */
export async function startingNotebook() {
  const last = await listNotebooks()
    .then(([entry]) => entry && storedNotebook(entry.id))
    .catch(() => undefined);
  return last ?? galleryNotebook(WELCOME);
}

/** @param {string} name @returns {Opening} */
const galleryNotebook = (name) => ({
  content: readExample(name),
  address: `#example=${name}`,
  published: "From the gallery",
  example: name,
});
