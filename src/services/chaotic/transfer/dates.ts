import { normalTime } from "../../../schemas/chaotic/fields.js"
import { fold } from "../../../schemas/chaotic/names.js"
import { badFile } from "../../../schemas/chaotic/transfer.js"

export const dateOrders = ["dmy", "mdy"] as const
export type DateOrder = (typeof dateOrders)[number]

// Jira writes dates in the language of whoever exports.
const languages = ["en", "de", "es", "fr", "it", "nl", "pl", "pt", "ru", "sv"]

let monthNames: ReadonlyArray<readonly [string, number]> | undefined

/** The month that a name, or its first three or more letters, can only mean. */
const monthNamed = (word: string) => {
  monthNames ??= languages.flatMap((language) =>
    (["long", "short"] as const).flatMap((month) => {
      const format = new Intl.DateTimeFormat(language, { month, timeZone: "UTC" })
      return Array.from({ length: 12 }, (_, index) => [fold(format.format(Date.UTC(2000, index))), index + 1] as const)
    })
  )
  const months = new Set(monthNames.flatMap(([name, month]) => (name.startsWith(word) ? [month] : [])))
  return word.length >= 3 && months.size === 1 ? [...months][0] : undefined
}

const two = (value: number | string) => `${value}`.padStart(2, "0")

const afternoon = /\bp\.?\s?m\b\.?|오후|午後|下午/
const morning = /\ba\.?\s?m\b\.?|오전|午前|上午/
const clock = /t?(\d{1,2}):(\d\d)(?::(\d\d)(?:[.,](\d{1,9}))?)?\s*(?:z|utc|gmt)?\s*(?:([+-]\d\d):?(\d\d)?)?/

/** The time of day as ISO 8601 has it after the date, and the rest of the text. */
const splitTime = (text: string) => {
  const spaced = text.replace(/\([^()]*\)$/, "").replace(/(\d)([ap]\.?m)/, "$1 $2")
  const half = afternoon.test(spaced) ? 12 : morning.test(spaced) ? 0 : undefined
  const plain = spaced.replace(afternoon, "").replace(morning, "")
  const [whole = "", hours = "0", minutes = "00", seconds = "00", fraction = "0", zone = "+00", zoneMinutes = "00"] =
    clock.exec(plain) ?? []
  const hour = half === undefined ? hours : (Number(hours) % 12) + half
  return {
    time: `T${two(hour)}:${minutes}:${seconds}.${fraction}${zone}:${zoneMinutes}`,
    rest: plain.replace(whole, " ")
  }
}

/** Reads dates as trackers and spreadsheets write them. With no zone, a time is in UTC. */
export const makeDates = (given: DateOrder | undefined) => {
  let shown: DateOrder | undefined
  let doubt: { readonly row: string; readonly text: string } | undefined
  const months = new Map<string, number | undefined>()

  const dayAndMonth = (row: string, text: string, first: number, second: number) => {
    const evident = first > 12 || /\d\.\d+\.\d/.test(text) ? "dmy" : second > 12 ? "mdy" : undefined
    shown ??= evident
    if (!given && !evident && first !== second) doubt ??= { row, text }
    return (given ?? shown) === "mdy" ? [second, first] : [first, second]
  }

  const dayIn = (row: string, text: string) => {
    const withoutWeekday = text.replace(/^(mon|tue|wed|thu|fri|sat|sun)[a-z]*|\bat\b|(?<=\d)(st|nd|rd|th)\b/g, "")
    const tokens = withoutWeekday.match(/\d+[월月]|\d+|\p{L}+/gu) ?? []
    const [name, ...otherNames] = tokens.filter((token) => !/^\d+$/.test(token))
    const numbers = tokens.filter((token) => /^\d+$/.test(token))
    if (tokens.length !== 3 || otherNames.length > 0) return undefined
    const isYearFirst = numbers[0]?.length === 4
    const year = (isYearFirst ? numbers.shift() : numbers.pop()) ?? ""
    const [first = 0, second = 0] = numbers.map(Number)
    if (name !== undefined && !months.has(name)) months.set(name, Number.parseInt(name, 10) || monthNamed(name))
    const [day = 0, month = 0] =
      name !== undefined
        ? [first, months.get(name)]
        : isYearFirst
          ? [second, first]
          : dayAndMonth(row, text, first, second)
    return `${year.length === 2 ? `${Number(year) < 70 ? 20 : 19}${year}` : year}-${two(month)}-${two(day)}`
  }

  const spelled = (row: string, text: string) => {
    const { time, rest } = splitTime(fold(text))
    return normalTime(`${dayIn(row, rest.trim())}${time}`)
  }

  return {
    read: (row: string, field: string, text: string) => {
      const time = normalTime(text) ?? (text.length <= 100 ? spelled(row, text) : undefined)
      if (time) return time
      const order = given ?? shown
      const asOthers = order ? ` The file's dates are read as ${order === "dmy" ? "day" : "month"} first.` : ""
      const fault = `cannot read "${text.slice(0, 100)}", its ${field}, as a date.${asOthers}`
      throw badFile(row, fault, "Write it like 2027-03-01 14:30, then import the file again.")
    },

    /** Once the file is read: the order to read it again in, if a date was met that could be either. */
    orderForSecondPass: () => {
      if (doubt === undefined || shown) return doubt && shown
      const fault = `"${doubt.text}" can be read day first or month first, and no other date in the file settles it.`
      throw badFile(doubt.row, fault, "Add --dates dmy or --dates mdy.")
    }
  }
}
