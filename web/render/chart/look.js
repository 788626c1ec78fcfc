/** Colours and sizes that all charts share. */

/** Told apart by colour-blind readers too, on a light or a dark ground. */
const PALETTE = "#1f9488 #e08a1e #5b7fe0 #d4577a #8e6fd1 #76a32e #3aa7d4 #a8734b".split(" ");

export const FONT_SIZE = 12;
export const CHARACTER_WIDTH = 7.5;
export const LINE_HEIGHT = 20;

/** @param {number} index */
export const colourOf = (index) => PALETTE[index % PALETTE.length];

/** @param {string} text @param {number} room In pixels. */
export function shortened(text, room) {
  const fits = Math.max(Math.floor(room / CHARACTER_WIDTH), 2);
  return text.length > fits ? `${text.slice(0, fits - 1)}…` : text;
}

/** The room that the longest of these needs, in pixels. @param {string[]} texts */
export const widthOf = (texts) =>
  CHARACTER_WIDTH * texts.reduce((most, text) => Math.max(most, text.length), 0);
