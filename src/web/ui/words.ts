/** A wire value such as `in_progress` as a label: "In progress". */
export const label = (value: string) =>
  value
    .toLowerCase()
    .replaceAll("_", " ")
    .replace(/^./, (first) => first.toUpperCase())

export const counted = (count: number, noun: string) => `${count} ${noun}${count === 1 ? "" : "s"}`

export const brief = (text: string, length = 160) => (text.length > length ? `${text.slice(0, length)}…` : text)
