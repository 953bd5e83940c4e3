export const missedTargets = []

export const percentile = (values, fraction) =>
  values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * fraction))]

export const median = (values) => percentile(values, 0.5)

export const figure = (value, unit) => `${value.toFixed(value >= 100 ? 0 : value >= 10 ? 1 : 2)}${unit}`

/** A figure for a table, marked and remembered if it misses its target (`atLeast` or `atMost`). */
export const judged = (what, value, unit, { atLeast = -Infinity, atMost = Infinity }) => {
  if (value >= atLeast && value <= atMost) return figure(value, unit)
  missedTargets.push(`${what}: ${figure(value, unit)}, against ${value < atLeast ? atLeast : atMost}${unit}`)
  return `${figure(value, unit)} MISSED`
}

/** Prints objects with the same keys as a Markdown table. */
export const printTable = (title, rows) => {
  const names = Object.keys(rows[0])
  const widths = names.map((name) => Math.max(name.length, ...rows.map((row) => `${row[name]}`.length)))
  const line = (cells) => `| ${cells.map((cell, column) => `${cell}`.padEnd(widths[column])).join(" | ")} |`
  const rule = line(widths.map((width) => "-".repeat(width)))
  console.log(["", title, "", line(names), rule, ...rows.map((row) => line(Object.values(row)))].join("\n"))
}

export const skipped = (what, why) => console.log(`Skipped ${what}: ${why}.`)
