/** Whether the browser promises to keep the store. Without that, it may clear it unasked. */

const REMINDED = "hornbook:reminded";
/** Safari clears a site that has not been used for seven days, so the reminder comes sooner. */
const REMINDER_INTERVAL = 5 * 24 * 3600_000;

/** @type {Promise<boolean> | undefined} */
let asking;

/** Firefox asks the user, so call this only once there is work to keep. */
export const askToKeep = () =>
  (asking ??= Promise.resolve(navigator.storage?.persist?.()).then(Boolean, () => false));

export const isKept = () =>
  asking ?? Promise.resolve(navigator.storage?.persisted?.()).then(Boolean, () => false);

/** True once in a few days. */
export function reminderIsDue() {
  try {
    if (Date.now() - Number(localStorage.getItem(REMINDED)) < REMINDER_INTERVAL) return false;
    localStorage.setItem(REMINDED, String(Date.now()));
    return true;
  } catch {
    return false;
  }
}
