const MB = 1_000_000

export const maxTextBytes = 5 * MB
export const maxRequestBytes = 10 * MB
export const maxReplyBytes = 50 * MB
export const maxImportBytes = 1000 * MB
export const maxImportRecordBytes = 64 * MB
export const maxNesting = 64
export const maxListItems = 1000

export const inMegabytes = (bytes: number) => `${bytes / MB} MB`

export const overTextLimit = `is over the ${inMegabytes(maxTextBytes)} limit for text`

export const isOverTextLimit = (text: string) => Buffer.byteLength(text) > maxTextBytes

export const tooDeep = `nests more than ${maxNesting} levels deep`

/** Where the string that opens at `from` closes: at a quote that follows an even number of backslashes. */
const endOfString = (text: string, from: number) => {
  for (let at = text.indexOf('"', from + 1); at >= 0; at = text.indexOf('"', at + 1)) {
    let escapes = 0
    while (text[at - escapes - 1] === "\\") escapes++
    if (escapes % 2 === 0) return at
  }
  return text.length
}

/** Asked before parsing, since megabytes of brackets become a hundred times as much memory. */
export const jsonIsTooDeep = (text: string) => {
  let depth = 0
  for (let at = 0; at < text.length; at++) {
    const mark = text[at]
    if (mark === '"') at = endOfString(text, at)
    else if (mark === "]" || mark === "}") depth--
    else if ((mark === "[" || mark === "{") && ++depth > maxNesting) return true
  }
  return false
}

export const nestsDeeperThan = (value: unknown, levels: number): boolean =>
  typeof value === "object" &&
  value !== null &&
  (levels === 0 || Object.values(value).some((inner) => nestsDeeperThan(inner, levels - 1)))
