/** A file's bytes as text, by the same rule as the command line's. */

const ENCODINGS = [
  ...["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"],
  ...["cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "shift_jis", "gb18030", "euc-kr"],
];

/**
 * At even odds, a column of pounds or degrees is taken for Polish.
 * @param {{ encoding: string | null, confidence: number }} guess
 */
const weight = ({ encoding, confidence }) => confidence * (encoding === "Windows-1252" ? 2 : 1);

/** @param {string} text */
const withPlainBreaks = (text) => text.replace(/\r\n?/g, "\n");

/** For a file from any program, such as a spreadsheet. @param {Blob} file @returns {Promise<string>} */
export async function textOf(file) {
  const [{ chardet }, buffer] = await Promise.all([import("jschardet"), file.arrayBuffer()]);
  const options = { maxBytes: file.size + 1, includeEncodings: ENCODINGS, ignoreThreshold: true };
  const guesses = chardet.detectAll(new Uint8Array(buffer), options);
  const { encoding } = guesses.reduce((best, each) => (weight(each) > weight(best) ? each : best));
  if (!encoding) throw new Error("It is not text in Unicode or a Windows code page.");
  return new Promise((resolve, reject) => {
    // Unlike TextDecoder, it takes the order of the bytes from a byte-order mark.
    const reader = new FileReader();
    reader.onload = () => resolve(withPlainBreaks(String(reader.result)));
    reader.onerror = () => reject(reader.error);
    reader.readAsText(file, encoding.replace(/-(?=[lb]e$)/i, ""));
  });
}

/** Hornbook's own formats are UTF-8. @param {Blob} file */
export async function textOfOwn(file) {
  const bytes = await file.arrayBuffer();
  try {
    return withPlainBreaks(new TextDecoder("utf-8", { fatal: true }).decode(bytes));
  } catch (cause) {
    throw new Error("It is no longer UTF-8 text. Save it as UTF-8.", { cause });
  }
}
