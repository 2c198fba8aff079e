// Sending files. One that is refused stops no other.

import { upload } from "./api.js";
import { busy, el, failure, put, quiet } from "./dom.js";

// Note each file's progress in `notes`, and call `noticed` once the stack has it. `query` may depend on the file.
export async function sendFiles(kind, files, query, { notes, noticed }) {
  for (const ended of notes.querySelectorAll(":scope > :not(:has(.busy))")) ended.remove();
  const lines = files.map((file) => notes.appendChild(el("div", {}, busy(`Sending ${file.name}`))));
  const waiting = files.entries();
  async function sendNext() {
    for (const [position, file] of waiting) {
      try {
        const sent = await upload(kind, file, typeof query === "function" ? query(file) : query);
        noticed();
        put(lines[position], sent.unchanged && quiet(`${file.name} is unchanged.`));
      } catch (error) {
        put(lines[position], failure(`${file.name}: ${error.message}`));
      }
    }
  }
  await Promise.all([sendNext(), sendNext(), sendNext()]);
}
