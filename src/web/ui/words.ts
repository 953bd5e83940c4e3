/** A wire value such as `in_progress` as a label: "In progress". */
export const label = (value: string) =>
  value
    .toLowerCase()
    .replaceAll("_", " ")
    .replace(/^./, (first) => first.toUpperCase())

export const counted = (count: number, noun: string) => `${count} ${noun}${count === 1 ? "" : "s"}`

const briefLength = 160

export const brief = (text: string) => (text.length > briefLength ? `${text.slice(0, briefLength)}…` : text)
