/**
 * A version 4 UUID for naming things. It is unique but not secret: loading `node:crypto` would add a tenth to every
 * write command, so only secrets come from there.
 */
export const uuid = (): string =>
  "xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx".replace(/[xy]/g, (slot) =>
    Math.floor(slot === "x" ? Math.random() * 16 : 8 + Math.random() * 4).toString(16)
  )
