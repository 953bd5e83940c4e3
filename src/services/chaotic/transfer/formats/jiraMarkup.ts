const verbatim = /\{(code|noformat)(?::([^{}]{0,200}))?\}([\s\S]*?)(?:\{\1\}|$)|\{\{((?:(?!\{\{)[^\n]){1,500}?)\}\}/g

const fence = (settings: string, code: string) => {
  const ticks = `${(code.match(/`{3,}/g) ?? []).reduce((longest, run) => (run.length > longest.length ? run : longest), "``")}\``
  return `\n${ticks}${/^\w+(?=\||$)/.exec(settings)?.[0] ?? ""}\n${code.replace(/^\n|\n$/g, "")}\n${ticks}\n`
}

const prose = (text: string, nameOf: (accountId: string) => string) =>
  text
    .replace(
      /^ ?([*#]{1,9}) /gm,
      (_, marks: string) => `${"   ".repeat(marks.length - 1)}${marks.endsWith("#") ? "1." : "-"} `
    )
    .replace(/^h([1-6])\. ?/gm, (_, level: string) => `${"#".repeat(Number(level))} `)
    .replace(/^bq\. ?/gm, "> ")
    .replace(
      /^\|\|.*\|\|$/gm,
      (head) => `${head.replaceAll("||", "|")}\n${"|---".repeat(head.split("||").length - 2)}|`
    )
    .replace(/(?<=^|[\s(|])\*(?=\S)([^*\n]{1,500})(?<=\S)\*(?=$|[\s.,:;!?)|])/gm, "**$1**")
    .replace(/\[~(?:accountid:)?([^[\]\s]{1,200})\]/g, (_, account: string) => `@${nameOf(account)}`)
    .replace(/\[([^[\]|\n]{1,500})\|([a-z]+:[^\]|\s]{1,2000})(?:\|smart-\w+)?\]/g, "[$1]($2)")

/** Jira's wiki markup as Markdown. What has no plain counterpart is left as it is. */
export const jiraToMarkdown = (text: string, nameOf: (accountId: string) => string) => {
  let markdown = ""
  let from = 0
  for (const match of text.matchAll(verbatim)) {
    const [whole, , settings = "", code = "", inline] = match
    const before = prose(text.slice(from, match.index), nameOf)
    markdown += inline ? `${before}\`${inline}\`` : before.replace(/\n$/, "") + fence(settings, code)
    from = match.index + whole.length + Number(!inline && text[match.index + whole.length] === "\n")
  }
  return markdown + prose(text.slice(from), nameOf)
}
